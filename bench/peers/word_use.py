"""Answers the questions about how a word is used, straight from their definitions.

Usage: word_use.py JOB FOLDER FIELDS.csv

It prints a JSON object for each row, under the names that salient gives its columns.
Words are as under --like textbook. word_use.go has the command that each job answers.
"""

import csv
import json
import math
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

Row = dict[str, str | float]
Text = list[str]


def tally(texts: list[Text]) -> Iterator[Row]:
    counts: Counter[str] = Counter()
    docs: Counter[str] = Counter()
    for words in texts:
        found = [" ".join(words[i - 1 : i + 2]) for i in range(1, len(words)) if words[i : i + 2] == ["of", "the"]]
        counts.update(found)
        docs.update(set(found))
    for match, count in counts.items():
        yield {"match": match, "count": count, "docs": docs[match]}


def company(texts: list[Text], word: str, left: int, right: int) -> Counter[str]:
    near: Counter[str] = Counter()
    for words in texts:
        for i, found in enumerate(words):
            if found == word:
                near.update(words[max(0, i - left) : i] + words[i + 1 : i + 1 + right])
    return near


def window(texts: list[Text]) -> Iterator[Row]:
    counts = Counter(word for words in texts for word in words)
    for term, together in company(texts, "we", 1, 3).items():
        expected = counts["we"] * counts[term] * (1 + 3) / counts.total()
        log_dice = 14 + math.log2(2 * together / (counts["we"] + counts[term]))
        yield {"term": term, "together": together, "log_dice": log_dice, "mi": math.log2(together / expected)}


def keyness(a: int, b: int, m: int, n: int) -> Row:
    share = (a + b) / (m + n)
    cells = [(a, m * share), (b, n * share), (m - a, m * (1 - share)), (n - b, n * (1 - share))]
    g2 = 2 * sum(seen * math.log(seen / expected) for seen, expected in cells if seen)
    return {"g2": math.copysign(g2, a / m - b / n), "log_ratio": math.log2(((a or 0.5) / m) / ((b or 0.5) / n))}


def versus(texts: list[Text]) -> Iterator[Row]:
    ours, theirs = company(texts, "we", 0, 3), company(texts, "they", 0, 3)
    m, n = ours.total(), theirs.total()
    for term in ours | theirs:
        counts: Row = {"term": term, "together": ours[term], "other_together": theirs[term]}
        yield counts | keyness(ours[term], theirs[term], m, n)


def dispersions(texts: list[Text]) -> dict[str, float]:
    bags = [Counter(words) for words in texts]
    totals = Counter(word for words in texts for word in words)
    size = totals.total()
    shares = [len(words) / size for words in texts]
    return {
        term: sum(abs(bag[term] / total - share) for bag, share in zip(bags, shares, strict=True)) / 2
        for term, total in totals.items()
    }


def compare(target: list[Text], others: list[Text]) -> Iterator[Row]:
    ours, theirs = (Counter(word for words in side for word in words) for side in (target, others))
    m, n = ours.total(), theirs.total()
    spreads = {"dp": dispersions(target), "other_dp": dispersions(others)}
    for term in ours | theirs:
        row: Row = {"term": term, "count": ours[term], "other_count": theirs[term]}
        row |= {column: dp[term] for column, dp in spreads.items() if term in dp}
        yield row | keyness(ours[term], theirs[term], m, n)


def trend(texts: list[Text], fields: list[dict[str, str]]) -> Iterator[Row]:
    cells: defaultdict[tuple[int, str], Text] = defaultdict(list)
    for words, row in zip(texts, fields, strict=True):
        cells[int(row["year"]) // 10 * 10, row["side"]] += words
    rates = {cell: 1e6 * words.count("war") / len(words) for cell, words in cells.items()}
    for (decade, side), words in cells.items():
        around = [rates[cell] for step in (-10, 0, 10) if (cell := (decade + step, side)) in rates]
        counts: Row = {"value": str(decade), "line": side, "count": words.count("war"), "words": len(words)}
        yield counts | {"per_million": rates[decade, side], "smoothed": sum(around) / len(around)}


def main(job: str, folder: str, table: str) -> None:
    with Path(table).open(encoding="utf-8", newline="") as file:
        fields = list(csv.DictReader(file))
    texts = [re.findall(r"\w+", Path(folder, row["doc"]).read_text("utf-8").lower()) for row in fields]

    def side(name: str) -> list[Text]:
        return [words for words, row in zip(texts, fields, strict=True) if row["side"] == name]

    jobs: dict[str, Callable[[], Iterator[Row]]] = {
        "tally": lambda: tally(texts),
        "window": lambda: window(texts),
        "versus": lambda: versus(texts),
        "dp": lambda: ({"term": term, "dp": dp} for term, dp in dispersions(texts).items()),
        "compare": lambda: compare(side("a"), side("b")),
        "trend": lambda: trend(texts, fields),
    }
    for row in jobs[job]():
        print(json.dumps(row))


if __name__ == "__main__":
    main(*sys.argv[1:])
