"""Races from Python: salient's package beside bm25s, tantivy and scikit-learn.

from_python.py ENGINE batch TEXTS LANG QUERIES...   for each file of queries, print the seconds and the hits of a query
from_python.py salient single TEXTS LANG QUERIES... the same for one call at a time, with snippets and a DataFrame
from_python.py ENGINE matrix TEXTS                  print the seconds from a list of strings to a TF-IDF matrix
from_python.py ENGINE version

salient's matrix has two lines: for texts that are indexed under the preset, and for those that are indexed under the
defaults first. TEXTS is a file of JSON Lines. Imports are not timed, nor is indexing for a search.
"""

import importlib.metadata
import json
import os
import sys
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import bm25s
import scipy.sparse  # noqa: F401  # salient would import it while it is timed
import Stemmer
import tantivy
from sklearn.feature_extraction.text import TfidfVectorizer

import salient

TOP = 10
CORES = os.cpu_count() or 1

Search = Callable[[list[str]], int]  # runs queries, and returns the number of hits


def salient_ways(texts: list[str], lang: str) -> list[Search]:
    corpus = salient.index(texts, lang=lang)
    return [lambda queries: len(corpus.search(queries, limit=TOP, brief=True))]


def salient_single(texts: list[str], lang: str) -> list[Search]:
    corpus = salient.index(texts, lang=lang)
    return [lambda queries: sum(len(corpus.search(query)) for query in queries)]


def bm25s_ways(texts: list[str], lang: str) -> list[Search]:
    tokenize = partial(bm25s.tokenize, stopwords=None, stemmer=Stemmer.Stemmer(lang), show_progress=False)
    retriever = bm25s.BM25(backend="numba")
    retriever.index(tokenize(texts), show_progress=False)

    def search(threads: int, queries: list[str]) -> int:
        _, scores = retriever.retrieve(tokenize(queries), k=TOP, n_threads=threads, show_progress=False)
        return int((scores > 0).sum())

    return [partial(search, 1), partial(search, CORES)]


def tantivy_ways(texts: list[str], lang: str) -> list[Search]:
    language = {"en": "english", "de": "german", "es": "spanish", "fr": "french", "ru": "russian"}[lang]
    analyzer = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple())
    analyzer = analyzer.filter(tantivy.Filter.lowercase()).filter(tantivy.Filter.stemmer(language))
    index = tantivy.Index(tantivy.SchemaBuilder().add_text_field("text", stored=True, tokenizer_name="stems").build())
    index.register_tokenizer("stems", analyzer.build())
    writer = index.writer(heap_size=2_000_000_000, num_threads=1)  # for one segment
    for text in texts:
        writer.add_document(tantivy.Document(text=text))
    writer.commit()
    writer.wait_merging_threads()
    index.reload()
    searcher = index.searcher()

    def search(queries: list[str]) -> int:
        return sum(len(searcher.search(index.parse_query(q, ["text"]), TOP, count=False).hits) for q in queries)

    def search_on_all_cores(queries: list[str]) -> int:
        with ThreadPoolExecutor(CORES) as pool:
            return sum(pool.map(search, [queries[i::CORES] for i in range(CORES)]))

    return [search, search_on_all_cores]


def salient_matrix(preset: str | None, texts: list[str]) -> int:
    with salient.index(texts, like=preset) as corpus:
        return corpus.matrix(like="sklearn").weights.nnz


def sklearn_matrix(texts: list[str]) -> int:
    vectorizer = TfidfVectorizer()
    weights = vectorizer.fit_transform(texts)
    vectorizer.get_feature_names_out()
    return weights.nnz


def best(job: Callable[[list[str]], int], given: list[str], budget: float) -> tuple[float, int]:
    """Returns the least time of two to seven passes, and the job's result. A JIT may be compiling in the first."""
    times: list[float] = []
    while len(times) < 2 or len(times) < 7 and sum(times[1:]) < budget:
        start = time.perf_counter()
        result = job(given)
        times.append(time.perf_counter() - start)
    return min(times), result


def main(engine: str, job: str, path: str = "", lang: str = "", *query_files: str) -> None:
    if job == "version":
        print(engine, importlib.metadata.version(engine))
        return
    warnings.simplefilter("ignore", salient.Note)
    with open(path, encoding="utf-8") as lines:
        texts = [json.loads(line)["text"] for line in lines]
    if job == "matrix" and engine == "sklearn":
        print(*best(sklearn_matrix, texts, budget=0))
        return
    if job == "matrix":
        for preset in "sklearn", None:
            print(*best(partial(salient_matrix, preset), texts, budget=2))
        return
    prepare = {"salient": salient_ways, "bm25s": bm25s_ways, "tantivy": tantivy_ways}[engine]
    ways = salient_single(texts, lang) if job == "single" else prepare(texts, lang)
    for file in query_files:
        queries = Path(file).read_text(encoding="utf-8").splitlines()
        seconds, hits = min(best(way, queries, budget=0.5) for way in ways)
        print(seconds / len(queries), hits / len(queries))


if __name__ == "__main__":
    main(*sys.argv[1:])
