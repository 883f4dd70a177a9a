"""Search a collection of texts, and find out what is in it.

>>> corpus = salient.index(frame, text="speech")  # or a folder, or a list of strings
>>> corpus.search("free trade", where="year>=1900")
>>> corpus.terms(group_by="party", ngram="1-2")
>>> weights, docs, terms = corpus.matrix(like="sklearn")
>>> corpus.trend("tariff", by="year", chart=True)

The work is done by the salient program, which the package carries. `help(salient.Corpus)` lists the questions.
"""

from os import PathLike

from salient._answers import Chart, Matrix
from salient._errors import Error, MissingFileError, Note, UsageError
from salient._methods import Corpus, index

# open is left out, so that `from salient import *` does not hide Python's own.
__all__ = ["Chart", "Corpus", "Error", "Matrix", "MissingFileError", "Note", "UsageError", "index"]


def open(path: str | PathLike[str] = "salient.db") -> Corpus:
    """Open an index that the command line or `salient.index(..., save=path)` has made."""
    return Corpus._open(path)
