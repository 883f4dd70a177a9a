"""PISA's side of the benchmark. It stores no positions or text, and so is only in the races of queries.

pisa.py index INDEX SOURCE   index a folder of English texts, or JSON Lines
pisa.py query INDEX          time the tasks on standard input, as internal/driver describes
pisa.py version
"""

import json
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyterrier_pisa
from pyterrier_pisa import PisaIndex, _pisathon

COUNTED = 100
ANY_WORD = ["maxscore", "block_max_wand", "block_max_maxscore"]
EVERY_WORD = ["ranked_and", "block_max_ranked_and"]


def documents(source: Path) -> Iterator[dict[str, str]]:
    if source.is_dir():
        for path in sorted(source.rglob("*.txt")):
            yield {"docno": str(path), "text": path.read_text()}
        return
    with source.open() as lines:
        for record in map(json.loads, lines):
            yield {"docno": record["id"], "text": record["text"]}


def retrieve(context: object, algorithm: str, queries: list[str], k: int) -> tuple[float, int]:
    """Return the seconds and the hits. It calls the engine itself, so that no DataFrame is timed."""
    size = len(queries) * k
    results = {
        "result_qidxs": np.empty(size, np.int32),
        "result_docnos": np.empty(size, object),
        "result_ranks": np.empty(size, np.int32),
        "result_scores": np.empty(size, np.float32),
    }
    batch = list(enumerate(queries))
    start = time.perf_counter()
    hits = _pisathon.retrieve(
        context, algorithm, batch, k=k, threads=1, query_weighted=0, pretokenised=False, **results
    )
    return time.perf_counter() - start, hits


def answer(index: PisaIndex, context: object, task: str) -> None:
    file, sample, _, k, _ = task.split("\t")
    queries = Path(file).read_text().splitlines()[: int(sample)]
    algorithms = EVERY_WORD if queries[0].startswith("+") else ANY_WORD
    fastest = min(algorithms, key=lambda algorithm: retrieve(context, algorithm, queries, int(k))[0])
    seconds = min(retrieve(context, fastest, queries, int(k))[0] for _ in range(3))
    counted = queries[:COUNTED]
    hits = sum(retrieve(context, algorithms[0], [query], len(index))[1] for query in counted)
    print(seconds / len(queries), hits / len(counted))


def main(command: str, path: str = "", source: str = "") -> None:
    if command == "version":
        print("pyterrier-pisa", pyterrier_pisa.__version__)
        return
    index = PisaIndex(path, text_field="text", stops="none", threads=2)
    if command == "index":
        index.index(documents(Path(source)))
    ranker = index.bm25(k1=1.2, b=0.75)  # the first call compresses the index, and stores its bounds
    if command == "query":
        for task in sys.stdin.read().splitlines():
            answer(index, ranker._ctxt, task)


if __name__ == "__main__":
    main(*sys.argv[1:])
