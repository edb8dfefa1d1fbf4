"""Giving reviews ids, and telling the new ones from those seen before."""

import hashlib
import unicodedata

import numpy as np
import polars as pl

from lager_core.corpus.batch import with_columns
from lager_core.corpus.corpus import Corpus
from lager_core.corpus.parallel import map_shards
from lager_core.corpus.shard import Shard

_SHORT = 100  # characters: two people may well write the same


class Namer:
    """Makes the missing ids of one file from the content, so that the same file always gets the same ids."""

    def __init__(self, overall_column: str | None) -> None:
        self._context = ["item", "date", *filter(None, [overall_column])]
        self._made = np.empty(0, np.uint64)  # sorted

    def named(self, reviews: pl.DataFrame) -> pl.DataFrame:
        places = reviews["id"].is_null().arg_true()
        if not len(places):
            return reviews
        rows = with_columns(reviews[places], ["text", *self._context]).iter_rows()
        digests = np.frombuffer(b"".join(_digest(*row) for row in rows), "<u8")
        ids = [f"{digest:016x}" + (f"-{copy + 1}" if copy else "") for digest, copy in self._copies(digests)]
        return reviews.with_columns(reviews["id"].clone().scatter(places, ids))

    def _copies(self, digests: np.ndarray) -> list[tuple[int, int]]:
        """Each digest, with how often the file had it before."""
        earlier = np.searchsorted(self._made, digests, "right") - np.searchsorted(self._made, digests)
        ordered = np.sort(digests)
        self._made = np.insert(self._made, np.searchsorted(self._made, ordered), ordered)
        return pl.DataFrame({"digest": digests}).with_columns(pl.row_index().over("digest") + pl.Series(earlier)).rows()


class Register:
    """The ids in use, each with a hash of its text: 16 bytes for a review."""

    def __init__(self, corpus: Corpus) -> None:
        stored = np.hstack([np.empty((2, 0), np.uint64), *map_shards(_stored_hashes, corpus.shards)])
        self._hashes = stored[:, np.argsort(stored[0])]

    def enter(self, reviews: pl.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """Which of the reviews are new, and which have a known id with another text."""
        ids, texts = hashes = _hashes(reviews)
        distinct, first = np.unique(ids, return_index=True)
        known = self._hashes[0]
        places = np.searchsorted(known, distinct)
        unseen = places == np.searchsorted(known, distinct, "right")
        self._hashes = np.insert(self._hashes, places[unseen], hashes[:, first[unseen]], axis=1)
        new = np.zeros(len(ids), bool)
        new[first[unseen]] = True
        return new, self._hashes[1, np.searchsorted(self._hashes[0], ids)] != texts


def _digest(text: str | None, *context: object) -> bytes:
    content = "".join(unicodedata.normalize("NFC", text or "").split())
    if len(content) < _SHORT:
        content += "".join(f"|{part}" for part in context if part is not None)
    return hashlib.blake2b(content.encode(), digest_size=8).digest()


def _hashes(reviews: pl.DataFrame) -> np.ndarray:
    """(2, R) of the ids and the texts. Saving a file again may change its line ends, which makes no other text."""
    text = reviews["text"].str.strip_chars().str.replace_many({"\r": "", "\n": ""})
    return np.stack([reviews["id"].hash().to_numpy(), text.hash().to_numpy()])


def _stored_hashes(shard: Shard) -> np.ndarray:
    return _hashes(shard.read(["id", "text"]))
