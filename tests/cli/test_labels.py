import json

import pytest

from lager_core.cli import main

TEXT = "Hazy. Piney. Sweet. Thin. Bought. Good."
SPANS = ["0,5", "6,12", "13,19", "20,25", "26,33", "34,39"]
ANSWERS = {"ann": "look,smell,taste,feel,,overall", "bo": "look,smell,feel,feel,overall,"}


def test_import_agreement_and_export(tmp_path, capsys):
    def lager(*words):
        with pytest.raises(SystemExit) as stopped:
            main([str(word) for word in words])
        return stopped.value.code or capsys.readouterr().out

    project, labels = tmp_path / "project", tmp_path / "labels.csv"
    rows = [
        f"r1,{span},{aspect},{name},{TEXT}\n"
        for name, aspects in ANSWERS.items()
        for span, aspect in zip(SPANS, aspects.split(","), strict=True)
    ]
    labels.write_text("review_id,start,end,aspect,annotator,review_text\n" + "".join(rows))
    assert "Imported 10 labels by ann, bo." in lager("labels", "import", project, labels)
    found = json.loads(lager("agreement", project, "--json"))
    expected = {"a": "ann", "b": "bo", "n": 4, "observed": 0.75, "cohen_kappa": 2 / 3, "paper_kappa": 0.6875}
    assert {key: found["pairs"][0][key] for key in expected} == pytest.approx(expected)
    assert found["krippendorff_alpha"] == pytest.approx(16 / 23)
    assert "ann and bo: Cohen's κ 0.6667" in lager("agreement", project)
    assert "<View>" in lager("labels", "export", project, tmp_path / "out.json")
    assert "End the name in .zip" in lager("labels", "export", project, tmp_path / "out.jsonl", "--format", "doccano")
    assert lager("labels", "import", project, tmp_path / "none.csv").startswith("Error: There is no file")
