"""Times documents of awkward shapes at one size and at ten times that, and prints a Markdown table.

    python tests/benchmark/growth.py

Each is JSON on one line.
"""

import json
import os
import tempfile
from concurrent.futures import ProcessPoolExecutor
from random import Random

from measure import once, row, typical

SIZES = (2_000, 20_000)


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


def write(make, size, path):
    with open(path, "w") as stream:
        json.dump(make(size), stream)


SHAPES = {
    "Densely recursive, six findings a schema": densely_recursive,
    "A chain of `$ref`": chain_of_references,
    "A chain of `allOf`, a finding in each link": chain_of_all_of,
    "One union whose variants all extend it": wide_union,
}

if __name__ == "__main__":
    row("Shape", *(f"{size:,} schemas" for size in SIZES))
    row("---", "---", "---")
    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, "openapi.json")
        for name, make in SHAPES.items():
            figures = []
            for size in SIZES:
                # Written by another process, since a child's peak memory starts at its parent's.
                with ProcessPoolExecutor(1) as writer:
                    writer.submit(write, make, size, path).result()
                figures.append(typical([once(["memind-lint", path, "--format", "sarif"]) for _ in range(3)]))
            row(name, *figures)
