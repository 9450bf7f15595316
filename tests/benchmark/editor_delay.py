"""Times the language server from an edit to its diagnostics, and prints a Markdown table.

    python tests/benchmark/editor_delay.py [--beside OTHER_MEMIND_LINT] YAML_OR_JSON_DOCUMENT...

Each edit types a letter into a key that is drawn at random, and takes back the one before. The clock runs from sending
the text until the diagnostics have been read as JSON. Each figure is a median, and the servers take turns.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from random import Random
from statistics import median

from measure import row

KEY = re.compile(r"""(?m)^ {6,}["']?[a-z](?=\w+["']?:)""")


class Server:
    def __init__(self, command, document, environment=None):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = subprocess.Popen([command, "lsp"], env=environment, **pipes)
        self.document = {"uri": document.as_uri(), "version": 0}
        self.send("initialize", {"capabilities": {}, "rootUri": document.parent.as_uri()}, id=1)
        self.receive()
        self.send("initialized", {})
        opened = self.document | {"languageId": "", "text": document.read_text("utf-8")}
        self.send("textDocument/didOpen", {"textDocument": opened})
        self.diagnostics()

    def send(self, method, params, **more):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()

    def receive(self):
        headers = dict(line.split(b":") for line in iter(self.process.stdout.readline, b"\r\n"))
        return json.loads(self.process.stdout.read(int(headers[b"Content-Length"])))

    def diagnostics(self):
        while (told := self.receive().get("params", {})).get("version") != self.document["version"]:
            pass
        return told["diagnostics"]

    def edit(self, text):
        """The seconds until the diagnostics, and their number."""
        time.sleep(0.3)  # a pause in typing
        self.document["version"] += 1
        start = time.perf_counter()
        self.send("textDocument/didChange", {"textDocument": self.document, "contentChanges": [{"text": text}]})
        count = len(self.diagnostics())
        return time.perf_counter() - start, count

    def leave(self):
        self.process.stdin.close()
        self.process.wait()


def delays(document, other, edits):
    text = document.read_text("utf-8")
    servers = [Server("memind-lint", document)]
    if other:
        servers.append(Server(other, document, {key: one for key, one in os.environ.items() if key != "PYTHONPATH"}))
    places = Random(1).choices([key.end() for key in KEY.finditer(text)], k=edits)
    figures = [[server.edit(f"{text[:at]}x{text[at:]}") for server in servers] for at in places]
    for server in servers:
        server.leave()
    return [list(map(median, zip(*own, strict=True))) for own in zip(*figures, strict=True)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("documents", nargs="+", type=Path)
    parser.add_argument("--beside", help="the command of another version")
    parser.add_argument("--edits", type=int, default=11)
    arguments = parser.parse_args()
    titles = ["Document", "Size", "Delay", *(["The other version", "Speed against it"] if arguments.beside else [])]
    row(*titles)
    row(*["---"] * len(titles))
    for document in arguments.documents:
        with tempfile.TemporaryDirectory() as scratch:
            copy = Path(shutil.copy(document, scratch)).resolve()
            figures = delays(copy, arguments.beside, arguments.edits)
        cells = [f"{seconds * 1000:.0f} ms, {count:,.0f} findings" for seconds, count in figures]
        ratio = [f"{figures[1][0] / figures[0][0]:.1f}x"] if arguments.beside else []
        row(document.name, f"{document.stat().st_size / 1000:,.0f} KB", *cells, *ratio)
