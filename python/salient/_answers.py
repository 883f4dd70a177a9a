"""The program's replies, as Python's objects."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from salient._child import Message, Part
from salient._frames import TEXT_END, Ids
from salient._values import text_of

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix


class Chart:
    """A chart in SVG, which shows itself in a notebook."""

    def __init__(self, svg: str, notes: list[str]) -> None:
        self.svg = svg
        self.notes = notes

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the chart to a file, whose name must end in .svg."""
        if Path(path).suffix.lower() != ".svg":
            raise ValueError(f"a chart is SVG, which {path} does not say; end the name with .svg")
        Path(path).write_text(self.svg, encoding="utf-8")

    def _repr_svg_(self) -> str:
        return self.svg

    def __repr__(self) -> str:
        return "<salient.Chart: it shows itself in a notebook, and save('chart.svg') writes it>"


class Matrix(NamedTuple):
    """A document-term matrix, with the labels of its rows and its columns."""

    weights: "csr_matrix[np.float64]"
    docs: Any
    """An Index of ids or, if fields were asked for, a DataFrame of those with that index."""
    terms: "pd.Index[str]"


class Decoder:
    """Turns replies into answers. `ids` and `dtypes` are those of the frame that was indexed, if one was."""

    def __init__(self, ids: Ids | None, dtypes: Mapping[str, Any]) -> None:
        self._ids = ids
        self._dtypes = dtypes

    def answer(self, reply: Message) -> pd.DataFrame | Matrix | Chart | str:
        head, parts = reply
        match head["is"]:
            case "text":
                return str(head["text"])
            case "chart":
                return Chart(parts[0].tobytes().decode(), head.get("notes", []))
            case "matrix":
                return self._matrix(head["columns"], parts)
        frame = pd.DataFrame(self._columns(head["columns"], parts), copy=False)
        frame.attrs = {"caption": head.get("caption", ""), "notes": head.get("notes", []), "cut": head.get("cut", "")}
        return frame

    def _matrix(self, columns: list[dict[str, Any]], parts: list[Part]) -> Matrix:
        from scipy.sparse import csr_matrix  # only now, since it is slow to import

        starts, indices, values, *labels = parts
        terms = pd.Index(self._column(columns[0], labels[0], labels[1]), name="term")
        fields = self._columns(columns[1:], labels[2:])
        docs = pd.Index(fields.pop("doc"), name="doc", tupleize_cols=False)
        weights: Any = csr_matrix((len(docs), len(terms)))  # given the arrays, it would copy them
        weights.data = values.view("<f8")
        index_type = np.int32 if weights.data.size < 2**31 else np.int64
        weights.indices = indices.view("<i4").astype(index_type, copy=False)
        weights.indptr = starts.view("<i8").astype(index_type)
        return Matrix(weights, pd.DataFrame(fields).set_index(docs) if fields else docs, terms)

    def _columns(self, columns: list[dict[str, Any]], parts: list[Part]) -> dict[str, Any]:
        return {c["name"]: self._column(c, parts[2 * i], parts[2 * i + 1]) for i, c in enumerate(columns)}

    def _column(self, column: dict[str, Any], values: Part, extra: Part) -> Any:
        """Return the array that a table.Series holds."""
        array: Any = values.view("<f8" if column["type"] == "float" else "<i8")
        if column["type"] == "text":
            array = self._texts(column, array, extra)
        elif extra.size:
            array = pd.arrays.IntegerArray(array, extra.view(bool))
        if column.get("field") in self._dtypes:
            return as_before(pd.Series(array), self._dtypes[column["field"]]).array
        return array

    def _texts(self, column: dict[str, Any], codes: Any, texts: Part) -> Any:
        distinct = texts.tobytes().split(TEXT_END)[:-1]
        names_documents = column["kind"] == "id" and column["name"] not in ("query", "value")
        labels = self._ids.restore(distinct) if self._ids and names_documents else None
        if labels is None:
            labels = pd.Index(list(map(bytes.decode, distinct)), dtype=str)
        elif labels.dtype.kind in "iu" and (codes < 0).any():
            labels = labels.astype("Int64")  # a float would lose the digits of a long id
        if np.array_equal(codes, np.arange(len(labels))):  # each row has its own
            return labels.array
        return labels.array.take(codes, allow_fill=True)


def as_before(field: "pd.Series[Any]", dtype: Any) -> "pd.Series[Any]":
    """Give a field, which the index keeps as text, the type of the column that it came from."""
    if isinstance(dtype, pd.CategoricalDtype):
        codes = {text_of(category).strip(): i for i, category in enumerate(dtype.categories)}
        return pd.Series(pd.Categorical.from_codes([codes.get(text_of(value), -1) for value in field], dtype=dtype))
    if dtype.kind == "O":
        return field if field.dtype.kind == "O" else field.astype(object).map(text_of, na_action="ignore")
    if dtype.kind == "M":
        zone = getattr(dtype, "tz", None)
        times = pd.to_datetime(field, format="ISO8601", utc=zone is not None)
        return times.dt.tz_convert(zone) if zone else times
    if dtype.kind == "b":
        field = field.map({"true": True, "false": False})
    if dtype.kind in "biu" and field.hasnans:  # as in a group whose members differ
        return field.astype("boolean" if dtype.kind == "b" else "Int64")
    restored: pd.Series[Any] = field.astype(dtype) if dtype.kind in "biuf" else field
    return restored
