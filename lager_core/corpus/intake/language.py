"""Which language reviews are in."""

import re

import polars as pl
import stopwordsiso

from lager_core.errors import LagerError

NAMES = {
    "en": "English",
    "es": "Spanish",
    "fr": "French",
    "de": "German",
    "zh": "Chinese",
    "it": "Italian",
    "pt": "Portuguese",
    "nl": "Dutch",
    "sv": "Swedish",
    "da": "Danish",
    "no": "Norwegian",
    "fi": "Finnish",
    "pl": "Polish",
    "tr": "Turkish",
    "ru": "Russian",
    "ar": "Arabic",
    "ja": "Japanese",
    "ko": "Korean",
}
_SCRIPTS = {"ja": r"[\p{Hiragana}\p{Katakana}]", "zh": r"\p{Han}", "ko": r"\p{Hangul}"}


def guess_language(texts: pl.Series) -> str:
    """By script, or else by whose stop words the texts use most. English wins a near tie."""
    texts = texts.drop_nulls().str.head(500)
    for code, script in _SCRIPTS.items():
        if 2 * texts.str.contains(script).sum() > len(texts):
            return code
    words = texts.str.to_lowercase().str.extract_all(r"\p{L}{2,}").explode()
    hits = {code: words.is_in(list(stopwordsiso.stopwords(code))).sum() for code in NAMES}
    return max(hits, key=lambda code: hits[code] + 2 * (code == "en"))


def language_code(given: str) -> str:
    """`es` for es, es-MX or Spanish."""
    code = next((code for code, name in NAMES.items() if name.lower() == given.lower()), given.lower())
    if not re.fullmatch(r"[a-z]{2}([-_]\w+)?", code):
        raise LagerError(f"{given!r} is not a language code. Give two letters, such as en, es, fr, de or zh.")
    return code[:2]
