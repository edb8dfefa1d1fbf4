"""The manual's examples run, in a folder that holds the project `sample`, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

from lager_core.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def examples(page):
    """Python blocks, and the commands of shell blocks, but for those that start a server."""
    for language, code in re.findall(r"^```(python|sh)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE):
        if language == "python":
            yield code
        else:
            yield from (
                shlex.split(line, comments=True)[1:] for line in re.findall(r"^lager [a-z].*", code, re.MULTILINE)
            )


@pytest.mark.parametrize("page", [page for page in PAGES if any(examples(page))], ids=lambda page: page.name)
def test_examples_run(page, sample_project, monkeypatch):
    monkeypatch.chdir(sample_project.folder.parent)
    for example in examples(page):
        if isinstance(example, str):
            exec(example, {})
        else:
            with pytest.raises(SystemExit, match=r"^0$"):
                main(example)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https://)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
