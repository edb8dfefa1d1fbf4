import csv
import json
import random
import zipfile

import polars as pl
import pytest

from annotations.agreement import summarise
from annotations.labels import Label
from lager_core import LagerError, Project
from lager_core.corpus.batch import sentence_rows
from lager_core.project.importing import import_reviews
from lager_core.project.label_export import export_labels, label_studio_form
from lager_core.project.label_import import import_labels, is_label_export

HEADER = "review_id,start,end,aspect,annotator\n"
REVIEWS = {
    "007": "Hazy gold. Smells of pine. Thin body.",
    "=1+1": "💩This is an annotation. Crème brûlée!\r\n-Nice. -Nice.",
    "NA": '  A "quoted" start, then more.\tLast one  ',
}
ASPECTS = ["look", "smell", "@feel"]


def new_project(folder):
    import_reviews(folder, pl.DataFrame({"id": list(REVIEWS), "text": list(REVIEWS.values())}), aspects=ASPECTS)
    return Project(folder)


@pytest.fixture
def project(tmp_path):
    return new_project(tmp_path / "project")


@pytest.fixture
def file(tmp_path):
    def file(content, name="labels.csv"):
        if isinstance(content, list):
            content = json.dumps(content) if name.endswith(".json") else "\n".join(map(json.dumps, content))
        (tmp_path / name).write_bytes(content.encode())
        return tmp_path / name

    return file


def named(project, labels):
    names = project.aspects.names()
    rows = labels.select("review_id", "start", "end", "aspect_id", "annotator", "mode", "rating").rows()
    return sorted(((*row[:3], names.get(row[3]), *row[4:]) for row in rows), key=str)


def current(project):
    return [row[:5] for row in named(project, project.labels.current())]


def scribble(project, seed):
    """A log with every kind of entry: edits, undos, corrections and rulings."""
    draw, sentences = random.Random(seed), sentence_rows(project.corpus.read()).rows()
    for _ in range(120):
        who, mode = (
            draw.choice(["ann", "=bo", "Zoë/x.y"]),
            draw.choice([*["blind"] * 4, "suggested", "correction", "ruling"]),
        )
        aspect, rating = draw.choice([0, 1, 2, 3, 1, 2, 3, None]), draw.choice([None, None, 0.0, -1.0, 4.5])
        project.labels.append([Label(who, *draw.choice(sentences), aspect, mode, rating)])


@pytest.mark.parametrize("has_reviews", [True, False])
@pytest.mark.parametrize("content", ["raw", "history"])
@pytest.mark.parametrize("name", ["out.csv", "out.jsonl", "out.json", "out.zip"])
def test_a_round_trip_keeps_labels_annotators_modes_and_kappa(project, tmp_path, name, content, has_reviews):
    scribble(project, seed=f"{name}{content}{has_reviews}")
    export_labels(project, tmp_path / name, content=content)
    if has_reviews:
        new_project(tmp_path / "copy")
    result = import_labels(tmp_path / "copy", tmp_path / name)
    copy = Project(tmp_path / "copy")
    assert (result.adjusted, len(result.left_out)) == (0, 0)
    assert dict(copy.corpus.read(["id", "text"]).rows()) == REVIEWS
    for view in ["current", "blind"] + ["history"] * (content == "history"):
        assert named(copy, getattr(copy.labels, view)()) == named(project, getattr(project.labels, view)())
    assert named(copy, copy.annotations.for_training().with_columns(annotator=0, mode=0)) == named(
        project, project.annotations.for_training().with_columns(annotator=0, mode=0)
    )
    assert summarise(copy.annotations).all_pairs() == summarise(project.annotations).all_pairs()
    assert [import_labels(target, tmp_path / name).added for target in (copy, project)] == [0, 0]
    assert is_label_export(tmp_path / name)


