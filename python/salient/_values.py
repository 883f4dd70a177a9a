"""Python's values as the text that the program takes."""

import datetime
import os
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, Protocol, TypeAlias

import numpy as np
import pandas as pd

Value: TypeAlias = str | int | float | datetime.date | np.generic


class Convertible(Protocol):
    """A table of another library, such as Polars or Arrow."""

    def to_pandas(self) -> Any: ...


Source: TypeAlias = str | os.PathLike[str] | pd.DataFrame | Convertible | Mapping[Any, Any] | Iterable[Any]


class Unset:
    """The default of every keyword. None is not, since norm=None means that there is no norm."""

    def __repr__(self) -> str:
        return "..."


UNSET: Any = Unset()


def text_of(value: object) -> str:
    """Return a cell or a label as text, which is empty if the value is missing."""
    if isinstance(value, str):
        return value
    if isinstance(value, bytes):
        return value.decode()
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, int | np.integer):
        return str(value)
    if isinstance(value, list | tuple | np.ndarray):
        return "; ".join(map(text_of, value))
    if pd.isna(value):
        return ""
    if isinstance(value, float | np.floating):  # a column of years has floats if one is missing
        return np.format_float_positional(value, trim="-")
    if isinstance(value, datetime.datetime | np.datetime64):
        return pd.Timestamp(value).isoformat().removesuffix("T00:00:00")
    return str(value)


def arguments(given: Mapping[str, Any]) -> dict[str, Any]:
    """Return a request's values and lists, from a method's locals()."""
    values: dict[str, str | None] = {}
    lists: dict[str, list[str]] = {}
    for name, value in [*given.items(), *given["others"].items()]:
        if value is UNSET or name in ("self", "others", "source"):
            continue
        if value is None:
            values[name] = None
        elif isinstance(value, pd.DataFrame):
            raise TypeError(f"`{name}` cannot be a DataFrame; give one of its columns, or the name of a file")
        elif isinstance(value, Mapping):
            raise TypeError(f"`{name}` cannot be a dict; give a list, or the name of a file")
        elif isinstance(value, Iterable) and not isinstance(value, str | bytes):
            lists[name] = [item if type(item) is str else text_of(item) for item in value]
        elif name.endswith("_df") and isinstance(value, float | np.floating) and value == 1:
            values[name] = "1.0"  # which is every document, while 1 is one
        elif isinstance(value, os.PathLike) or name == "save":
            values[name] = os.path.expanduser(os.fspath(value))
        else:
            values[name] = text_of(value)
    return {"values": values, "lists": lists}


def labels_of(collection: object) -> "pd.Index[Any] | None":
    """Return the labels of a dict or a Series."""
    if isinstance(collection, Mapping):
        keys: list[Hashable] = list(collection)
        return pd.Index(keys, tupleize_cols=False)
    return collection.index.to_flat_index() if isinstance(collection, pd.Series) else None
