"""The child process that holds a corpus. cmd/salient/internal/pipe describes the messages."""

import contextlib
import functools
import importlib.metadata
import io
import itertools
import json
import os
import queue
import subprocess
import sys
import tempfile
import threading
import weakref
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from salient._errors import FAULTS, Error, UsageError
from salient._progress import Progress

Part = NDArray[np.uint8]

TICK = 0.2  # seconds between looks at the clock, which on Windows are also the chances to see Ctrl-C


class Message(NamedTuple):
    head: dict[str, Any]
    parts: list[Part]


class Child:
    """A running `salient pipe`. It ends when it is closed or collected, or when Python ends.

    Two threads do all the reading and writing. A KeyboardInterrupt comes only to the main thread, so it can
    never leave half a message in a pipe.
    """

    def __init__(self) -> None:
        self._stderr = tempfile.TemporaryFile()  # noqa: SIM115  # it lasts as long as the process
        self._process = subprocess.Popen(
            [find_program(), "pipe"],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._stderr,
            start_new_session=True,  # Ctrl-C is for Python, which passes it on as a message
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        widen(self._process.stdin, self._process.stdout)
        self._owner = os.getpid()
        self._turn = threading.Lock()
        self._ids = itertools.count(1)
        self._outbox: queue.SimpleQueue[Sequence[bytes] | None] = queue.SimpleQueue()
        self._inbox: queue.SimpleQueue[Message | None] = queue.SimpleQueue()
        self.close = weakref.finalize(self, stop, self._process, self._outbox, self._stderr, self._owner)
        threading.Thread(target=write_all, args=(self._process.stdin, self._outbox), daemon=True).start()
        threading.Thread(target=read_all, args=(self._process.stdout, self._inbox), daemon=True).start()
        RUNNING.add(self)

    def call(
        self, head: dict[str, Any], paths: Sequence[bytes] = (), rows: Iterator[list[bytes]] | None = None
    ) -> Message:
        """Send a request and return its reply. `rows` has the chunks of a frame, for the child to ask for."""
        if os.getpid() != self._owner:
            raise Error("this corpus belongs to another process; save its index, and call salient.open() in this one")
        with self._turn:
            if not self.close.alive:
                raise Error("this corpus is closed; open or index it again")
            number = next(self._ids)
            try:
                self._send(head | {"id": number}, [os.getcwdb(), *paths])
                reply = self._wait(number, head["do"], rows or iter(()))
            except BaseException:
                self._send({"id": number, "do": "cancel"})
                raise
        if reply.head["is"] == "error":
            raise FAULTS[reply.head.get("fault", "")](reply.head["text"])
        return reply

    def _send(self, head: dict[str, Any], parts: Sequence[bytes] = ()) -> None:
        text = json.dumps(head | {"sizes": [len(part) for part in parts]}, ensure_ascii=False)
        try:
            encoded = text.encode()
        except UnicodeEncodeError as error:
            raise UsageError(f"an argument holds {text[error.start]!r}, which is half a character; remove it") from None
        self._outbox.put([len(encoded).to_bytes(4, "little") + encoded, *parts])

    def _wait(self, number: int, label: str, rows: Iterator[list[bytes]]) -> Message:
        with contextlib.closing(Progress(label)) as progress:
            while True:
                try:
                    message = self._inbox.get(timeout=TICK)
                except queue.Empty:
                    progress.show()
                    continue
                if message is None:
                    raise self._ended()
                head = message.head
                if head["id"] != number:  # it is about a call that was interrupted
                    continue
                if head["is"] == "progress":
                    progress.advance(head["text"], head.get("done", 0), head.get("total", 0))
                elif head["is"] == "more":
                    self._send({"id": number, "do": "rows"}, next(rows, []))
                else:
                    return message

    def _ended(self) -> Error:
        if not self.close.alive:
            return Error("this corpus was closed while it was at work")
        status = self._process.wait()
        self._stderr.seek(0)
        last_words = self._stderr.read(4000).decode(errors="replace")
        self.close()
        return Error(f"the salient program ended with status {status}; open or index the corpus again\n{last_words}")

    def disown(self) -> None:
        """Close a forked Python's copy of the child's input, which would keep the child alive after its parent."""
        if self._process.stdin:
            self._process.stdin.close()


RUNNING: weakref.WeakSet[Child] = weakref.WeakSet()


def disown_all() -> None:
    for child in RUNNING:
        child.disown()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=disown_all)


def widen(*pipes: Any) -> None:
    """Let each pipe hold a whole chunk, so that the two processes need not take turns at every 64 KB."""
    if sys.platform == "linux":
        import fcntl

        for pipe in pipes:
            with contextlib.suppress(OSError):  # a user may have only so many
                fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 1 << 20)


def stop(process: subprocess.Popen[bytes], outbox: queue.SimpleQueue[Any], stderr: IO[bytes], owner: int) -> None:
    """End the child's input, and give it time to clear up."""
    if os.getpid() != owner:
        return
    outbox.put(None)
    try:
        process.wait(timeout=2)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
    stderr.close()


def write_all(pipe: io.FileIO, outbox: queue.SimpleQueue[Sequence[bytes] | None]) -> None:
    with pipe, contextlib.suppress(OSError):  # the reader tells that the child has gone
        for pieces in iter(outbox.get, None):
            for piece in pieces:
                rest = memoryview(piece)
                while rest:
                    rest = rest[pipe.write(rest) :]


def read_all(pipe: io.FileIO, inbox: queue.SimpleQueue[Message | None]) -> None:
    try:
        with io.BufferedReader(pipe, 1 << 16) as reader:
            while len(length := reader.read(4)) == 4:
                head = json.loads(reader.read(int.from_bytes(length, "little")))
                parts = [np.empty(size, np.uint8) for size in head["sizes"]]
                if any(reader.readinto(part.data) < part.size for part in parts):
                    break
                inbox.put(Message(head, parts))
                del parts  # a large answer should not outlive its use
    finally:
        inbox.put(None)


@functools.cache
def find_program() -> Path:
    """Return the program that came with this package. One on the PATH might be of another version."""
    name = "salient.exe" if os.name == "nt" else "salient"
    installed = [Path(file.locate()) for file in importlib.metadata.files("salient-search") or [] if file.name == name]
    moved = Path(__file__).parent.parent / "bin" / name  # where pip install --target puts it
    for path in [moved, *installed]:
        if path.is_file():
            return path.resolve()
    raise Error("the salient program that came with this package is missing; install the package again")
