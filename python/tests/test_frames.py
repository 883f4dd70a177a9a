"""What goes into an index comes out again."""

import datetime
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import salient


def test_texts_arrive_unaltered():
    texts = [
        "=SUM(A1)",
        "  two\r\nlines\t\n",
        "nul\0 \x1b[31m",
        "\ufeff東京 🎉 ÿ",
        "1984",
        " ",
        "@a, 'b'",
        "x" * 3_000_000,
    ]
    shown = salient.index(texts).show()
    assert shown.text.tolist() == texts
    assert shown.doc.tolist() == list(range(len(texts)))
    assert salient.index(["1984"]).terms(fields="text").text.tolist() == ["1984"]


def test_many_chunks_keep_their_order():
    texts = [f"row{i} " + "tea " * (i % 500) for i in range(6000)]
    assert salient.index(text for text in texts).show().text.tolist() == texts


def test_a_row_with_no_text_stays():
    with pytest.warns(salient.Note, match="no text.*: 4, the first with the id 1"):
        corpus = salient.index(["tea", None, np.nan, pd.NA, "", "rum"])
    weights, docs, terms = corpus.matrix()
    assert (docs.tolist(), terms.tolist()) == ([0, 1, 2, 3, 4, 5], ["rum", "tea"])
    assert weights.getnnz(axis=1).tolist() == [1, 0, 0, 0, 0, 1]


@pytest.mark.parametrize(
    "ids",
    [
        pd.Index([30, 2**62 + 1, -5]),
        pd.Index([0.5, 2.0, 1e-9]),
        pd.Index(["007", "7", " padded "]),
        pd.Index([1, "a", 2.5]),
        pd.to_datetime(["2020-01-01 00:00", "2020-01-01 12:30", "1700-03-04 00:00"]),
        pd.MultiIndex.from_tuples([("a", 1), ("a", 2), ("b", 1)]),
        pd.CategoricalIndex(["x", "z", "y"]),
    ],
    ids=lambda ids: ids.inferred_type,
)
def test_ids_keep_their_type(ids):
    frame = pd.DataFrame({"text": ["tea rum", "tea sugar", "ships"]}, index=ids)
    by_index = salient.index(frame)
    by_column = salient.index(frame.assign(key=list(ids)).reset_index(drop=True), id="key")
    for corpus in by_index, by_column:
        assert corpus.search("sugar").doc.tolist() == [ids[1]]
        assert corpus.matrix().docs.tolist() == ids.tolist()
        assert corpus.similar(doc=[ids[0]]).other.tolist() == [ids[1]]


def test_fields_keep_their_types():
    frame = pd.DataFrame(
        {
            "text": ["tea", "tea", "tea"],
            "year": [1900, np.nan, 1950],
            "pages": pd.array([1, None, 2**60], dtype="Int64"),
            "share": [0.1 + 0.2, 1e-9, np.inf],
            "code": ["12", "1.5", None],
            "file": ["007", "7", "=x"],
            "signed": [True, False, True],
            "date": pd.to_datetime(["2020-01-31 00:00", None, "1850-06-01 08:15"]),
            "sent": pd.to_datetime(["2020-01-31 23:00", "2020-07-01 00:00", None]).tz_localize("Europe/Paris"),
            "grade": pd.Categorical([3, 1, None], categories=[3, 2, 1], ordered=True),
        }
    )
    corpus = salient.index(frame)
    fields = frame.columns[1:]
    pd.testing.assert_frame_equal(corpus.show(fields=fields)[fields], frame[fields])
    assert corpus.show(where="year=1900").doc.tolist() == [0]
    assert corpus.show(where="date<1900").doc.tolist() == [2]
    assert corpus.show(where="sent=2020-07").doc.tolist() == [1]
    assert corpus.show(where="signed=false").doc.tolist() == [1]
    assert corpus.matrix(fields="year").docs.year.tolist()[::2] == [1900, 1950]


def test_a_frame_is_read_as_a_table_is():
    frame = pd.DataFrame({"name": ["Tea", "Rum"], "body": ["One leaf.\n\nTwo leaves.", "A cask of it."], 7: [1, 2]})
    with pytest.warns(salient.Note, match='took the column "body" as the text; `text` names another'):
        salient.index(frame)
    parts = salient.index(frame, text="body", title="name", split="paragraph").show(fields=7)
    assert parts.values.tolist() == [
        ["0:1", "Tea", "One leaf.", 1],
        ["0:2", "Tea", "Two leaves.", 1],
        ["1:1", "Rum", "A cask of it.", 2],
    ]
    assert salient.index(frame, text=["name", "body"]).show().text[1] == "Rum\n\nA cask of it."


