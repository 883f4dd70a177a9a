"""scikit-learn's side of the benchmark.

scikit.py terms|pairs|neighbours FOLDER STOP   print the job's seconds; STOP is "english" or a file
scikit.py weights FOLDER OPTIONS               print every weight; OPTIONS are TfidfVectorizer's, as JSON
scikit.py cosines FOLDER OPTIONS               print every cosine between two documents
scikit.py version
"""

import json
import sys
import time
from itertools import pairwise
from pathlib import Path

import numpy as np
import sklearn
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_similarity

TOP = 10


def top_terms(files, **options):
    vectorizer = TfidfVectorizer(input="filename", **options)
    matrix = vectorizer.fit_transform(files)
    names = vectorizer.get_feature_names_out()
    return [
        names[matrix.indices[start + np.argsort(-matrix.data[start:end])[:TOP]]]
        for start, end in pairwise(matrix.indptr)
    ]


def neighbours(matrix):
    transposed = matrix.T.tocsr()
    k = min(TOP, matrix.shape[0] - 1)
    found = []
    for start in range(0, matrix.shape[0], 500):
        scores = (matrix[start : start + 500] @ transposed).toarray()
        np.fill_diagonal(scores[:, start:], -1)
        found.append(np.argpartition(scores, -k)[:, -k:])
    return found


def print_seconds(job, *args, **options):
    start = time.perf_counter()
    job(*args, **options)
    print(time.perf_counter() - start)


def print_cells(job, files, options):
    if "ngram_range" in options:
        options["ngram_range"] = tuple(options["ngram_range"])
    vectorizer = TfidfVectorizer(input="filename", **options)
    matrix = vectorizer.fit_transform(files)
    if job == "weights":
        cells, columns = matrix.tocoo(), vectorizer.get_feature_names_out()
    else:
        cells, columns = cosine_similarity(matrix, dense_output=False).tocoo(), [f.name for f in files]
    for row, column, value in zip(cells.row, cells.col, cells.data, strict=True):
        if job == "weights" or row != column:
            print(files[row].name, columns[column], value, sep="\t")


def main(job, folder=None, setting=None):
    if job == "version":
        print("scikit-learn", sklearn.__version__)
        return
    files = sorted(Path(folder).rglob("*.txt"))
    if job in ("weights", "cosines"):
        print_cells(job, files, json.loads(setting))
        return
    stop = setting if setting == "english" else Path(setting).read_text(encoding="utf-8").split()
    if job == "neighbours":
        # salient starts from its index, so making the matrix is not timed.
        vectorizer = TfidfVectorizer(input="filename", stop_words=stop, sublinear_tf=True)
        print_seconds(neighbours, vectorizer.fit_transform(files))
    else:
        print_seconds(top_terms, files, stop_words=stop, ngram_range=(2, 2) if job == "pairs" else (1, 1))


main(*sys.argv[1:])
