"""Prefixes that are assigned after a router is made. Real FastAPI confirms each of its paths that is known."""

import subprocess
import sys

import pytest

FASTAPI = "from fastapi import APIRouter, FastAPI\nimport os\napp = FastAPI()\nrouter = APIRouter(prefix='/old')\n"
INCLUDE = "app.include_router(router)\n"
FLASK = "from flask import Blueprint, Flask\nimport os\napp = Flask('a')\nbp = Blueprint('b', 'b', url_prefix='/old')\n"
REGISTER = "app.register_blueprint(bp)\n"


def route(name, router="router"):
    return f"@{router}.get('/{name}')\ndef {name}(): ...\n"


def module(name, router="router"):
    return f"from home import {router}\n" + route(name, router)


A, B, ON_BP = route("a"), route("b"), route("a", "bp")
FASTAPI_CASES = [
    (A + "router.prefix = '/new'\n" + B + INCLUDE, ["/new/b", "/old/a"]),
    (A + INCLUDE + "router.prefix = '/new'\n", ["/old/a"]),
    ("alias = router\nsetattr(alias, 'prefix', '/new')\n" + A + INCLUDE, ["/new/a"]),
    ("router.prefix = '/new'\nclass C:\n    @router.get('/a')\n    def a(): ...\n" + INCLUDE, ["/new/a"]),
    ("router.prefix = '/new'\ndef add(to):\n    to.get('/a')(lambda: 1)\nadd(router)\n" + INCLUDE, ["/new/a"]),
    (A + INCLUDE + "app.router.prefix = '/api'\n" + INCLUDE, ["/api/old/a", "/old/a"]),
    (A + "app.prefix = '/no'\nrouter.url_prefix = '/no'\n" + B + INCLUDE, ["/old/a", "/old/b"]),
    ("def make():\n    r = APIRouter()\n    r.prefix = '/new'\n    return r\nrouter = make()\n" + A + INCLUDE,
     ["/new/a"]),
    (A + "if os.getenv('X'):\n    router.prefix = '/new'\n" + B + INCLUDE, [".../b", "/old/a"]),
    (A + "router.prefix = os.environ.get('X') or os.sep + 'x'\n" + B + INCLUDE, [".../b", "/old/a"]),
    ("class Mine(APIRouter):\n    def __init__(self, on=False):\n        super().__init__()\n        if on:\n"
     "            self.prefix = '/new'\nrouter = Mine()\n" + A + INCLUDE, [".../a"]),
    ("class Mine(APIRouter):\n    def move(self):\n        self.prefix = '/new'\nrouter = Mine()\nrouter.move()\n"
     + A + INCLUDE, [".../a"]),
    ("router.prefix: str = '/new'\n" + A + "app.include_router(router, prefix=router.prefix)\n", ["/new/new/a"]),
    ("router.prefix += '/more'\n" + A + INCLUDE, [".../a"]),
    ("def move(one):\n    one.prefix = '/new'\nmove(router)\n" + A + INCLUDE, [".../a"]),
    ("def add(to):\n    to.get('/a')(lambda: 1)\nadd(router)\nrouter.prefix = '/new'\n" + INCLUDE, [".../a"]),
    ("for v in '/v1', '/v2':\n    router.prefix = v\n    router.get('/a')(lambda: 1)\n" + INCLUDE, [".../a"]),
]  # fmt: skip
MAIN = "from home import app, router\n"
ACROSS_MODULES = [
    ({"home.py": FASTAPI + A, "main.py": MAIN + "router.prefix = '/new'\n" + B + INCLUDE}, ["/new/b", "/old/a"]),
    ({"home.py": FASTAPI + "router.prefix = '/new'\n", "a.py": module("a"), "main.py": MAIN + "import a\n" + INCLUDE},
     ["/new/a"]),
    ({"home.py": FASTAPI + "import a\nrouter.prefix = '/new'\n", "a.py": module("a"), "main.py": MAIN + INCLUDE},
     [".../a"]),
    ({"home.py": FASTAPI, "a.py": module("a"), "move.py": "import home\nhome.router.prefix = '/new'\n",
      "main.py": MAIN + "import move, a\n" + INCLUDE}, [".../a"]),
]  # fmt: skip
FLASK_CASES = [
    (ON_BP + "bp.url_prefix = '/new'\n" + REGISTER, ["/new/a"]),
    (ON_BP + "bp.url_prefix = None\n" + REGISTER, ["/a"]),
    (ON_BP + REGISTER + "bp.url_prefix = '/new'\n", ["/old/a"]),
    (ON_BP + "bp.url_prefix = '/new'\napp.register_blueprint(bp, url_prefix='/given')\n", ["/given/a"]),
    (ON_BP + "bp.url_prefix = '/new'\ndef start():\n    " + REGISTER + "start()\n", ["/new/a"]),
    (ON_BP + "top = Blueprint('t', 't')\ntop.register_blueprint(bp)\nbp.url_prefix = '/new'\ntop.url_prefix = '/top'\n"
     "app.register_blueprint(top)\n", ["/top/new/a"]),
    (ON_BP + "if os.getenv('X'):\n    bp.url_prefix = '/new'\n" + REGISTER, [".../a"]),
]  # fmt: skip


@pytest.mark.parametrize(
    ("files", "paths"), [*(({"main.py": FASTAPI + code}, paths) for code, paths in FASTAPI_CASES), *ACROSS_MODULES]
)
def test_fastapi_reads_the_prefix_as_each_route_is_added(routes, files, paths):
    assert routes(files) == [f"GET {path}" for path in paths]
    if known := {path for path in paths if path.startswith("/")}:
        script = "import main; print(*main.app.openapi()['paths'])"
        assert known <= set(subprocess.check_output([sys.executable, "-W", "ignore", "-c", script], text=True).split())


@pytest.mark.parametrize(("code", "paths"), FLASK_CASES)
def test_flask_reads_the_prefix_as_the_blueprint_is_registered(routes, code, paths):
    assert routes({"main.py": FLASK + code}) == [f"GET {path}" for path in paths]


def test_a_mount_takes_no_prefix_from_its_router(routes):
    code = "app.router.prefix = '/api'\ninner = FastAPI()\n" + route("a", "inner") + "app.mount('/inner', inner)\n"
    assert routes({"main.py": FASTAPI + code}) == ["GET /inner/a"]
