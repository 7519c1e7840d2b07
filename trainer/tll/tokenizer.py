"""Tokenizes notes in any script."""

import re
import unicodedata

# A note states its fault in the first lines, and the sentence model truncates even earlier.
MAX_CHARACTERS = 2000
SEPARATOR = ","

_UNSPACED_SCRIPTS = (
    "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # Thai, kana, Han, Hangul
)
_VOWEL_SIGNS = "\u064b-\u065f\u0900-\u0dff"  # vowel signs, which `\w` does not match
_TOKEN_PATTERN = re.compile(
    r"\bno\.? ?\d+"  # the "No." of "No. 2 pump" is not a negation
    r"|\b(?!wo)[a-z]{2}\d{4,}"  # LV7795 is a fleet number, but LV-7795 and LV77 are valves
    r"|\b(?P<tag>[a-z]{1,4})-?\d[a-z\d]*"
    r"|\d+(?:[.,]\d+)*(?:[a-z]{1,2}\b)?"
    rf"|(?P<word>[{_UNSPACED_SCRIPTS}]+|(?:[^\W\d_{_UNSPACED_SCRIPTS}]|[{_VOWEL_SIGNS}])+|[&@+])"
    r"|(?P<punctuation>[,;:!?()\n。、]|\.(?![a-z]\b)|\s[-–>=]+\s)"
)
_ACCENT_TABLE = {
    code: unicodedata.normalize("NFD", chr(code))[0] for code in range(0xC0, 0x250)
} | str.maketrans({"ß": "ss", "ł": "l", "ø": "o", "æ": "ae", "ı": "i", "œ": "oe", "ё": "е"})


def tokenize(text: str) -> list[str]:
    """Return lower-case words, SEPARATOR for punctuation, and "pt#" for a tag such as PT-101.

    Numbers are dropped.
    """
    lowercase_text = unicodedata.normalize("NFKC", text[:MAX_CHARACTERS]).replace("İ", "i").lower()
    return [
        f"{tag}#" if tag else word or SEPARATOR
        for tag, word, punctuation in _TOKEN_PATTERN.findall(lowercase_text)
        if tag or word or punctuation
    ]


def strip_accents(word: str) -> str:
    """Remove diacritics and expand ligatures, to match text that is typed without them."""
    return word.translate(_ACCENT_TABLE)


def is_unspaced_script(word: str) -> bool:
    """Return whether `word` is in a script that does not separate words with spaces."""
    return "\u3040" <= word[0] <= "\ud7af" or "\u0e00" <= word[0] <= "\u0e7f"
