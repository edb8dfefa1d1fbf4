import os
import subprocess
import sys

import pytest

from lager_core import LagerError
from lager_core.aspects import encoder


def test_a_folder_without_the_files_is_named(tmp_path):
    with pytest.raises(LagerError, match=r"has no tokenizer\.json"):
        encoder.locate(str(tmp_path))


def test_offline_there_is_no_encoder_and_no_error(tmp_path):
    environment = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path), "LAGER_ENCODER": ""}
    code = "from lager_core.aspects import encoder; print(encoder.locate())"
    assert subprocess.check_output([sys.executable, "-c", code], env=environment, text=True).strip() == "None"


def test_the_runtime_keeps_no_usage_record(monkeypatch, tmp_path):
    monkeypatch.delenv("LAGER_ENCODER")
    if (folder := encoder.locate()) is None:
        pytest.skip("The encoder is not downloaded, and huggingface.co is out of reach.")
    code = "import sys, pathlib, lager_core.aspects.encoder as e; e.load(pathlib.Path(sys.argv[1]))(['hazy'], '')"
    environment = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name}
    home = dict.fromkeys(["HOME", "XDG_CACHE_HOME"], str(tmp_path))
    subprocess.run([sys.executable, "-c", code, folder], env=environment | home, check=True)
    assert list(tmp_path.iterdir()) == []


def test_the_real_encoder_knows_what_is_alike(monkeypatch):
    monkeypatch.delenv("LAGER_ENCODER")
    if (folder := encoder.locate()) is None:
        pytest.skip("The encoder is not downloaded, and huggingface.co is out of reach.")
    texts = ["the room was dirty", "breakfast was tasty", "filthy bedroom", "word " * 500, ""]
    vectors = encoder.load(encoder.locate(str(folder)))(texts, "Encoding")
    assert vectors.shape == (5, 384)
    assert vectors[0] @ vectors[2] > 0.5 > vectors[0] @ vectors[1]
