"""Tells content words from the rest of a sentence's tokens."""

from functools import lru_cache

from marianwrap.terms.function_words import is_function_word
from marianwrap.text.languages import base_language


@lru_cache(1 << 18)
def is_content_word(token: str, language: str) -> bool:
    word = token.strip()
    return word.isalnum() and not is_function_word(word, base_language(language))
