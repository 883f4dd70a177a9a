"""Delta in NumPy, as Burrows (2002) and Evert and others (2017) define it.

delta.py time FOLDER              print the seconds it takes to find each text's nearest, from the files
delta.py cosine|burrows FOLDER    print the distance between each two texts
delta.py version

Words are those of `salient style --like textbook`: runs of letters, digits and _, in lower case.
"""

import re
import sys
import time
from collections import Counter
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

WORDS = 1000
WORD = re.compile(r"\w+")


def z_scores(files: list[Path]) -> NDArray[np.float64]:
    texts = [Counter(WORD.findall(file.read_text(encoding="utf-8").lower())) for file in files]
    totals: Counter[str] = Counter()
    for text in texts:
        totals.update(text)
    words = sorted(totals, key=lambda word: (-totals[word], word))[:WORDS]
    counts = np.array([[text[word] for word in words] for text in texts])
    shares = counts / np.array([[text.total()] for text in texts])
    return np.asarray((shares - shares.mean(axis=0)) / shares.std(axis=0, ddof=1))


def distances(z: NDArray[np.float64], delta: str) -> NDArray[np.float64]:
    if delta == "burrows":
        return np.array([np.abs(z - row).mean(axis=1) for row in z])
    directions = z / np.linalg.norm(z, axis=1, keepdims=True)
    return np.asarray(1 - directions @ directions.T)


def main(job: str, folder: str = "") -> None:
    if job == "version":
        print("NumPy", np.__version__)
        return
    files = sorted(Path(folder).rglob("*.txt"))
    if job == "time":
        start = time.perf_counter()
        np.argsort(distances(z_scores(files), "cosine"), axis=1)
        print(time.perf_counter() - start)
        return
    for (row, column), distance in np.ndenumerate(distances(z_scores(files), job)):
        if row != column:
            print(files[row].name, files[column].name, distance, sep="\t")


main(*sys.argv[1:])
