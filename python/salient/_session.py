"""A corpus, but for its questions, which python/generate.py adds."""

import contextlib
import warnings
from collections.abc import Iterator, Mapping
from os import PathLike
from typing import Any, TypeVar

import pandas as pd

from salient._answers import Decoder
from salient._child import Child, Message
from salient._errors import Note
from salient._frames import Frame, Ids, path_of, paths_or_frame
from salient._values import arguments, labels_of

Self = TypeVar("Self", bound="Session")


class Session:
    """A child process with an index, and what Python remembers of the frame that the index came from."""

    notes: list[str]
    """What there was to tell when the texts were read, such as the files that were skipped."""

    def __init__(self) -> None:
        self._child = Child()
        self._length = 0
        self._ids: Ids | None = None
        self._dtypes: Mapping[str, Any] = {}

    @classmethod
    def _open(cls: type[Self], path: str | PathLike[str]) -> Self:
        with cls._starting() as session:
            session._began(session._child.call({"do": "open"}, [path_of(path)]))
        return session

    @classmethod
    def _index(cls: type[Self], given: Mapping[str, Any]) -> Self:
        request: dict[str, Any] = {"do": "index"} | arguments(given)
        with cls._starting() as session:  # the program starts while the source is looked at
            source = paths_or_frame(given["source"])
            if isinstance(source, list):
                reply = session._child.call(request, source)
            else:
                frame = Frame(source, request["values"].get("id"))
                reply = session._child.call(request | {"frame": frame.describe()}, rows=frame.chunks())
                if not request["values"].get("save") or reply.head.get("total") == len(source):  # it holds no others
                    session._ids, session._dtypes = frame.ids, frame.dtypes
            session._began(reply)
        return session

    @classmethod
    @contextlib.contextmanager
    def _starting(cls: type[Self]) -> Iterator[Self]:
        """Yield a new session, and close it if it fails to begin. A notebook keeps a traceback alive for long."""
        session = cls()
        try:
            yield session
        except BaseException:
            session.close()
            raise

    def _began(self, reply: Message) -> None:
        self._length = reply.head.get("total", 0)
        self.notes = reply.head.get("notes", [])
        for note in self.notes:
            warnings.warn(note, Note, stacklevel=4)

    def _ask(self, question: str, argument: str, given: Mapping[str, Any]) -> Any:
        """Answer a question. `argument` names its first parameter, and `given` has the method's locals()."""
        labels = labels_of(given.get(argument))
        if isinstance(given.get(argument), Mapping):
            given = {**given, argument: given[argument].values()}
        reply = self._child.call({"do": question} | arguments(given))
        answer = Decoder(None if reply.head.get("grouped") else self._ids, self._dtypes).answer(reply)
        if labels is not None and isinstance(answer, pd.DataFrame) and answer[argument].dtype.kind == "i":
            answer[argument] = labels.take(answer[argument].to_numpy())  # in place of their positions
        for note in reply.head.get("notes", []):
            warnings.warn(note, Note, stacklevel=3)
        return answer

    def close(self) -> None:
        """End the child process, and free its memory. That also happens once nothing refers to the corpus."""
        self._child.close()

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __len__(self) -> int:
        return self._length

    def __repr__(self) -> str:
        return f"<salient.Corpus of {self._length:,} document{'' if self._length == 1 else 's'}>"

    def __reduce__(self) -> Any:
        raise TypeError("a corpus cannot be pickled or copied; index it with `save`, and call salient.open() elsewhere")