def test_exports_count_code_points_and_are_safe_in_a_spreadsheet(project, tmp_path):
    project.labels.append([Label("+ann", "=1+1", 24, 37, 3)])
    for name in ("out.csv", "out.json", "out.zip"):
        export_labels(project, tmp_path / name)
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as lines:
        header, row = csv.reader(lines)
    assert header[:6] == ["review_id", "start", "end", "aspect", "annotator", "mode"]
    assert (*row[:6], row[header.index("sentence")]) == (
        "'=1+1",
        "24",
        "37",
        "'@feel",
        "'+ann",
        "blind",
        "Crème brûlée!",
    )
    (task,) = json.loads((tmp_path / "out.json").read_bytes())
    value = task["annotations"][0]["result"][0]["value"]
    assert task["data"]["text"][value["start"] : value["end"]] == value["text"] == "Crème brûlée!"
    assert task["annotations"][0]["ground_truth"] is False  # Label Studio would hide it
    assert '<Label value="@feel"' in label_studio_form(project)
    assert json.loads(zipfile.ZipFile(tmp_path / "out.zip").read("%2Bann.jsonl"))["label"] == [[24, 37, "@feel"]]


def test_the_consensus_is_what_models_learn_from(project, file, tmp_path):
    votes = ["0,10,look,a", "0,10,look,b", "0,10,smell,c", "11,26,look,a", "11,26,smell,b", "27,37,look,a"]
    import_labels(project, file(HEADER + "".join(f"007,{vote}\n" for vote in votes)))
    project.labels.append([Label("lead", "007", 27, 37, 2, "ruling")])
    export_labels(project, tmp_path / "out.txt", "jsonl", "consensus")
    assert pl.read_ndjson(tmp_path / "out.txt").select("start", "aspect").rows() == [(0, "look"), (27, "smell")]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("nope,0,10,look,ann,,", "no review 'nope'"),
        (",0,10,look,ann,,", "review_id is missing"),
        ("007,0,10,lok,ann,,", "'lok' is none of look, smell, @feel"),
        ("007,x,10,look,ann,,", "start 'x' is not a whole number"),
        ("007,0,10.5,look,ann,,", "end '10.5' is not a whole number"),
        ("007,0,1.000,look,ann,,", "end '1.000' is not a whole number"),
        ("007,10,10,look,ann,,", "end after it starts"),
        ("007,-1,10,look,ann,,", "start at 0 or later"),
        ("007,0,99,look,ann,,", "runs past the 37 characters"),
        ("007,0,10,look, ,,", "annotator is missing"),
        ("007,0,10,look,ann,guess,", "mode 'guess'"),
        ("007,0,10,look,ann,,good", "rating 'good'"),
        ("007,0,10,look,ann,,inf", "rating inf"),
        ("007,0,1", "cut short"),
    ],
)
def test_a_bad_row_is_named_and_nothing_changes(project, file, row, cause):
    with pytest.raises(LagerError, match=f"labels.csv, row 3: .*{cause}"):
        import_labels(project, file(f"{HEADER.strip()},mode,rating\n007,11,26,smell,ann,,\n{row}\n"))
    assert project.labels.last_id() == 0


def test_a_file_without_texts_makes_no_project(file, tmp_path):
    with pytest.raises(LagerError, match="Import the reviews first"):
        import_labels(tmp_path / "new", file(HEADER + "r,0,3,look,ann"))
    with pytest.raises(LagerError, match="holds no texts"):
        import_labels(tmp_path / "new", file(HEADER))
    with pytest.raises(LagerError, match="no column 'review_id'"):
        import_labels(tmp_path / "new", file("id,text\n1,Good."))
    assert not (tmp_path / "new").exists()


def test_a_spreadsheets_spelling_reads_as_the_clean_file(project, file):
    header = "\ufeffLabels\r\n\r\nReview ID;Start;End;Aspect ;Annotator;Mode;Rating\r\n"
    import_labels(project, file(header + "007 ;0,0;10; LOOK; ann ;Suggested;4,5\r\n"))
    assert named(project, project.labels.current()) == [("007", 0, 10, "look", "ann", "suggested", 4.5)]


def test_the_import_says_what_it_adjusted_and_left_out(project, file):
    result = import_labels(project, file(HEADER + "007,0,26,look,ann\n007,26,27,look,ann\n007,27,37,,ann\n"))
    assert current(project) == [("007", 0, 10, "look", "ann"), ("007", 11, 26, "look", "ann")]
    assert "1 span adjusted to Lager's sentences, 2 left out." in result.lines()
    assert sorted(result.left_out["row"]) == [3, 4]


