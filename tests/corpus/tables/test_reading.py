import csv
import gzip
import io
import json
import random
import zipfile

import openpyxl
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lager_core import LagerError
from lager_core.corpus import limits
from lager_core.corpus.tables import PROBLEM, ROW, csv_bytes, read_chunks, read_table, write_table

HEADER = ["id", "text", "stars"]
ROWS = [["007", 'Crème brûlée, and "oak".\nIt’s nice.', "4.5"], ["8", "NA", "5"], ["9", "None", None]]
RECORDS = [dict(zip(HEADER, row, strict=True)) | {"stars": row[2] and float(row[2])} for row in ROWS]


def as_csv(rows=(HEADER, *ROWS), **options):
    text = io.StringIO()
    csv.writer(text, **options).writerows(rows)
    return text.getvalue()


def as_workbook(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def as_parquet():
    pl.DataFrame(RECORDS).write_parquet(content := io.BytesIO())
    return content.getvalue()


LINES = "\n".join(map(json.dumps, RECORDS))
TYPED = [list(record.values()) for record in RECORDS]
FILES = {
    "plain.csv": as_csv().encode(),
    "marked.csv": as_csv().encode("utf-8-sig"),
    "windows.csv": as_csv().encode("cp1252"),
    "unicode.txt": as_csv(delimiter="\t").encode("utf-16"),
    "semicolons.csv": ("sep=;\n" + as_csv(delimiter=";")).encode(),
    "old mac.csv": as_csv(lineterminator="\r", quoting=csv.QUOTE_ALL).encode(),
    "title.csv": as_csv([["Our reviews"], ["Exported", "2024-01-31"], [], HEADER, *ROWS]).encode(),
    "padded title.csv": as_csv([["Our reviews", "", ""], ["", "", ""], HEADER, *ROWS, ["", "", ""]]).encode(),
    "joined.csv": as_csv([HEADER, ROWS[0], [], HEADER, *ROWS[1:]]).encode(),
    "spare column.csv": as_csv([[*row, ""] for row in (HEADER, *ROWS)]).encode(),
    "packed.csv.gz": gzip.compress(as_csv().encode("cp1252")),
    "list.json": json.dumps(RECORDS, indent=1).encode(),
    "wrapped.json": json.dumps({"count": 3, "reviews": RECORDS}).encode(),
    "columns.json": json.dumps({name: {str(i): r[name] for i, r in enumerate(RECORDS)} for name in HEADER}).encode(),
    "lines.jsonl": LINES.encode("utf-16"),
    "lines.json.gz": gzip.compress(LINES.encode()),
    "literals.json": "\n".join(map(repr, RECORDS)).encode(),
    "typed.parquet": as_parquet(),
    "book.xlsx": as_workbook(notes=[["Read me"]], data=[["Our reviews"], [], HEADER, *TYPED]),
    "months.xlsx": as_workbook(may=[HEADER, TYPED[0]], june=[HEADER, *TYPED[1:]]),
}


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


def problems(path):
    return pl.concat(chunk.select(ROW, PROBLEM) for chunk in read_chunks(path)).rows()


@pytest.mark.parametrize("name", FILES)
def test_every_way_of_saving_gives_the_same_table(saved, name):
    table = read_table(saved(name, FILES[name]))
    assert (table.columns, table.rows()) == (HEADER, list(map(tuple, ROWS)))


@pytest.mark.parametrize(
    ("text", "encoding"), [("这家餐厅的服务很好，菜也很好吃。", "gbk"), ("Очень вкусное пиво, советую всем", "cp1251")]
)
def test_other_windows_encodings(saved, text, encoding):
    assert read_table(saved("a.csv", as_csv([HEADER, ["1", text, "5"]]).encode(encoding)))["text"].item() == text


def test_a_damaged_byte_spoils_its_own_row_alone(saved):
    path = saved("a.csv", as_csv([HEADER, *[["1", "Crème brûlée", "4"]] * 200]).encode() + b"2,Caf\xe9,3\r\n")
    assert [row for row, problem in problems(path) if problem] == [202]
    assert next(read_chunks(path))["text"][0] == "Crème brûlée"


def test_the_only_accent_may_come_megabytes_in(saved):
    content = as_csv([HEADER, *[["1", "plain " * 500, "4"]] * 800, ROWS[0]]).encode("cp1252")
    assert read_table(saved("late.csv", content))["text"][-1] == ROWS[0][1]


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ("text\nGood, cheap\nBad, dear\n", [("Good, cheap",), ("Bad, dear",)]),
        ("It was good.\nBad, and dear!\nFine.\n", [("It was good.",), ("Bad, and dear!",), ("Fine.",)]),
        ("Feedback\nGood, cheap\nBad, dear\n", [("Good, cheap",), ("Bad, dear",)]),
        ("text,2023,2024\nGood,4,5\n", [("Good", "4", "5")]),
        ('id,text\n\ufeff1,"Good\n\ufeffbeer"\n', [("1", "Good\n\ufeffbeer")]),
        ("Clean, but loud.\nFar, but cheap.\n", [("Clean, but loud.",), ("Far, but cheap.",)]),
        ("How was it?\nClean, but loud.\nFar, but cheap\n", [("Clean, but loud.",), ("Far, but cheap",)]),
        ("we had a very nice stay\nfine\n", [("we had a very nice stay",), ("fine",)]),
        ("4,Good beer\n2,Bad beer\n", [("4", "Good beer"), ("2", "Bad beer")]),
        ('text\tstars\n"Good" beer\t4\n"Bad\t2\nFine\t3\n', [('"Good" beer', "4"), ('"Bad', "2"), ("Fine", "3")]),
        ("text;stars\nGood;4,5\nBad;1,5\n", [("Good", "4,5"), ("Bad", "1,5")]),
        ('id, text\n1, "Good, cheap"\n', [("1", "Good, cheap")]),
        (",text,stars\n0,Good,4\n1,Bad,2\n", [("0", "Good", "4"), ("1", "Bad", "2")]),
    ],
)
def test_loose_layouts(saved, content, rows):
    assert read_table(saved("a.csv", content)).rows() == rows


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b'id,text\n1,Good\n2,"Cut sh', "ends inside its quotes"),
        ("a.csv", b"id,text,stars\n1,Good,4\n2,Cut sh", "cut short"),
        ("a.csv", b"id,text\n1,Good\n2,Bad, dear\n3,Fine\n", "has 3 cells"),
        ("a.csv", b'id,text\n1,Good\n2,"Bad\n3,Fine\n4,"Good, cheap"\n', "does not close"),
        ("a.csv", "id,text,stars\n1,Crème,4\n2,brûlé".encode()[:-1], "cut short"),
        ("a.jsonl", b'{"text": "a"}\n{"text": "b"}\n{"text": "Cut sh', "cut short"),
        ("a.jsonl", b'{"text": "a"}\n{"text": "b"}\n{"text": "\\ud83d"}\n', "half of a character"),
        ("a.jsonl", b'{"text": "a"}\n{"text": "b"}\n{"a": ' + b"[" * 40 + b"]" * 40 + b"}", "nested more than"),
        ("a.jsonl", b'{"text": "a"}\n{"text": "b"}\n{"a": ' + b"[" * 200_000, "nested more than"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_third_row_is_named_and_spoils_no_other(saved, name, content, cause):
    path = saved(name, content)
    assert [row for row, problem in problems(path) if problem] == [3]
    assert len(problems(path)) == len(content.splitlines()) - name.endswith(".csv")
    with pytest.raises(LagerError, match=f"row 3: .*{cause}"):
        read_table(path)


def test_literals_are_never_run(saved, tmp_path):
    path = saved("a.json", f"{{'text': 'a'}}\n{{'text': open({str(tmp_path / 'ran')!r}, 'w').name}}\n")
    assert "neither JSON nor a Python literal" in problems(path)[1][1]
    assert not (tmp_path / "ran").exists()


def test_nested_values(saved):
    table = read_table(saved("a.json", '[{"data": {"text": "a"}, "label": [[0, 1, "x"]], "ok": true}]'))
    assert table.to_dicts() == [{"data.text": "a", "label": '[[0, 1, "x"]]', "ok": "true"}]


def test_files_past_a_limit_are_refused(saved, monkeypatch):
    monkeypatch.setattr(limits, "unpacked_bytes", lambda packed: 2_000_000)
    monkeypatch.setattr(limits, "DOCUMENT_OBJECTS", 1000)
    corner = openpyxl.Workbook()
    corner.active["A1"] = corner.active["XFD1048576"] = "x"
    corner.save(sparse := io.BytesIO())
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as folder:
        folder.writestr("a.csv", "text")
    refused = {
        "unpacks to more": ("a.csv.gz", gzip.compress(b"id,text\n" + b"1,good\n" * 400_000)),
        "Line 2 is longer": ("a.csv", "id,text\n1," + "a" * limits.LINE_CHARACTERS),
        "1,000 columns": ("b.csv", ",".join(f"c{i}" for i in range(1001))),
        "objects": ("a.json", json.dumps([{}] * 1001)),
        "spans more than": ("a.xlsx", sparse.getvalue()),
        "not an Excel workbook": ("a.zip", archive.getvalue()),
        "not a table": ("a.png", bytes(range(256)) * 4 + bytes(500)),
        "cut short": ("b.csv.gz", FILES["packed.csv.gz"][:-9]),
    }
    for cause, file in refused.items():
        with pytest.raises(LagerError, match=cause):
            read_table(saved(*file))


@pytest.mark.parametrize("name", FILES)
def test_damaged_files_give_a_table_or_a_message(saved, name):
    chance = random.Random(name)
    for _ in range(12):
        content = bytearray(FILES[name])
        for _ in range(chance.randint(1, 4)):
            start = chance.randrange(len(content) + 1)
            content[start : start + chance.choice([0, 1, 9, 999])] = chance.choice(
                [b"", *(bytes([b]) for b in b'"\n,{[\0\xff')]
            )
        try:
            assert set(read_table(saved(name, content)).dtypes) <= {pl.String}
        except LagerError as error:
            assert name in str(error)


CELLS = st.text("a1é💩 =+-@'\",;|\t\r\n", min_size=1, max_size=8)


@settings(derandomize=True, deadline=None, database=None, max_examples=40)
@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=5), st.sampled_from(["csv", "tsv", "jsonl", "parquet"]))
def test_what_is_written_is_read_back(tmp_path_factory, rows, suffix):
    table = pl.DataFrame(rows, ["text", "annotator"], orient="row").with_row_index("start")
    write_table(table, path := tmp_path_factory.getbasetemp() / f"round-trip.{suffix}")
    assert read_table(path).equals(table.cast(pl.String))


