"""The life of the child process."""

import contextlib
import gc
import os
import pickle
import random
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from jupyter_client.manager import run_kernel

import salient

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it looks at processes through /proc")

# Fitting so many topics to so much noise takes many seconds.
SLOW = """
import random, salient
draw = random.Random(1)
words = ["w" + "".join(draw.choices("bcdfghjklmnp", k=6)) for _ in range(5000)]
texts = [" ".join(draw.choices(words, k=300)) for _ in range(1000)] + ["tea"]
corpus = salient.index(texts)
def work():
    corpus.topics(topics=300, stability=True)
"""


def status(pid):
    """Return the fields of /proc/PID/stat from the state on. A process that has gone is like a zombie."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except (FileNotFoundError, ProcessLookupError):
        return ["Z"]


def soon(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def pid_of(corpus):
    return corpus._child._process.pid


@contextlib.contextmanager
def interrupted_after(seconds):
    timer = threading.Timer(seconds, signal.pthread_kill, [threading.main_thread().ident, signal.SIGINT])
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)  # a job in the background ignores it
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        yield
        time.sleep(20)  # if the work is done first
    signal.signal(signal.SIGINT, handler)


def test_it_ends_when_closed_or_collected():
    with salient.index(["tea"]) as corpus:
        pid = pid_of(corpus)
        assert not any(str(fd.readlink()).startswith("socket") for fd in Path(f"/proc/{pid}/fd").iterdir())
    assert status(pid)[0] == "Z"
    with pytest.raises(salient.Error, match="closed"):
        corpus.search("tea")

    gc.disable()  # it must be in no cycle, or a notebook would gather corpora
    try:
        corpus = salient.index(["tea"])
        corpus.search("tea")
        pid = pid_of(corpus)
        del corpus
        assert status(pid)[0] == "Z"
    finally:
        gc.enable()


def test_it_ends_when_a_busy_parent_is_killed_though_a_fork_lives():
    script = (
        SLOW
        + """
import os, sys
if os.fork() == 0:
    try:
        corpus.search("tea")
    except salient.Error as error:
        print(corpus._child._process.pid, error, flush=True)
    sys.stdin.read()
    os._exit(0)
work()
"""
    )
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        pid, message = parent.stdout.readline().split(maxsplit=1)
        parent.kill()
        assert b"another process" in message
        soon(lambda: status(int(pid))[0] == "Z")


def test_its_death_is_an_error():
    corpus = salient.index(["tea"])
    os.kill(pid_of(corpus), signal.SIGKILL)
    with pytest.raises(salient.Error, match="ended with status -9"):
        corpus.search("tea")


def test_an_interruption_at_any_moment_leaves_the_corpus_usable():
    names = {}
    exec(SLOW, names)
    corpus, draw = names["corpus"], random.Random(1)
    with interrupted_after(0.3):
        names["work"]()
    for ngram in ["1", "2", "1-2"] * 2:
        with interrupted_after(draw.uniform(0, 0.05)):
            corpus.matrix(ngram=ngram, long=True)
        assert corpus.search("tea").doc.tolist() == [1000]
    fresh = salient.index(names["texts"])
    assert (corpus.matrix(ngram="2").weights != fresh.matrix(ngram="2").weights).nnz == 0


def test_threads_take_turns(corpus):
    queries = ["navy", "mills"] * 50
    with ThreadPoolExecutor(4) as pool:
        assert [hits.doc[0] for hits in pool.map(corpus.search, queries)] == [3, 0] * 50
    with pytest.raises(TypeError, match="cannot be pickled"):
        pickle.dumps(corpus)


@pytest.mark.filterwarnings("ignore")  # Jupyter's own
def test_in_a_notebook():
    with run_kernel() as client:
        messages = []

        def run(code, on_output=lambda message: None):
            messages.clear()
            return client.execute_interactive(
                code, timeout=120, output_hook=lambda m: (messages.append(m), on_output(m))
            )

        run(SLOW + "corpus.terms(doc=0, chart=True)")
        assert any("image/svg+xml" in message["content"].get("data", {}) for message in messages)

        interrupted = []

        def interrupt_at_progress(message):
            if "%|" in message["content"].get("text", "") and not interrupted:
                interrupted.append(True)
                client.parent.interrupt_kernel()

        assert run("work()", interrupt_at_progress)["content"]["ename"] == "KeyboardInterrupt"
        assert run("assert corpus.search('tea').doc[0] == 1000")["content"]["status"] == "ok"
