"""What is to be indexed: paths, or the rows of a frame."""

import contextlib
import functools
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from salient._errors import UsageError
from salient._values import Source, labels_of, text_of

TEXT_END = b"\xff"  # a byte that UTF-8 never uses
CHUNK_BYTES = 1 << 20


def paths_or_frame(source: Source | None) -> list[bytes] | pd.DataFrame:
    """Return what `salient.index` was given, in one of two forms."""
    if source is None:
        return []
    if isinstance(source, str | os.PathLike):
        return [path_of(source)]
    if callable(to_pandas := getattr(source, "to_pandas", None)):
        source = to_pandas()
    if isinstance(source, pd.DataFrame):
        return source
    if isinstance(source, bytes) or not isinstance(source, Iterable):
        raise TypeError(f"cannot index a {type(source).__name__}; give a path, a DataFrame or a list of texts")
    labels = labels_of(source)
    items: list[Any] = list(source.values() if isinstance(source, Mapping) else source)
    if labels is None and items:
        if all(isinstance(item, os.PathLike) for item in items):
            return [path_of(item) for item in items]
        if all(isinstance(item, str) and os.path.isfile(item) for item in items):
            raise UsageError(
                "these strings are the names of files; to read the files, give each as a pathlib.Path, "
                "and to index the names themselves, give them as a Series"
            )
    if items and all(isinstance(item, Mapping) for item in items):
        return pd.DataFrame(items, index=labels, dtype=object)
    if isinstance(source, Mapping) and any(pd.api.types.is_list_like(item) for item in items):
        raise TypeError("a dict is taken for ids and their texts; if it holds columns, give pd.DataFrame(it)")
    return pd.Series(items, index=labels, dtype=object).to_frame("text")


def path_of(path: str | os.PathLike[str]) -> bytes:
    if path == "-":
        raise UsageError("Python cannot index standard input; read it first, and give a list of texts")
    return os.fsencode(os.path.expanduser(path))


class Frame:
    """A DataFrame on its way to the program, which reads it as it would a table in a file."""

    def __init__(self, frame: pd.DataFrame, id_column: str | None) -> None:
        if frame.empty:
            raise UsageError("there is nothing to index: the frame or list is empty")
        if id_column is not None and id_column in frame.index.names and id_column not in frame.columns:
            frame = frame.reset_index()
        self._frame = frame
        self._labels = frame.index.to_flat_index()
        self.columns = list(map(text_of, frame.columns))
        self.dtypes = dict(zip(self.columns, frame.dtypes, strict=True))
        self.ids: Ids | None = None  # the program refuses an unknown column, and lists the others
        if id_column is None:
            self.ids = Ids(self._labels, "the frame's index", "call reset_index(), or name a column of ids with `id`")
        elif id_column in self.columns:
            column = frame.iloc[:, self.columns.index(id_column)]
            self.ids = Ids(pd.Index(column), f"the column {id_column!r}", "give each row its own, or leave out `id`")

    def describe(self) -> dict[str, Any]:
        return {"columns": self.columns, "rows": len(self._frame)}

    def chunks(self) -> Iterator[list[bytes]]:
        """Yield about a megabyte of rows at a time: each column's cells, and then the rows' labels."""
        columns = [column.array for _, column in self._frame.items()]
        start, rows = 0, 8
        while start < len(self._frame):
            end = start + rows
            chunk = [
                self._encode(cells[start:end].tolist(), name, start)
                for name, cells in zip([*self.columns, "index"], [*columns, self._labels], strict=True)
            ]
            yield chunk
            start = end
            rows = max(1, min(8 * rows, rows * CHUNK_BYTES // sum(map(len, chunk))))

    def _encode(self, cells: list[Any], column: str, start: int) -> bytes:
        with contextlib.suppress(TypeError, UnicodeError):  # most columns hold only sound strings
            return TEXT_END.join([*map(str.encode, cells), b""])
        if set(map(type, cells)) == {int}:  # as most labels are
            return (b"%d" + TEXT_END) * len(cells) % tuple(cells)
        encoded = []
        for cell in cells:
            try:
                encoded.append(text_of(cell).encode())
            except UnicodeError as error:
                row = self._labels[start + len(encoded)]
                raise UsageError(f"the column {column!r}, in the row {row}, {explain(error)}") from None
        return TEXT_END.join([*encoded, b""])


def explain(error: UnicodeError) -> str:
    if isinstance(error, UnicodeEncodeError):
        return (
            f"holds {error.object[error.start]!r}, a lone surrogate, which is no character; read the text again "
            "in its right encoding, or drop such things with text.encode(errors='ignore').decode()"
        )
    return "holds bytes that are not UTF-8; decode them first, as with .str.decode('windows-1252')"


class Ids:
    """The labels that a frame's documents had. The program knows them only as text."""

    def __init__(self, labels: "pd.Index[Any]", where: str, remedy: str) -> None:
        if labels.hasnans:
            raise UsageError(f"{where} has a missing value, so that row has no id; {remedy}")
        if labels.has_duplicates:
            raise UsageError(f"{where} has {labels[labels.duplicated()][0]} twice, so it is no id; {remedy}")
        self._labels = labels.copy()

    @functools.cached_property
    def _position_of(self) -> Callable[[bytes], int]:
        if self._labels.dtype.kind == "i" and self._labels.equals(pd.RangeIndex(len(self._labels))):
            return int
        return {text_of(label).strip().encode(): i for i, label in enumerate(self._labels.tolist())}.__getitem__

    def restore(self, ids: list[bytes]) -> "pd.Index[Any] | None":
        """Return the labels that some ids stand for, or None if any is another, such as that of a row's part."""
        try:
            return self._labels.take(np.fromiter(map(self._position_of, ids), np.intp, len(ids)))
        except (LookupError, ValueError):
            return None
