"""Writes the package's methods, with their docstrings and stubs, from what `salient pipe --describe` prints.

It runs whenever a wheel is built, and its output is never committed, so a new question or flag appears by itself.
"""

import keyword
import textwrap
from typing import Any

Description = dict[str, Any]  # a Method or a Keyword of cmd/salient/internal/pipe/describe.go

HEAD = '''"""The program's questions, as methods. python/generate.py wrote this file."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any, Literal, overload

from pandas import DataFrame, Series

from salient._answers import Chart, Matrix
from salient._session import Session
from salient._values import UNSET, Source, Value
'''

CORPUS_HELP = """Documents to ask questions of. `salient.index` and `salient.open` each return one.

Each question is a method, whose keywords are its command's flags."""

INDEX_HELP = """Index some texts, and return them as a Corpus.

`source` is any of these:

  a str or Path          a folder, or a file in any format that salient reads
  a list of Paths        several of those
  a DataFrame            a document for each row, with its other columns as fields
  a list of str          a document for each
  a Series or a dict     a document for each value, with its label as the id

A row's id is its label in the frame's index, unless `id` names a column. The
keywords for words and weights become the defaults of every question."""

TYPES = {
    "switch": "bool",
    "int": "int | None",
    "value": "Value | None",
    "file": "str | PathLike[str] | None",
    "lines": "str | PathLike[str] | Iterable[str] | None",
}
MANY_ARGUMENTS = "str | Iterable[str] | Mapping[Any, str] | Series[str] | None"


def generate(methods: list[Description]) -> dict[str, str]:
    """Returns the text of each file, by its name. The first method is index, and the others are questions."""
    index, *questions = methods
    index = index | {"help": INDEX_HELP, "argument": "source"}
    code = [HEAD, "class Corpus(Session):\n" + indent(docstring(CORPUS_HELP))]
    stubs = code.copy()
    for question in questions:
        code.append(indent(definition(question, "self", "self._ask")))
        stubs.append(indent(overloads(question)))
    code.append(definition(index, None, "Corpus._index"))
    stubs.append(stub(index, None, {}, "Corpus"))
    return {"_methods.py": "\n".join(code), "_methods.pyi": "\n".join(stubs)}


def definition(method: Description, receiver: str | None, call: str) -> str:
    """Returns a function that passes on its keywords. The program has hints for any that it lacks."""
    declared = [*parameters(method, receiver, {}, "UNSET"), "**others: Any"]
    returns = "Corpus" if receiver is None else " | ".join(dict.fromkeys(result for _, result in variants(method)))
    arguments = f"{method['name']!r}, {method['argument']!r}, locals()" if receiver else "locals()"
    return function(method, declared, returns) + f"    return {call}({arguments})\n"


def overloads(question: Description) -> str:
    """Returns a stub for each kind of answer."""
    return "\n".join("@overload\n" + stub(question, "self", fixed, result) for fixed, result in variants(question))


def stub(method: Description, receiver: str | None, fixed: dict[str, str], returns: str) -> str:
    return function(method, parameters(method, receiver, fixed, "..."), returns)


def variants(question: Description) -> list[tuple[dict[str, str], str]]:
    """Returns each type of answer, after the declarations of the keywords that bring it about."""
    charts = [k for k in question["keywords"] if k["type"] == "chart"]
    off = "Literal[False] = ..."
    plain = {"method": off} | {k["name"]: off for k in charts}
    found = [(plain, "DataFrame")]
    if question["sparse"]:
        found = [
            (plain | {"wide": off, "long": off}, "Matrix"),
            (plain | {"wide": "Literal[True]"}, "DataFrame"),
            (plain | {"long": "Literal[True]"}, "DataFrame"),
        ]
    for chart in charts:
        found.append((plain | {chart["name"]: literal([True, *(chart["choices"] or [])])}, "Chart"))
    return [*found, ({"method": "Literal[True]"}, "str"), ({}, "Any")]


def parameters(method: Description, receiver: str | None, fixed: dict[str, str], default: str) -> list[str]:
    declared = [receiver] if receiver else []
    if method["name"] == "index":
        declared.append("source: Source | None = None")
    elif method["instead"]:
        declared.append(f"{method['argument']}: {MANY_ARGUMENTS} = None")
    elif method["argument"]:
        declared.append(f"{method['argument']}: str" + (" | Iterable[str]" if method["many"] else ""))
    declared.append("*")
    for k in method["keywords"]:
        declared.append(f"{name_of(k)}: " + fixed.get(k["name"], f"{type_of(k)} = {default}"))
    return declared


def name_of(k: Description) -> str:
    name: str = k["name"]
    return name + "_" if keyword.iskeyword(name) else name


def type_of(k: Description) -> str:
    if k["type"] == "chart":
        return "bool | " + literal(k["choices"]) if k["choices"] else "bool"
    if k["type"] == "choice":
        return literal(k["choices"]) + " | None"
    return "Value | Iterable[Value] | None" if k["repeatable"] else TYPES[k["type"]]


def literal(values: list[Any]) -> str:
    return f"Literal[{', '.join(map(repr, values))}]"


def function(method: Description, declared: list[str], returns: str) -> str:
    lines = "".join(f"    {parameter},\n" for parameter in declared)
    return f"def {method['name']}(\n{lines}) -> {returns}:\n" + indent(docstring(help_for(method)))


def help_for(method: Description) -> str:
    """Returns the command's help, and then its keywords: its own first, and the others under their headings."""
    groups: dict[str, list[str]] = {"": []}
    for k in method["keywords"]:
        usage = k["usage"] + ("; or a list in place of a file" if k["type"] == "lines" else "")
        entry = textwrap.fill(usage, 80, initial_indent=f"  {name_of(k):<15} ", subsequent_indent=" " * 18)
        groups.setdefault(k["group"], []).append(entry)
    sections = [method["help"]]
    if method["sparse"]:
        sections.append("In Python it is sparse by default: a Matrix of weights, docs and terms.")
    if method["many"]:
        sections.append(f"`{method['argument']}` may also be a list of them.")
    sections += [f"{heading or 'Keywords'}:\n" + "\n".join(entries) for heading, entries in groups.items()]
    return "\n\n".join(sections)


def docstring(text: str) -> str:
    escaped = text.replace("\\", "\\\\").replace('"""', '\\"\\"\\"')
    return f'"""{escaped}\n"""\n'


def indent(text: str) -> str:
    return textwrap.indent(text, "    ")
