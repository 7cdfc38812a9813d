"""Against a server that each test starts on loopback."""

import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from tests.support.corpora import identities, run, tgz, wav, write

ARCHIVES = {
    f"{name}.tgz": tgz({f"{name}/wav/a.wav": wav(i)})
    for i, name in enumerate(["a-20100101", "b c-20100102"])
}
FIRST = "a-20100101.tgz"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, name = self.server, self.path.rpartition("/")[2].replace("%20", " ")
        server.requests.append((name, self.headers["Range"]))
        fault = server.faults.pop(0) if name == FIRST and server.faults else None
        body = (
            ARCHIVES.get(name)
            if name
            else "".join(f'<A HREF="{link}">x</A>' for link in server.links).encode()
        )
        start = (
            int(self.headers["Range"][6:-1])
            if self.headers["Range"] and fault != "no ranges"
            else 0
        )
        status = 404 if body is None else 416 if start >= len(body) else 206 if start else 200
        status = fault if isinstance(fault, int) else status
        body = b"<html>" if fault == "page" or status >= 400 else body[start:]
        self.send_response(status)
        self.send_header("Content-Length", len(body))
        self.send_header("Retry-After", 7)
        self.end_headers()
        self.wfile.write(body[:1000] if fault == "cut" else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.links, server.faults, server.requests, server.waits = (
            ["../", "?C=N", *ARCHIVES],
            [],
            [],
            [],
        )
        monkeypatch.setattr("pyvoice.corpus.download.sleep", server.waits.append)
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield server
        server.shutdown()
        thread.join()


def download(server):
    return run(
        "download", "voxforge", "vf", "--url", f"http://127.0.0.1:{server.server_port}/main/"
    )


def fetched():
    return {path.name: path.read_bytes() for path in Path("vf").iterdir()}


def test_fetches_each_archive_once_with_pauses(server):
    assert (download(server).exit_code, fetched(), server.waits) == (0, ARCHIVES, [1, 1])
    assert "2 were there already" in download(server).output
    assert len(server.requests) == 4
    assert [speaker for _, _, speaker in identities("vf")] == ["a", "b c"]


@pytest.mark.parametrize("faults", [["cut", "cut"], ["cut", "no ranges"], [503], [429], ["page"]])
def test_recovers(server, faults):
    server.faults = list(faults)
    assert (download(server).exit_code, fetched()) == (0, ARCHIVES)
    assert server.waits[1] == (7 if isinstance(faults[0], int) else 4)


def test_a_half_file_never_has_its_final_name_and_is_resumed(server):
    server.faults = ["cut"] * 4
    assert download(server).exit_code == 1
    assert FIRST not in fetched()
    assert (download(server).exit_code, fetched()) == (0, ARCHIVES)
    assert server.requests[-1] == (FIRST, "bytes=4000-")


@pytest.mark.parametrize("part", [ARCHIVES[FIRST], b"the start of an older version"])
def test_a_part_that_is_whole_or_stale(server, part):
    write({f"vf/.{FIRST}.part": part})
    assert (download(server).exit_code, fetched()) == (0, ARCHIVES)


def test_nothing_is_written_outside_the_folder(server):
    write({"own.tgz": "mine", "vf/.keep": ""})
    os.symlink("../own.tgz", f"vf/.{FIRST}.part")
    other_name = f"http://localhost:{server.server_port}/x.tgz"
    bad = [
        "..%2Fout.tgz",
        "..%5Cout.tgz",
        Path("own.tgz").absolute().as_uri(),
        other_name,
        "missing.tgz",
    ]
    server.links += bad
    result = download(server)
    assert (result.exit_code, result.output.count("Failed")) == (1, len(bad))
    assert fetched() == {**ARCHIVES, ".keep": b""}
    assert (sorted(os.listdir()), Path("own.tgz").read_text()) == (["own.tgz", "vf"], "mine")
    assert {name for name, _ in server.requests} == {"", "missing.tgz", *ARCHIVES}


def test_a_wrong_index_is_named(server):
    server.links = ["../"]
    assert "links to no .tgz" in download(server).output
    assert "not an http" in run("download", "voxforge", "vf", "--url", "index.html").output
