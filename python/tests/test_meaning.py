"""Search by meaning, with a toy model on a server of the test's own."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import salient


def vector(text):
    at_sea = any(word in text for word in ("shipwreck", "foundered"))
    return [1.0, 0.1] if at_sea else [0.1, 1.0]


class ToyModel(BaseHTTPRequestHandler):
    def do_POST(self):
        texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
        data = [{"index": i, "embedding": vector(text)} for i, text in enumerate(texts)]
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"data": data}).encode())


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), ToyModel) as toy:
        threading.Thread(target=toy.serve_forever).start()
        yield f"http://127.0.0.1:{toy.server_port}"
        toy.shutdown()


def test_a_search_finds_what_the_query_means(server, tmp_path):
    texts = ["The harvest was late.", "The vessel foundered.", "Tea is dear."]
    with salient.index(texts, save=tmp_path / "letters.db", model="toy", model_server=server) as letters:
        assert letters.search("shipwreck").empty
        hits = letters.search("shipwreck", rank="meaning", model_server=server)
        assert "foundered" in hits["snippet"].iloc[0]
