"""Methods, their keywords and their answers."""

import inspect
import io
import json
import random
import re
import subprocess
import sysconfig
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer

import salient

COMMAND = Path(sysconfig.get_path("scripts"), "salient")
QUESTIONS = json.loads(subprocess.check_output([COMMAND, "pipe", "--describe"]))[1:]
NEEDED = {"compare": {"target": "year<1900"}, "trend": {"by": "year"}}


@pytest.fixture(scope="module")
def index_file(tmp_path_factory):
    file = tmp_path_factory.mktemp("index") / "lives.db"
    subprocess.run([COMMAND, "index", "--sample", "-i", file], check=True)
    return file


@pytest.mark.parametrize("question", QUESTIONS, ids=lambda question: question["name"])
def test_every_question_answers_as_its_command_does(question, index_file, tmp_path):
    name, keywords = question["name"], NEEDED.get(question["name"], {})
    argument = ["war"] if question["argument"] else []
    flags = [f"--{flag}={value}" for flag, value in keywords.items()]
    if name == "search":
        flags.append("--limit=10")
    saved = tmp_path / "answer.jsonl"
    subprocess.run([COMMAND, name, *argument, *flags, "-i", index_file, "-o", saved], check=True)
    expected = [json.loads(line) for line in io.StringIO(saved.read_text(encoding="utf-8"))]

    method = getattr(salient.open(index_file), name)
    answer = method(*argument, **keywords, **({"long": True} if question["sparse"] else {}))
    assert len(answer) == len(expected)
    for row, wanted in zip(answer.to_dict("records"), expected, strict=True):
        assert {k: "" if pd.isna(v) else str(v).removesuffix(".0") for k, v in row.items()} == {
            k: "" if v is None else str(v) for k, v in wanted.items()
        }

    assert " with salient " in method(*argument, **keywords, method=True)
    parameters = inspect.signature(method).parameters
    if "chart" in parameters:
        assert "<svg" in method(*argument, **keywords, chart=True)._repr_svg_()
    for keyword in question["keywords"]:
        assert keyword["name"] in parameters
        assert f"  {keyword['name']} " in method.__doc__
    assert not re.search(r"\s--[a-z]", method.__doc__)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({}, {}),
        ({"norm": None, "max_df": 0.65, "min_df": 2}, {"norm": None, "max_df": 0.65, "min_df": 2}),
        ({"max_df": 1.0}, {"max_df": 1.0}),
        ({"max_df": 1}, {"max_df": 1}),
        ({"ngram": "1-2", "tf": "log"}, {"ngram_range": (1, 2), "sublinear_tf": True}),
        ({"stop": ENGLISH_STOP_WORDS}, {"stop_words": "english"}),
    ],
)
def test_matrix_equals_scikit_learns(lives, ours, theirs):
    draw = random.Random(1)
    pieces = [
        "Café",
        "naïve",
        "don't",
        "a_b",
        "x",
        "3.14",
        "ÆON",
        "Straße",
        "東京",
        "l’eau",
        "a@b.org",
        "\n\n",
        " ",
        "-",
    ]
    texts = [*lives.show().text, "", *("".join(draw.choices(pieces + [" "] * 6, k=40)) for _ in range(20))]
    vectorizer = TfidfVectorizer(**theirs)
    expected = vectorizer.fit_transform(texts)
    weights, docs, terms = salient.index(texts).matrix(like="sklearn", **ours)
    assert terms.tolist() == vectorizer.get_feature_names_out().tolist()
    assert docs.tolist() == list(range(len(texts)))
    assert abs(weights - expected).max() < 1e-12


def test_the_shapes_of_a_matrix_agree(corpus):
    weights, docs, terms = corpus.matrix()
    wide = corpus.matrix(wide=True).set_index("doc")
    assert (wide.columns.tolist(), wide.index.tolist()) == (terms.tolist(), docs.tolist())
    assert np.array_equal(wide, weights.toarray())
    assert corpus.matrix(min_df=99).weights.shape == (4, 0)


def test_columns_have_types_even_with_no_rows(corpus):
    hits = corpus.search("tariff", fields=["year", "line"])
    assert [hits[name].dtype.kind for name in hits] == list("iifOOii")
    with pytest.warns(salient.Note, match="no document matches") as caught:
        none = corpus.search("zebra", fields=["year", "line"])
    assert none.dtypes.tolist() == hits.dtypes.tolist()
    assert caught[-1].filename == __file__
    assert "no document matches" in none.attrs["notes"]


