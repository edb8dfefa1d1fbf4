"""The pretrained sentence encoder, all-MiniLM-L6-v2. It only teaches: applying a model never needs it."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from lager_core import progress
from lager_core.corpus.parallel import CORES
from lager_core.errors import LagerError

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
LANGUAGES = {"en", "es"}  # it is an English model; Spanish is the one other language in which it was measured to help
_LONGEST = 48  # word pieces
_BATCH = 512  # word pieces

os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")  # both are read on import

Encoder = Callable[[Sequence[str], str], np.ndarray]
"""Unit vectors for texts, reporting progress under the given stage."""


def locate(choice: str | None = None) -> Path | None:
    """The folder named here or in LAGER_ENCODER, else a download. None if that is "off" or out of reach."""
    choice = choice or os.environ.get("LAGER_ENCODER")
    if choice == "off":
        return None
    if not choice:
        return _download()
    folder = Path(choice).expanduser()
    for name in FILES:
        if not (folder / name).is_file():
            raise LagerError(f"The encoder's folder {folder} has no {name}. Copy it from huggingface.co/{REPOSITORY}.")
    return folder


def _download() -> Path | None:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    for done, name in enumerate(FILES):
        path = try_to_load_from_cache(REPOSITORY, name)
        if not isinstance(path, str):
            progress.report("Downloading the encoder (23 MB, once)", done / len(FILES))
            try:
                path = hf_hub_download(REPOSITORY, name)
            except OSError:
                return None
    return Path(str(path)).parents[1]


def load(folder: Path) -> Encoder:
    import onnxruntime
    from tokenizers import Tokenizer

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # small batches go faster side by side
    session = onnxruntime.InferenceSession(folder / FILES[1], options, providers=["CPUExecutionProvider"])
    tokenizer = Tokenizer.from_file(str(folder / FILES[0])).compile()

    def run(ids: np.ndarray) -> np.ndarray:
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return session.run(None, inputs)[0].mean(axis=1)

    def encode(texts: Sequence[str], stage: str) -> np.ndarray:
        pieces = [encoding.ids for encoding in tokenizer.encode_batch(texts, padding=None)]
        pieces = [ids[:-1][: _LONGEST - 1] + ids[-1:] for ids in pieces]
        lengths = np.array([len(ids) for ids in pieces])
        batches = []
        for length in np.unique(lengths):  # one length in a batch, so nothing is padded
            same = np.flatnonzero(lengths == length)
            batches += np.array_split(same, 1 + len(same) * length // _BATCH)
        results = []
        with ThreadPoolExecutor(CORES) as pool:
            for vectors in pool.map(run, [np.array([pieces[row] for row in rows]) for rows in batches]):
                results.append(vectors)
                progress.report(stage, len(results) / len(batches))
        vectors = np.concatenate(results)[np.argsort(np.concatenate(batches))]
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    return encode
