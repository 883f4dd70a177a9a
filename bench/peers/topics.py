"""The peers' side of the race for topics, and the scoring of every side's.

topics.py tomotopy|mallet MATRIX K SEED THREADS OUT   fit a model, write OUT's two tables, print the seconds
topics.py score MATRIX OUT                            print the NPMI and the NMI of OUT's tables
topics.py version

MATRIX is counts from `salient matrix`, with each document's label as its one field. The tables are
OUT.terms.csv and OUT.docs.csv, with the columns topic and term, and doc and topic, as salient writes them.
"""

import csv
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import scipy.io
import tomotopy
from sklearn.metrics import normalized_mutual_info_score

TOP = 10
SWEEPS = 1000

Texts = list[list[str]]  # a word is "w" and its term's column


class Counts:
    def __init__(self, path: str) -> None:
        stem = path.removesuffix(".mtx")
        self.matrix = scipy.io.mmread(path, spmatrix=True).tocsr()
        self.terms = Path(stem + ".terms.txt").read_text().splitlines()
        self.docs = Path(stem + ".docs.txt").read_text().splitlines()
        self.labels = [line.split("\t")[1] for line in Path(stem + ".fields.tsv").read_text().splitlines()[1:]]

    def texts(self) -> dict[str, list[str]]:
        """Returns the words of each document that has any, shuffled so that no term's are all together."""
        random = np.random.default_rng(0)
        return {
            doc: [f"w{term}" for term in random.permutation(np.repeat(row.indices, row.data.astype(int)))]
            for doc, row in zip(self.docs, self.matrix, strict=True)
            if row.nnz
        }


def fit_tomotopy(texts: Texts, k: int, seed: int, threads: int) -> tuple[Texts, list[int]]:
    model = tomotopy.LDAModel(k=k, seed=seed)
    for text in texts:
        model.add_doc(text)
    model.train(SWEEPS, workers=threads)
    tops = [[word for word, _ in model.get_topic_words(topic, TOP)] for topic in range(k)]
    return tops, [int(np.argmax(doc.get_topic_dist())) for doc in model.docs]


def fit_mallet(texts: Texts, k: int, seed: int, threads: int) -> tuple[Texts, list[int]]:
    commands = [
        r"import-file --input texts --output corpus --keep-sequence --token-regex \S+",
        f"train-topics --input corpus --num-topics {k} --num-iterations {SWEEPS} --optimize-interval 10 "
        f"--random-seed {seed} --num-threads {threads} --num-top-words {TOP + 1} "
        "--output-topic-keys keys --output-doc-topics shares",
    ]
    beside_python = str(Path(sys.executable).parent)
    environment = os.environ | {"PATH": beside_python + os.pathsep + os.environ["PATH"]}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "texts").write_text("".join(f"{i}\tx\t{' '.join(text)}\n" for i, text in enumerate(texts)))
        for command in commands:
            subprocess.run(["mallet", *command.split()], cwd=folder, env=environment, check=True, stdout=sys.stderr)
        tops = [line.split("\t")[2].split()[:TOP] for line in (folder / "keys").read_text().splitlines()]
        shares = np.loadtxt(folder / "shares")[:, 2:]
    return tops, shares.argmax(axis=1).tolist()


def write(path: str, header: list[str], rows: Iterable[tuple[object, object]]) -> None:
    with open(path, "w", newline="") as file:
        csv.writer(file).writerows([header, *rows])


def read(path: str) -> list[dict[str, str]]:
    with open(path, newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def fit(peer: str, counts: Counts, k: int, seed: int, threads: int, out: str) -> float:
    texts = counts.texts()
    start = time.perf_counter()
    tops, mains = {"tomotopy": fit_tomotopy, "mallet": fit_mallet}[peer](list(texts.values()), k, seed, threads)
    seconds = time.perf_counter() - start
    terms = ((topic, counts.terms[int(word[1:])]) for topic, top in enumerate(tops) for word in top)
    write(out + ".terms.csv", ["topic", "term"], terms)
    write(out + ".docs.csv", ["doc", "topic"], zip(texts, mains, strict=True))
    return seconds


def npmi(counts: Counts, out: str) -> float:
    """Returns the topics' mean NPMI, by the documents that hold each pair of their first terms."""
    # A label such as dark/darkness may be longer in the matrix, but it starts alike.
    column = {term.split("/")[0]: i for i, term in enumerate(counts.terms)}
    tops = defaultdict(list)
    for row in read(out + ".terms.csv"):
        tops[row["topic"]].append(column[row["term"].split("/")[0]])
    holds = (counts.matrix > 0).astype(float).tocsc()
    means = []
    for top in tops.values():
        chances = (holds[:, top].T @ holds[:, top]).toarray() / holds.shape[0]
        a, b = np.triu_indices(len(top), 1)
        both = chances[a, b]
        with np.errstate(divide="ignore", invalid="ignore"):
            means.append(np.where(both > 0, np.log(both / (chances[a, a] * chances[b, b])) / -np.log(both), -1).mean())
    return float(np.nanmean(means))


def nmi(counts: Counts, out: str) -> float:
    """Returns how well the documents' main topics agree with their labels."""
    label = dict(zip(counts.docs, counts.labels, strict=True))
    rows = [row for row in read(out + ".docs.csv") if row["topic"]]
    return float(normalized_mutual_info_score([label[row["doc"]] for row in rows], [row["topic"] for row in rows]))


def main(job: str, *args: str) -> None:
    if job == "version":
        print("tomotopy", tomotopy.__version__)
    elif job == "score":
        counts = Counts(args[0])
        print(npmi(counts, args[1]), nmi(counts, args[1]))
    else:
        matrix, k, seed, threads, out = args
        print(fit(job, Counts(matrix), int(k), int(seed), int(threads), out))


main(*sys.argv[1:])
