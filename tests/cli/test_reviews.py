import pytest

from lager_core import Project
from lager_core.cli import main
from lager_core.corpus.tables import read_table


def lager(*arguments):
    with pytest.raises(SystemExit) as stopped:
        main(list(map(str, arguments)))
    return stopped.value.code


@pytest.fixture
def file(tmp_path):
    (tmp_path / "in.csv").write_text("n;said;a;user\n1;Gold.;4,5;=ann\n2;;3;bo\n")
    return tmp_path / "in.csv"


def test_import_then_export(file, tmp_path, capsys):
    options = [
        "--aspects",
        "look,price",
        "--text",
        "said",
        "--id",
        "n",
        "--rating",
        "look=a",
        "--seed-words",
        "look=x,y",
    ]
    assert lager("import", tmp_path / "p", file, *options) == 0
    assert "Row 3: It has no text." in capsys.readouterr().out
    assert Project(tmp_path / "p").aspects.find("look").seed_words == ("x", "y")
    assert lager("export", tmp_path / "p", tmp_path / "out.csv") == 0
    assert read_table(tmp_path / "out.csv").rows() == [("1", None, None, "Gold.", "4.5", "=ann")]


def test_a_dry_run_writes_nothing(file, tmp_path, capsys):
    assert lager("import", tmp_path / "p", file, "--text", "said", "--dry-run") == 0
    assert "Aspect a: 'a', 1–5 in steps of 0.5" in capsys.readouterr().out
    assert not (tmp_path / "p").exists()


def test_mistakes_get_a_message(file, tmp_path):
    assert "ASPECT=VALUE" in lager("import", tmp_path / "p", file, "--rating", "look")
    assert "no file" in lager("import", tmp_path / "p", tmp_path / "missing.csv")
    assert "is a file" in lager("import", file, file)
