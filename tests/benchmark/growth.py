"""Times awkward documents, and each further kind of input, at one size and at ten times that. Prints a Markdown table.

    python tests/benchmark/growth.py [--runs N] [WORD...]

Only the cases whose title holds one of the words are run. Needs git and the test extra. Documents are JSON on one line.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from random import Random

from measure import once, row, typical

sys.path.append(str(Path(__file__).parents[1]))

TEXT = {"type": "string"}
NOTE = {"properties": {"noteId": TEXT, "createdAt": TEXT | {"format": "date-time"}}}
TESTS = """\
import json

from werkzeug.test import Client

with open("run.har") as stream:
    ENTRIES = json.load(stream)["log"]["entries"]


def test_replay():
    def app(environ, start):
        start(f"{response['status']} Reason", [(one["name"], one["value"]) for one in response["headers"]])
        return [response["content"]["text"].encode()]

    client = Client(app)
    for entry in ENTRIES:
        request, response = entry["request"], entry["response"]
        client.get(request["url"], headers={one["name"]: one["value"] for one in request["headers"]}).close()
"""


def ref(number):
    return {"$ref": f"#/components/schemas/S{number}"}


def document(answers, schemas):
    def path(schema):
        return {"get": {"responses": {"200": {"description": "", "content": {"application/json": {"schema": schema}}}}}}

    return {
        "openapi": "3.0.3",
        "info": {"title": "Growth", "version": "1"},
        "paths": {f"/p{number}": path(schema) for number, schema in enumerate(answers)},
        "components": {"schemas": {f"S{number}": schema for number, schema in enumerate(schemas)}},
    }


def densely_recursive(size):
    choose = Random(1).randrange
    schemas = [{"properties": {f"field_{number}": ref(choose(size)) for number in range(6)}} for _ in range(size)]
    return document(map(ref, range(size // 4)), schemas)


def chain_of_references(size):
    return document([ref(0)], [*map(ref, range(1, size)), {"properties": {"last_link": {}}}])


def chain_of_all_of(size):
    links = [{"allOf": [ref(number)], "properties": {f"field_{number}": {}}} for number in range(1, size)]
    return document([ref(0)], [*links, {"properties": {"data": {}}}])


def wide_union(size):
    variants = [{"allOf": [ref(0), {"properties": {f"field_{number}": {}}}]} for number in range(1, size)]
    return document([ref(0)], [{"oneOf": list(map(ref, range(1, size)))}, *variants])


def nested_union(size, **fields):
    """Each variant holds a further union, of the whole one and a text."""
    child = {"anyOf": [ref(0), TEXT]}
    variants = [
        {"required": [f"f{n}"], "properties": {f"f{n}": TEXT, "child": child, **fields}} for n in range(1, size)
    ]
    return document([ref(0)], [{"oneOf": list(map(ref, range(1, size)))}, *variants])


def records(size, **fields):
    """An operation and a schema for each; every tenth schema has `fields` too."""
    own = {f"field{number}": TEXT for number in range(8)}
    schemas = [{"properties": own | {"parent": ref(n // 2)} | ({} if n % 10 else fields)} for n in range(size)]
    return document(map(ref, range(size)), schemas)


def exchange(number, is_faulty):
    """A note, a page of five, or a 404. A faulty one has local times, no echo, and a wrong figure or code."""
    from support.recordings import NOTES, failed, get, ok

    id = f"request-{number}"
    note = {"noteId": f"n{number}", "text": "word " * 30, "createdAt": "2027-01-02T08:00:00" + "Z" * (not is_faulty)}
    figures = {"page": 1, "pageSize": 5, "totalItems": 9, "totalPages": 2 - is_faulty, "hasPrevious": False}
    path, body, status = [
        (f"{NOTES}/n{number}", ok(note), 200),
        (f"{NOTES}?pageSize=5", ok({"items": [note] * 5, "page": figures | {"hasNext": True}}), 200),
        (f"{NOTES}/x{number}", failed("gone" if is_faulty else "not_found"), 404),
    ][number % 3]
    body["meta"] = body["meta"] | {"requestId": id}
    sent = {"X-Request-Id": id, "Authorization": f"Bearer token-{number}", "Accept": "application/json"}
    return get(path, body, status, headers={} if is_faulty else {"X-Request-Id": id}, **{"sent-headers": sent})


def write_document(make, size, folder):
    (folder / "openapi.json").write_text(json.dumps(make(size)))


def write_versions(make, size, folder):
    """The last commit has a field that the working tree lacks."""
    write_document(partial(make, gone=TEXT), size, folder)
    commit(folder)
    write_document(make, size, folder)


def write_services(size, folder):
    for number in range(size):
        (service := folder / f"service{number}").mkdir()
        write_document(records, 20, service)
    commit(folder)


def write_traffic(size, folder, is_faulty=False):
    from support import recordings

    (folder / "openapi.json").write_text(recordings.document(NOTE))
    (folder / "run.har").write_text(recordings.har(*(exchange(number, is_faulty) for number in range(size))))
    (folder / "memind-lint.toml").write_text('documents = ["openapi.json"]\n')
    (folder / "test_replay.py").write_text(TESTS)


def commit(folder):
    git = ["git", "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com"]
    for words in (["init"], ["add", "."], ["commit", "--message=Start"]):
        subprocess.run([*git, *words], cwd=folder, check=True, capture_output=True)


CHECK = "memind-lint openapi.json --format=sarif"
AGAINST = "memind-lint openapi.json --against=HEAD"
TRAFFIC = "memind-lint --traffic=run.har --select=traffic"
PYTEST = "pytest --disable-plugin-autoload -p pytest_memind_lint"
# The smaller size, what writes the files, and the command.
CASES = {
    "Densely recursive schemas, six findings each": (2_000, partial(write_document, densely_recursive), CHECK),
    "Schemas in a chain of `$ref`": (2_000, partial(write_document, chain_of_references), CHECK),
    "Schemas in a chain of `allOf`, a finding in each": (2_000, partial(write_document, chain_of_all_of), CHECK),
    "Variants that all extend their union": (2_000, partial(write_document, wide_union), CHECK),
    "Operations, checked": (500, partial(write_versions, records), "memind-lint openapi.json"),
    "Operations, with `--against`": (500, partial(write_versions, records), AGAINST),
    "Operations, in `changes`": (500, partial(write_versions, records), "memind-lint changes --against=HEAD"),
    "Variants that each nest their union, with `--against`": (200, partial(write_versions, nested_union), AGAINST),
    "Documents, of which the hook is given one": (50, write_services, "memind-lint --changed service0/openapi.json"),
    "Sound exchanges, with `--traffic`": (1_000, write_traffic, TRAFFIC),
    "Faulty exchanges, with `--traffic`": (1_000, partial(write_traffic, is_faulty=True), TRAFFIC),
    "Requests in pytest, without the plug-in": (1_000, write_traffic, PYTEST),
    "Requests in pytest, checked": (1_000, write_traffic, f"{PYTEST} --memind-lint"),
    "Requests in pytest, checked and saved": (1_000, write_traffic, f"{PYTEST} --memind-lint-har=saved.har"),
}


def figure(size, write, command, runs):
    with tempfile.TemporaryDirectory() as folder:
        # Written by another process, since a child's peak memory starts at its parent's.
        with ProcessPoolExecutor(1) as writer:
            writer.submit(write, size, Path(folder)).result()
        return typical([once(command.split(), folder) for _ in range(runs)])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("words", nargs="*", default=[""])
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    row("Input", "Number", "At that number", "At ten times that")
    row(*["---"] * 4)
    for title, (size, *case) in CASES.items():
        if any(word in title for word in arguments.words):
            row(title, f"{size:,}", *(figure(one, *case, arguments.runs) for one in (size, 10 * size)))