def test_importing_again_never_undoes_a_person_but_a_file_can_replace_a_file(project, file):
    first, second = file(HEADER + "007,0,10,look,ann", "1.csv"), file(HEADER + "007,0,10,smell,ann", "2.csv")
    assert [import_labels(project, path).added for path in (first, first, second, first)] == [1, 0, 1, 1]
    project.annotations.correct("ann", "007", 0, 10, 3)
    assert import_labels(project, first).added == 0
    assert current(project) == [("007", 0, 10, "@feel", "ann")]


def test_another_text_under_a_known_id_gets_no_label(project, file):
    result = import_labels(project, file(f"{HEADER.strip()},review_text\n007,0,10,look,ann,Quite another text."))
    assert (result.added, result.left_out["reason"].to_list()) == (0, ["the project has another text under that id"])


def test_a_file_whose_line_endings_changed_still_starts_a_project_with_whole_sentences(file, tmp_path):
    rows = 'r,0,5,look,Zoe\u0308,"Hazy.\nPiney.\nThin body."\nr,6,12,smell,Zoë,\nr,13,23,feel,Zoë,\n'
    import_labels(tmp_path / "new", file(f"{HEADER.strip()},review_text\n{rows}".replace("\n", "\r\n")))
    assert set(current(Project(tmp_path / "new"))) == {
        ("r", 0, 5, "look", "Zoë"),
        ("r", 7, 13, "smell", "Zoë"),
        ("r", 15, 25, "feel", "Zoë"),
    }


def test_a_review_past_the_limits_stops_the_whole_import(project, file):
    records = [
        {"id": 1, "text": "Fine.", "label": ["look"]},
        {"id": 2, "text": "Go on. " * 20_000, "label": [[0, 6, "look"]]},
    ]
    with pytest.raises(LagerError, match="row 2: review '2' is past the limits"):
        import_labels(project, file(records, "ann.jsonl"))
    assert (len(project.corpus), project.labels.last_id()) == (3, 0)


@pytest.mark.parametrize("name", ["label_studio.json", "label_studio.min.json", "label_studio.csv"])
def test_real_label_studio_exports_make_a_project(shared_data, tmp_path, name):
    import_labels(tmp_path / "new", shared_data / "label_studio" / name)
    project = Project(tmp_path / "new")
    (pair,) = summarise(project.annotations).all_pairs()
    assert (pair.n, round(pair.cohen_kappa, 4), pair.paper_kappa) == (4, 0.6667, 0.6875)
    assert [import_labels(project, path).added for path in shared_data.glob("label_studio/label_studio*")] == [0] * 3


def task(number, data, *annotations):
    return {"id": number, "data": data, "annotations": list(annotations)}


def chose(person, *choices, field="aspect", **more):
    result = [{"from_name": field, "type": "choices", "value": {"choices": list(choices)}}] if choices else []
    return {"completed_by": person, "result": result} | more


def test_sentence_tasks_find_their_place_and_skips_are_no_labels(project, file):
    tasks = [
        task(
            1, {"text": "-Nice.", "review_id": "=1+1", "sentence_index": 3}, chose({"email": "a@example.com"}, "smell")
        ),
        task(2, {"text": "-Nice.", "review_id": "=1+1", "sentence_index": 2}, chose(7, "look", parent_prediction=4)),
        task(3, {"text": "Thin body.", "review_id": "007"}, chose(7), chose(8, "look", was_cancelled=True)),
        task(4, {"text": "Hazy gold.", "review_id": "007"}, chose(7, "look", "smell")),
    ]
    result = import_labels(project, file(tasks, "export.json"))
    assert [row[:6] for row in named(project, project.labels.current())] == [
        ("=1+1", 39, 45, "look", "7", "suggested"),
        ("=1+1", 46, 52, "smell", "a@example.com", "blind"),
    ]
    assert (result.new_reviews, set(result.left_out["reason"])) == (0, {"several aspects for one span"})


def test_of_several_questions_the_user_picks_one(file, tmp_path):
    tasks = [task(1, {"body": "Hazy. Gold."}, chose(1, "look", field="what"), chose(2, "good", field="mood"))]
    with pytest.raises(LagerError, match="has the fields mood, what"):
        import_labels(tmp_path / "new", file(tasks, "export.json"))
    result = import_labels(tmp_path / "new", file(tasks, "export.json"), field="what")
    assert result.left_out["reason"].to_list() == ["an answer to mood, not to what"]
    assert current(Project(tmp_path / "new")) == [("1", 0, 11, "look", "1")]