def test_one_list_is_whole_but_for_a_search(lives):
    assert len(lives.vocab()) > 500
    hits = lives.search("born died work")
    assert len(hits) == 10
    assert hits.attrs["cut"].endswith("`limit=0` shows all.")
    assert len(lives.search("born died work", n=0)) > 10


def test_a_batch_equals_its_searches(corpus):
    queries = ["tariff\ttea", "", "ships\nrum", "zebra", '"free trade"']
    batch = corpus.search(queries)
    for i, query in enumerate(queries):
        rows = batch[batch["query"] == i].drop(columns="query")
        assert rows.values.tolist() == corpus.search(query).values.tolist()
    pd.testing.assert_frame_equal(corpus.search(queries=queries, brief=True), batch[["query", "rank", "doc", "score"]])
    for named in {"x": "rum", 7: "navy"}, pd.Series(["rum", "navy"], index=["x", 7]):
        assert corpus.search(named, count=True).values.tolist() == [["x", 2], [7, 1]]
    assert corpus.search([]).empty


def test_a_brief_search_says_as_much_of_itself(lives):
    for query in "born died work", ["born died work"] * 1200:
        full, brief = lives.search(query), lives.search(query, brief=True)
        assert brief.attrs == full.attrs
        assert brief.equals(full.drop(columns=["title", "snippet"]))
        assert lives.search(query, brief=True, method=True) == lives.search(query, method=True)
    assert brief["query"].tolist() == np.repeat(range(1200), 10).tolist()


def test_lists_as_keywords(corpus):
    assert set(corpus.trend(["tea", "rum"], by="year")["query"]) == {"tea", "rum"}
    assert corpus.show(where=["party=r", "year>1900"]).doc.tolist() == [2]
    assert corpus.show(doc=np.array([3, 1])).doc.tolist() == [1, 3]
    assert "free trade" in corpus.vocab(phrases=["free trade"]).term.tolist()
    assert corpus.similar(to=["Ships in the harbour"]).other.tolist() == [3]
    assert "the" in corpus.vocab(stop=[]).term.tolist()
    assert set(corpus.terms(group_by="year").doc) == {"1890", "1910", "1930", "1950"}


def test_charts(corpus, tmp_path):
    cloud = corpus.terms(doc=0, chart="cloud")
    assert cloud.svg != corpus.terms(doc=0, chart=True).svg
    assert isinstance(corpus.terms(chart=False), pd.DataFrame)
    cloud.save(tmp_path / "cloud.svg")
    assert (tmp_path / "cloud.svg").read_text(encoding="utf-8") == cloud.svg
    with pytest.raises(ValueError, match=r"\.svg"):
        cloud.save(tmp_path / "cloud.png")


@pytest.mark.parametrize(
    ("question", "keywords", "error", "message"),
    [
        ("terms", {"top_groups": 2}, ValueError, "add `group_by=FIELD`"),
        ("terms", {"max_features": 2}, TypeError, "did you mean `max_terms`"),
        ("terms", {"limit": -1}, ValueError, '`limit` cannot be "-1"'),
        ("terms", {"explain": "maybe"}, ValueError, "True or False"),
        ("terms", {"ngram": (1, 2)}, ValueError, r"`ngram` takes one value.*N-M"),
        ("terms", {"doc": []}, ValueError, "`doc` is an empty list"),
        ("terms", {"where": "colour=red"}, ValueError, "colour"),
        ("terms", {"split": "line"}, ValueError, r"give it to salient.index\(\)"),
        ("terms", {"stop": "missing.txt"}, FileNotFoundError, "`stop`"),
        ("terms", {"meta": pd.DataFrame()}, TypeError, "`meta` cannot be a DataFrame"),
        ("kwic", {"query": "tea", "min_df": 2}, ValueError, "`min_df` has no effect"),
        ("kwic", {"query": ["tea", "rum"]}, ValueError, "needs one query"),
        ("search", {}, ValueError, "needs one query"),
        ("search", {"query": "\udc80"}, ValueError, "half a character"),
        ("search", {"query": "tea", "chart": True}, TypeError, 'no keyword "chart"'),
    ],
)
def test_errors_speak_of_keywords(corpus, question, keywords, error, message):
    with pytest.raises(error, match=message) as raised:
        getattr(corpus, question)(**keywords)
    assert "--" not in str(raised.value)
    assert len(corpus.search("tea")) == 2