def test_formulas_stay_text_in_a_spreadsheet():
    content = csv_bytes(pl.DataFrame({"=a": ["=1+1", "+x", "-x", "@x"], "n": [-1, 2, 3, 4]}))
    assert content.decode().split() == ["'=a,n", "'=1+1,-1", "'+x,2", "'-x,3", "'@x,4"]


@pytest.mark.parametrize("text", ["Crème brûlée", "It’s good", "Очень вкусное пиво", "服务很好"])
@pytest.mark.parametrize("copies", [1, 300])
def test_a_damaged_byte_in_the_first_row_does_not_change_the_encoding(saved, text, copies):
    path = saved("a.csv", b"id,text\n0,Caf\xe9\n" + f"1,{text}\n".encode() * copies)
    assert [row for row, problem in problems(path) if problem] == [2]
    assert next(read_chunks(path))["text"][1:].to_list() == [text] * copies


def test_a_few_accents_are_western(saved):
    words = ["é", "à", "café", "Müller", "größe", "año", "½", "£5", "5°", "it’s", "“ok”", "ÉTÉ", "ação", "Øl", "´´´´"]
    for text in (f"{a} {b}" for a in words for b in ["", *words[::4]]):
        assert read_table(saved("a.csv", f"id,text\n1,{text}\n".encode("cp1252")))["text"].item() == text
