from trainer.evaluate.real_notes import load_labelled_notes


def test_the_row_references_select_the_labelled_notes(real_data):
    for split, note_count in (("development", 5379), ("test", 1076)):
        notes = load_labelled_notes(real_data, split)
        texts = [text.lower() for text, group in notes if group == "bearing"]
        assert len(notes) == note_count
        assert all(
            any(word in text for word in ("bear", "brg", "bng", "brng", "ring")) for text in texts
        )
