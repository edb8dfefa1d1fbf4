"""The part that a word plays in a lexicon: content, filler, degree, negation, or a mark that ends a phrase."""

from collections.abc import Collection

import numpy as np
import polars as pl

MARK, FILLER, DEGREE, NEGATION, CONTENT = range(5)

_NEGATIONS = {
    "de": "nicht kein keine keinen keiner keinem ohne nie kaum",
    "en": "not no non never without cannot hardly barely dont didnt doesnt wasnt werent isnt cant couldnt wouldnt",
    "es": "no sin nunca ni nada tampoco poco poca",
    "fr": "pas sans jamais aucun aucune ni",
    "it": "non senza mai nessun nessuna",
    "nl": "niet geen zonder nooit",
    "pt": "não sem nunca nem",
    "ru": "не нет без ни",
    "zh": "不 没 没有 不是 不太 不够",
}

AUXILIARIES = ["can", "could", "did", "do", "does", "will", "would"]  # "did not work" reads better than "not work"

# They may open a phrase ("overly sweet"), but say nothing alone.
_DEGREES = {
    "de": "absolut total extrem",
    "en": """absolutely bit completely exceptionally excessively extremely highly incredibly lot lots moderately overly
        practically pretty semi somewhat super tad terribly too totally truly utterly virtually whatsoever""",
    "es": "absolutamente demasiado realmente super totalmente",
    "fr": "totalement trop vraiment",
}

# The published stop-word lists were made for search engines. These nouns and adjectives in them matter in reviews.
_CONTENT = {
    "de": """besser besten freundlich gross grosse grossen groß große großen großer großes gut gute guter gutes hoch
        kleine kleinen kleiner kleines kurz lange leicht neue neuen schlecht weit""",
    "en": """area areas best better big bill bottom case clear computer early empty fire free front full good great
        help high home information interesting large late line long low mug new old open order ordered poorly problem
        problems quickly room rooms small system thick thin tip top value web website welcome work worked working""",
    "es": """bien buen buena buenas bueno buenos cerca gran grandes lejos mal mejor nueva nuevas nuevo nuevos peor
        próximo sal valor""",
    "fr": "bas beau bien bon cher chers chère chères haut nouveau pire pièce proche près remarquable valeur",
    "ru": """близко большой вид вода далеко дверь деньги дом дорога комната маленький место новый окно пол прекрасно
        рядом свет старый стол улица хороший хорошо""",
    "zh": "好 大 小 一般",
}


def roles(words: pl.Series, language: str, content: Collection[str] = ()) -> np.ndarray:
    """(V,) each word's role. Words in `content` are never filler."""
    import stopwordsiso

    fillers = stopwordsiso.stopwords(language) - {*_CONTENT.get(language, "").split(), *content}
    word = pl.col("word")
    role = (
        pl.when(word.is_in(_NEGATIONS.get(language, "").split()) | word.str.ends_with("n't"))
        .then(NEGATION)
        .when(word.is_in(_DEGREES.get(language, "").split()))
        .then(DEGREE)
        .when(~word.str.contains(r"^[\p{L}\p{M}]+$"))
        .then(MARK)
        .when(word.is_in(list(fillers)) | ((word.str.len_chars() == 1) & (language not in ("ja", "ko", "zh"))))
        .then(FILLER)
        .otherwise(CONTENT)
    )
    return words.to_frame("word").select(role.cast(pl.Int8)).to_series().to_numpy()


def stems(words: pl.Series, language: str) -> pl.Series:
    """What the forms of a word have in common. Stems are never shown."""
    import Stemmer

    try:
        return pl.Series(Stemmer.Stemmer(language).stemWords(words.to_list()), dtype=pl.String)
    except KeyError:
        return words
