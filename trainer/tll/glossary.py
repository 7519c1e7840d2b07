"""Technical language substitution: normalizes jargon, abbreviations and misspellings to English."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA
from spellchecker import SpellChecker

from trainer.tll.glossary_files import GlossaryFile, split_entries
from trainer.tll.tokenizer import SEPARATOR, is_unspaced_script, strip_accents, tokenize

ENGLISH = "English"
SITE_LANGUAGE = ""  # the language key of site-specific terms, which apply to every note
MAX_PHRASE_TOKENS = 4
MAX_STEM_LENGTH = 24
MAX_SUFFIX_LENGTH = 3
# Shorter terms are ambiguous between languages: "no" is Portuguese for "in the".
MIN_UNAMBIGUOUS_LENGTH = 5


@dataclass(frozen=True, slots=True)
class NormalizedText:
    """A note after substitution. `coverage` is the fraction of its letters matched, from 0 to 1."""

    text: str
    coverage: float


class TermTranslation(NamedTuple):
    """The English replacement of `token_count` tokens, assuming one source language.

    `matched_length` is the number of matched letters, discounted for an inexact match.
    """

    replacement: str
    matched_length: float
    token_count: int = 1
    is_spelling_correction: bool = False


Translations = dict[str, TermTranslation]  # keyed by language


class Glossary:
    def __init__(self, files: Sequence[GlossaryFile]) -> None:
        # Both map a term to its replacement in each language.
        self._terms: dict[str, dict[str, str]] = defaultdict(dict)
        self._stems: dict[str, dict[str, str]] = defaultdict(dict)
        self._compounding_languages = {
            file.language or SITE_LANGUAGE for file in files if file.compounds
        } | {SITE_LANGUAGE}
        self._dictionary = SpellChecker(language="en").word_frequency.dictionary
        english_words = set()
        for file in files:
            english_text = " ".join([file.words, file.stiction, *file.cues.values(), *file.terms])
            english_words.update(english_text.replace(",", " ").lower().split())
            for replacement, entries in file.terms.items():
                for term in split_entries(entries):
                    self._add_term(term, file.language or SITE_LANGUAGE, replacement.lower())
        for word in english_words:
            self._terms[word].setdefault(ENGLISH, word)
        for term, replacements in list(self._terms.items()):
            self._terms[strip_accents(term)] = replacements | self._terms[strip_accents(term)]
        self._phrase_starts = {term.split()[0] for term in self._terms if " " in term}
        self._terms_by_initial: dict[str, list[str]] = defaultdict(list)
        for term in sorted({*self._terms, *self._stems}):
            if len(term) >= 4 and term.isalpha() and term == strip_accents(term):
                self._terms_by_initial[term[0]].append(term)
        self._translate_token_cached = lru_cache(maxsize=200_000)(self._translate_token)

    def _add_term(self, term: str, language: str, replacement: str) -> None:
        key = term if term.endswith("#") else " ".join(tokenize(term))
        if key and " " not in key and (term.endswith("*") or is_unspaced_script(key)):
            self._stems[strip_accents(key)][language] = replacement
        elif key:
            self._terms[key][language] = replacement

    def substitute(self, text: str) -> NormalizedText:
        """Detect the language of `text`, and replace its known terms with their English forms."""
        tokens = tokenize(text)
        candidates = [self._find_translations(tokens, start) for start in range(len(tokens))]
        scores = defaultdict(float, {ENGLISH: 0.1})
        for translations in candidates:
            for language, candidate in translations.items():
                scores[language] += candidate.matched_length
        language = max(scores.keys() - {SITE_LANGUAGE}, key=lambda name: (scores[name], name))
        letter_count = sum(
            len(token) for token in tokens if token != SEPARATOR and token[-1] != "#"
        )
        # In a language without a glossary, matches of short words are coincidental.
        min_length = 0 if scores[language] >= 0.3 * letter_count else MIN_UNAMBIGUOUS_LENGTH - 1
        output: list[str] = []
        matched_length, start = 0.0, 0
        while start < len(tokens):
            token = tokens[start]
            translation = _select_translation(candidates[start], language, min_length)
            if translation:
                output.append(translation.replacement)
                matched_length += translation.matched_length
            elif token[-1] != "#" and (token != SEPARATOR or output[-1:] not in ([], [SEPARATOR])):
                output.append(token)
            start += translation.token_count if translation else 1
        coverage = min(matched_length / max(letter_count, 1), 1)
        return NormalizedText(" ".join(output).removesuffix(f" {SEPARATOR}"), coverage)

    def _find_translations(self, tokens: list[str], start: int) -> Translations:
        """Translate the longest phrase that begins at `tokens[start]`, for each language."""
        translations = self._translate_token_cached(tokens[start])
        if strip_accents(tokens[start]) in self._phrase_starts:
            for token_count in range(2, min(MAX_PHRASE_TOKENS, len(tokens) - start) + 1):
                phrase = " ".join(tokens[start : start + token_count])
                replacements = self._terms.get(phrase) or self._terms.get(strip_accents(phrase), {})
                translations = translations | {
                    language: TermTranslation(replacement, len(phrase), token_count)
                    for language, replacement in replacements.items()
                }
        return translations

    def _translate_token(self, token: str) -> Translations:
        unaccented = strip_accents(token)
        replacements = self._terms.get(unaccented, {}) | self._terms.get(token, {})
        if token[-1] == "#":  # "brg2" is a bearing, but "a2" and "in4" are only identifiers
            prefix_replacements = self._terms.get(token[:-1], {}) if len(token) > 3 else {}
            return {
                language: TermTranslation(replacement, 0)
                for language, replacement in (prefix_replacements | replacements).items()
            }
        translations = dict(self._translate_stems(unaccented))
        for language, replacement in replacements.items():
            translations[language] = TermTranslation(replacement, len(token))
        if ENGLISH in translations or is_unspaced_script(token):
            return translations
        if (
            len(token) > 3
            and token[-1] == "s"
            and (singular := self._terms.get(token[:-1], {}).get(ENGLISH))
        ):
            return translations | {ENGLISH: TermTranslation(singular, len(token) - 1)}
        if not replacements:  # an exact match is not corrected: German "nicht" is not "night"
            translations = self._correct_spelling(unaccented) | translations
        # A dictionary word is not corrected ("value" to "valve"). Its match is discounted so that
        # another language can take precedence ("lager" is also German).
        if token in self._dictionary:
            translations[ENGLISH] = TermTranslation(token, 0.6 * (len(token) - 1))
        return translations

    def _translate_stems(self, token: str) -> Iterator[tuple[str, TermTranslation]]:
        """Match stems by leftmost-longest order: "lagerbyte" gives "bearing replacement"."""
        is_unspaced = is_unspaced_script(token)
        matches_by_language = defaultdict(list)
        for start in range(len(token)):
            for end in range(min(len(token), start + MAX_STEM_LENGTH), start, -1):
                for language, replacement in self._stems.get(token[start:end], {}).items():
                    has_compounds = language in self._compounding_languages
                    if start == 0 or (has_compounds and (is_unspaced or end - start >= 4)):
                        matches_by_language[language].append((start, end, replacement))
        for language, matches in matches_by_language.items():
            has_compounds = language in self._compounding_languages
            segments, offset, matched_length = [], 0, 0
            for start, end, replacement in [*matches, (len(token), len(token), "")]:
                if start >= offset:
                    # Unmatched text is dropped as a suffix, unless it is long enough to be a word.
                    if is_unspaced or (has_compounds and start - offset >= 5):
                        segments.append(token[offset:start])
                    segments.append(replacement)
                    offset, matched_length = end, matched_length + end - start
            yield language, TermTranslation(" ".join(filter(None, segments)), matched_length)

    def _correct_spelling(self, token: str) -> Translations:
        """Find the nearest term in each language, or split two concatenated English words."""
        if len(token) < 5:
            return {}
        # A stem's last letter often marks the tense: do not correct "monteras" to "monterad".
        matches = [
            (term, distance)
            for term, distance in self._find_similar_terms(token)
            if term not in self._stems or term[-1] in token[-2:]
        ]
        for stem_length in range(max(len(token) - MAX_SUFFIX_LENGTH, 6), len(token)):
            matches += [
                (term, 2)
                for term, _ in self._find_similar_terms(token[:stem_length])
                if term in self._stems and term[-1] == token[stem_length - 1]
            ]
        corrections: dict[str, str] = {}
        # Break ties by the longer term: a deleted letter is more likely than an inserted one.
        for term, _ in sorted(matches, key=lambda match: (match[1], -len(match[0]))):
            replacements = self._stems.get(term, {}) | self._terms.get(term, {})
            for language, replacement in replacements.items():
                corrections.setdefault(language, replacement)
        for split_index in range(4, min(len(token) - 3, MAX_STEM_LENGTH)):
            left = self._terms.get(token[:split_index], {}).get(ENGLISH)
            right = self._terms.get(token[split_index:], {}).get(ENGLISH)
            if left and right:
                corrections.setdefault(ENGLISH, f"{left} {right}")
        return {
            language: TermTranslation(replacement, len(token) / 2, is_spelling_correction=True)
            for language, replacement in corrections.items()
        }

    def _find_similar_terms(self, token: str) -> list[tuple[str, float]]:
        """Return (term, edit distance) for the terms within distance 1, or 2 for a long `token`.

        Only terms with the same first letter are compared, since it is rarely mistyped.
        """
        terms = self._terms_by_initial.get(token[0], [])
        max_distance = 1 if len(token) < 9 else 2
        matches = process.extract(
            token, terms, scorer=OSA.distance, score_cutoff=max_distance, limit=None
        )
        return [(term, distance) for term, distance, _ in matches]


def _select_translation(
    translations: Translations, note_language: str, min_length: int
) -> TermTranslation | None:
    """Prefer the site's translation, then `note_language`, then the longest other match."""
    site_translation = translations.get(SITE_LANGUAGE)
    if site_translation and not (
        site_translation.is_spelling_correction and ENGLISH in translations
    ):
        return site_translation
    if note_language in translations and translations[note_language].matched_length >= min_length:
        return translations[note_language]
    fallbacks = [
        fallback
        for language, fallback in translations.items()
        if not fallback.is_spelling_correction
        and fallback.matched_length
        >= (min_length if language == ENGLISH else MIN_UNAMBIGUOUS_LENGTH)
    ]
    return max(fallbacks, key=lambda fallback: fallback.matched_length, default=None)