@pytest.mark.parametrize(
    "source",
    [
        {"a": "tea", "b": "rum"},
        pd.Series(["tea", b"rum"], index=["a", "b"]),
        {"a": {"text": "tea"}, "b": {"text": "rum", "on": datetime.date(2020, 1, 1)}},
        pd.Series([["tea"], ["rum", "cask"]], index=["a", "b"]),
    ],
)
def test_other_collections(source):
    assert salient.index(source).search("rum").doc.tolist() == ["b"]


@pytest.mark.parametrize(
    ("source", "keywords", "message"),
    [
        (["tea"] * 100 + ["a\ud800"], {}, r"column 'text', in the row 100, holds '\\ud800', a lone surrogate"),
        ([b"caf\xe9"], {}, "not UTF-8"),
        ([], {}, "nothing to index"),
        (None, {}, "nothing to index"),
        ([__file__], {}, "names of files"),
        ("-", {}, "standard input"),
        (pd.Series(["a", "b"], index=[3, 3]), {}, "index has 3 twice.*reset_index"),
        (pd.Series(["a", "b"], index=[1, "1"]), {}, 'two documents have the id "1"'),
        (pd.DataFrame({"text": ["a", "b"], "key": [1, None]}), {"id": "key"}, "'key' has a missing value"),
        (pd.DataFrame({"speech": ["a"]}), {"text": "speach"}, 'no column "speach"; give `text` one of "speech"'),
        (["tea"], {"sheet": "One"}, "`sheet` says how to read files"),
        (["tea"], {"split": "chapter"}, "`split`"),
    ],
)
def test_bad_input_is_explained(source, keywords, message):
    with pytest.raises(salient.Error, match=message):
        salient.index(source, **keywords)


def test_files_and_a_saved_index(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("letters").mkdir()
    Path("letters/1850_ann.txt").write_text("tea")
    Path("letters/broken.docx").write_text("no such thing")
    with pytest.warns(salient.Note, match="1 file could not be read"):
        corpus = salient.index("letters", name_pattern="{year}_{who}")
    assert corpus.search("tea", fields="year").year.tolist() == [1850]
    assert not list(tmp_path.glob("*.db"))
    with pytest.raises(salient.Error, match="broken.docx"):
        salient.index([Path("letters/broken.docx")])

    Path("letters/broken.docx").unlink()
    salient.index("letters", save="salient.db").close()
    Path("letters/1860_bo.txt").write_text("rum")
    assert len(salient.index(save="salient.db")) == 2
    corpus = salient.open()
    monkeypatch.chdir("letters")  # a path is relative to where Python is now
    assert corpus.similar(to="1860_bo.txt").other.tolist() == ["letters/1860_bo.txt"]
    with pytest.raises(FileNotFoundError, match="`save`"):
        salient.open()


def test_a_frame_replaces_only_the_documents_that_it_names(tmp_path):
    file = tmp_path / "rows.db"
    salient.index(["tea", "rum"], save=file).close()
    with pytest.raises(salient.UsageError, match="already holds documents"):
        salient.index(["ships"], save=file)
    with pytest.raises(salient.UsageError, match="surrogate"):
        salient.index(
            [{"key": i, "text": "x" if i < 99 else b"\xed\xa0\x80".decode(errors="surrogatepass")} for i in range(100)],
            id="key",
            save=file,
        )
    salient.index([{"key": 1, "text": "gin"}, {"key": 5, "text": "ships"}], id="key", save=file).close()
    assert salient.open(file).show()[["doc", "text"]].values.tolist() == [["0", "tea"], ["1", "gin"], ["5", "ships"]]


def test_marks_beside_an_index(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    corpus = salient.index({"a": "Tea is dear.", "b": "Rum is cheap."}, save="rows.db")
    assert corpus.marks().empty
    Path("rows.marks.csv").write_text("doc,tag,note\nb,drink,=odd\n")
    monkeypatch.chdir(tmp_path.parent)
    assert corpus.marks()[["doc", "tag", "note"]].values.tolist() == [["b", "drink", "=odd"]]
    assert corpus.show(where="tag=drink").doc.tolist() == ["b"]