def test_doccano_files_are_annotators_and_their_numbers_are_not_review_ids(project, file):
    text = "🍺" * 12 + " Hazy. Piney. Thin."
    ann = [{"id": "007", "text": text, "label": [[25, 30, "look"], [31, 37, "aroma"]]}]  # counted as JavaScript does
    entity = {"id": 1, "label": "smell", "start_offset": 11, "end_offset": 17}
    bo = [{"id": 5, "text": REVIEWS["007"], "entities": [entity], "relations": []}]
    result = import_labels(project, file(ann, "ann.jsonl"), file(bo, "bo.smith.jsonl"))
    texts = dict(project.corpus.read(["id", "text"]).rows())
    found = {(texts[id][start:end].strip("🍺 "), *rest) for id, start, end, *rest in current(project)}
    assert found == {("Hazy.", "look", "ann"), ("Piney.", "aroma", "ann"), ("Smells of pine.", "smell", "bo.smith")}
    assert (result.new_reviews, result.new_aspects, texts["007"]) == (1, ["aroma"], REVIEWS["007"])
    assert import_labels(project, file(ann, "ann.jsonl")).added == 0


def damage(draw, value):
    """The same JSON with one value replaced or gone."""
    if not isinstance(value, dict | list) or not value or draw.random() < 0.12:
        return draw.choice([None, [], {}, "", "x", -1, 1e300, 2**70, True, [[]], [None], {"a": 1}, "\ud83d"])
    key = draw.choice(list(value) if isinstance(value, dict) else range(len(value)))
    copy = value.copy()
    copy[key] = damage(draw, value[key])
    if draw.random() < 0.05:
        del copy[key]
    return copy


@pytest.mark.parametrize("format", ["jsonl", "label-studio", "doccano"])
def test_a_damaged_export_is_read_or_refused_but_never_crashes(project, file, tmp_path, format):
    project.labels.append([Label("ann", "007", 0, 10, 1), Label("ann", "=1+1", 24, 37, 2, "correction", 3)])
    export_labels(project, out := tmp_path / ("out.json" if format == "label-studio" else "ann.jsonl"), format)
    lines = [json.loads(line) for line in out.read_bytes().splitlines()]
    records, draw, refused = lines[0] if format == "label-studio" else lines, random.Random(0), 0
    for _ in range(40):
        before = project.labels.last_id(), len(project.corpus)
        try:
            import_labels(project, file([damage(draw, records[0]), records[1]], out.name))
        except LagerError:
            assert (project.labels.last_id(), len(project.corpus)) == before
            refused += 1
    assert 0 < refused < 40


def test_a_stray_spelling_makes_no_aspect(project, file, tmp_path):
    def doccano(*names):
        return file([{"text": f"Text {number}.", "label": [name]} for number, name in enumerate(names)], "ann.jsonl")

    with pytest.raises(LagerError, match="row 2: the aspect 'smel' looks like a slip for 'smell'"):
        import_labels(project, doccano("look", "smel"))
    with pytest.raises(LagerError, match="row 3: the aspect 'tatse' looks like a slip for 'taste'"):
        import_labels(tmp_path / "new", doccano("taste", "Taste", "tatse"))
    assert not (tmp_path / "new").exists()
    assert len(import_labels(tmp_path / "new", doccano("step 1", "step 1", "step 2", "price")).new_aspects) == 3
    assert import_labels(project, doccano("look", "smel"), add_aspects=True).new_aspects == ["smel"]


def test_labels_for_a_retired_aspect_are_pointed_out(project, file):
    project.aspects.retire(1)
    lines = import_labels(project, file(HEADER + "007,0,10,look,ann\n007,11,26,smell,ann\n")).lines()
    assert lines[1].startswith("For retired aspects: 1 label.")


def test_any_name_survives_being_a_file_name(project, tmp_path):
    names = [".ann", "Con", "a/b", "ann.", "x%41"]
    project.labels.append(Label(name, "007", 0, 10, 1) for name in names)
    export_labels(project, tmp_path / "labels.zip")
    assert import_labels(tmp_path / "new", tmp_path / "labels.zip").annotators == names
    with zipfile.ZipFile(tmp_path / "labels.zip") as archive:
        assert "Con.jsonl" not in archive.namelist()  # a device on Windows
