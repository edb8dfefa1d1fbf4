"""Real restaurant reviews to try Lager on, fetched from their authors' repository when asked for."""

import hashlib
import http.client
import io
import json
import os
import urllib.request
import zipfile
from dataclasses import dataclass

import polars as pl

from lager_core import progress
from lager_core.errors import LagerError
from lager_core.project.importing import import_reviews
from lager_core.project.project import Project

CREDIT = "Reviews from CEBaB (Abraham et al. 2022), CC BY 4.0."
HOME = "https://github.com/CEBaBing/CEBaB"


@dataclass(frozen=True)
class Archive:
    url: str
    sha256: str


PINNED = Archive(
    "https://raw.githubusercontent.com/CEBaBing/CEBaB/40e68518fe66a3b5e53b52741c5b180c8a096295/CEBaB-v1.1.zip",
    "afe8ebcb5d18f33297512cd5c7e05f1590b82fb0683367042454c3eda7d5c6ae",
)

_MOST_BYTES = 10_000_000
_PARTS = ["train_observational", "dev", "test"]  # the other train files repeat the first
_SEED_WORDS = {
    "food": ["dish", "meal", "menu", "delicious"],
    "service": ["waiter", "server", "staff"],
    "ambiance": ["atmosphere", "decor", "view"],
    "noise": ["loud", "noisy", "quiet"],
    "overall": ["experience", "recommend", "return"],
}
# CEBaB's noise rating says how loud, not how good, so it is an ordinary column.
_COLUMNS = {f"rating_{aspect}": aspect for aspect in ("food", "service", "ambiance", "overall")}
_COLUMNS |= {"restaurant_name": "item", "rating_noise": "loudness"}
_COLUMNS |= {name: name for name in ("cuisine", "price_tier", "dining_style", "region")}


def create_cebab(folder: str | os.PathLike[str], archive: Archive = PINNED) -> Project:
    """The reviews as diners wrote and rated them. CEBaB's edited versions are left out."""
    import_reviews(
        folder,
        _originals(_download(archive)),
        name="CEBaB",
        aspects=list(_SEED_WORDS),
        seed_words=_SEED_WORDS,
        language="en",
        then=lambda project: project.configure(credit=CREDIT),
    )
    return Project(folder)


def _download(archive: Archive) -> bytes:
    progress.report("Downloading CEBaB")
    try:
        with urllib.request.urlopen(archive.url, timeout=20) as response:
            content = response.read(_MOST_BYTES)
    except (OSError, http.client.HTTPException) as error:
        reason = getattr(error, "reason", error)
        raise LagerError(
            f"CEBaB could not be downloaded ({reason}). Check the internet connection. The sample works offline."
        ) from None
    if hashlib.sha256(content).hexdigest() != archive.sha256:
        raise LagerError(f"What came from {archive.url} fails CEBaB's checksum, so it was not used. Try again later.")
    return content


def _originals(content: bytes) -> pl.DataFrame:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        records = [record for part in _PARTS for record in json.loads(archive.read(f"CEBaB-v1.1/{part}.json"))]
    return pl.DataFrame(
        {"id": record["original_id"], "text": record["description"]}
        | {name: record["opentable_metadata"][key] for key, name in _COLUMNS.items()}
        for record in records
        if record["is_original"]
    )
