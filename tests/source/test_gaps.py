"""What is not checked in code has a finding at its place, and what is no route has none."""

import random

import pytest

from memind_lint import lint

SERVICE = """\
from fastapi import FastAPI
from company.web import ApiResult
app = FastAPI()
@app.get("/open/v1/notes")
def notes() -> ApiResult[str]: ...
"""
NOT_CHECKED = "lint/not-checked"
DJANGO = "from django.urls import include, path\nfrom django.http import JsonResponse\n"

UNREAD = {
    "Django function": ("urls.py", DJANGO + "def a(r): return JsonResponse({})\nurlpatterns = [path('a', a)]", 4),
    "Django class": (
        "urls.py",
        DJANGO + "from django.views import View\nclass A(View): ...\nurlpatterns = [path('a', view=A.as_view())]",
        5,
    ),
    "Django package": ("urls.py", DJANGO + "urlpatterns = [path('auth/', include('djoser.urls'))]", 3),
    "REST framework": ("a.py", "from rest_framework.decorators import api_view\n@api_view()\ndef a(r): ...", 2),
    "Starlette": ("a.py", "from starlette.routing import Route\nall = [\n Route('/a', a),\n Route('/b', b)]", 3),
    "add_route": ("a.py", "def setup(server):\n    server.add_route('/a', Things())", 2),
    "aiohttp list": ("a.py", "from aiohttp import web\napp.add_routes([web.get('/a', a)])", 2),
    "beside aiohttp's client": ("a.py", "import aiohttp\nfrom starlette.routing import Route\nRoute('/a', a)", 3),
    "aiohttp router": ("a.py", "def setup(app):\n    app.router.add_get('/a', a)", 2),
    "Tornado": ("a.py", "import tornado.web\nclass A(tornado.web.RequestHandler): ...", 2),
    "Sanic": ("a.py", "from sanic import Sanic\napp = Sanic('a')\n@app.get(PATH)\ndef a(r): ...", 3),
    "Pyramid": ("a.py", "from pyramid.view import view_config\n@view_config(route_name='a')\ndef a(r): ...", 2),
    "CherryPy": ("a.py", "import cherrypy\nclass A:\n    @cherrypy.expose\n    def a(self): ...", 4),
    "Connexion": ("a.py", "import connexion\nconnexion.App('a').add_api('api.yaml')", 2),
    "method by name": ("a.py", "def add(router, verb, f):\n    getattr(router, verb)('/a')(f)", 2),
    "mounted": ("a.py", "from fastapi import FastAPI\nimport other\napp = FastAPI()\napp.mount('/a', other.app)", 4),
    "no view": ("a.py", "from flask import Flask\napp = Flask('a')\napp.add_url_rule('/a', 'a')", 3),
    "Kotlin": ("A.kt", '// @RestController\n@RestController class A { @GetMapping("/a") fun a() = "" }', 2),
    "Ktor": ("A.kt", 'import io.ktor.server.routing.*\nfun Route.a() { get("/a") {} }', 2),
    "Micronaut": ("A.java", 'import io.micronaut.http.annotation.*;\n@Controller("/a") class A {}', 2),
    "JAX-RS": ("A.java", 'import jakarta.ws.rs.*;\n@Path("/a") interface A {}\nclass B implements A {}', 2),
    "foreign annotation": ("A.java", '@Endpoint\nclass A { @GetMapping("/a") String a() {} }', 2),
    "foreign base": ("A.java", "import com.shared.Crud;\n@RestController class A extends Crud {}", 2),
}  # fmt: skip


@pytest.mark.parametrize(("name", "text", "line"), UNREAD.values(), ids=UNREAD)
def test_an_unread_router_is_shown_and_fails_the_run_if_nothing_else_was_read(found, name, text, line):
    assert sorted(found({name: text})) == [("lint/inconclusive", line), (NOT_CHECKED, line)]
    assert found({"main.py": SERVICE}) == [(NOT_CHECKED, line)]


NO_ROUTES = {
    "aiohttp client": ("a.py", "import aiohttp\nasync def web(s: aiohttp.ClientSession): await s.get('/a')"),
    "uplink": ("a.py", "from uplink import get\nclass A:\n    @get('/a')\n    def a(self): ..."),
    "respx": ("a.py", "import respx\n@respx.get('/a')\ndef a(): ..."),
    "bot": ("a.py", "from aiogram import Dispatcher, Router\ndp = Dispatcher()\ndp.include_router(Router())"),
    "command": ("a.py", "@bot.command('/start')\ndef a(): ..."),
    "other adders": ("a.py", "stack.add_resource(Bucket('a'))\ntable.add_route('10.0.0.0/8', via)"),
    "route class": ("a.py", "from fastapi.routing import APIRoute\nclass Timed(APIRoute): ..."),
    "serialiser": ("a.py", "from rest_framework import serializers\nclass A(serializers.Serializer): ..."),
    "static": (
        "a.py",
        "from fastapi import FastAPI, staticfiles\napp = FastAPI()\napp.mount('/a', staticfiles.StaticFiles())",
    ),
    "folder": ("a.py", "from fastapi import FastAPI\nfrom ui import Spa\nFastAPI().mount('/', Spa(directory='a'))"),
    "Litestar's files": ("a.py", "from litestar import *\napp = Litestar([create_static_files_router('/a')])"),
    "probe": ("a.py", "from starlette.routing import Route\nall = [Route('/metrics', a)]"),
    "pages": (
        "urls.py",
        "from django.urls import path\nfrom django import shortcuts\nfrom django.contrib import admin\n"
        "from django.views.generic import ListView, TemplateView\nclass B(ListView): ...\n"
        "def a(r): return shortcuts.render(r, 'a')\nurlpatterns = [path('a', a), path('b', B.as_view()), "
        "path('c', TemplateView.as_view()), path('admin/', admin.site.urls)]",
    ),
    "Feign": ("A.kt", '@FeignClient("a") interface A { @GetMapping("/a") fun a(): String }'),
    "REST client": ("A.java", 'import jakarta.ws.rs.*;\n@Path("/a") interface A {}'),
    "comment": ("A.java", "/** Not a RouterFunction: RouterFunctions.route(). */ class A {}"),
}  # fmt: skip


@pytest.mark.parametrize(("name", "text"), NO_ROUTES.values(), ids=NO_ROUTES)
def test_what_serves_no_route_under_the_contract_is_no_gap(found, name, text):
    assert found({name: text, "util.py": ""}) == []


def test_an_unread_router_is_left_out_by_a_comment_or_by_its_path(found):
    files = {
        "main.py": SERVICE,
        "A.kt": "// memind-lint: ignore[lint/not-checked] in the document\n@RestController class A",
        "urls.py": DJANGO + "urlpatterns = [path('internal/', include('inner'))]",
        "inner.py": DJANGO + "urlpatterns = [path('a', view)]",
    }
    assert found(files) == [(NOT_CHECKED, 3)]
    assert found({"memind-lint.toml": 'exclude-paths = ["/internal/**"]'}) == []


def test_a_probe_does_not_vouch_for_routes_that_were_not_read(found):
    files = {"main.py": SERVICE.replace("/open/v1/notes", "/health"), "A.kt": "@RestController class A"}
    assert ("lint/inconclusive", 1) in found(files)


def test_results_types_statuses_and_prefixes_that_are_unknown_have_places(found):
    more = """\
from pydantic import BaseModel
from fastapi.responses import JSONResponse
from company.web import Money, Reply, base, status
class Note(BaseModel):
    prices: list[Money]
@app.get("/open/v1/a")
def a() -> Reply: ...
@app.get("/open/v1/b")
def b() -> ApiResult[Note]: ...
@app.get(base())
def c() -> ApiResult[str]: ...
@app.get("/open/v1/d", status_code=status())
def d() -> ApiResult[str]: ...
"""
    assert found({"main.py": SERVICE + more}) == [(NOT_CHECKED, 12)]
    listed = found({}, select="lint/unknown-part", ignore=NOT_CHECKED)
    assert listed == [("lint/unknown-part", line) for line in (10, 16, 18)]


ROUTER = """\
from fastapi import APIRouter
router = APIRouter()
"""
ROUTE = '@router.delete("/open/v1/a", status_code=204)\ndef a(): ...\n'


@pytest.mark.parametrize("package", ["lab.tests", "lab.ignored", "build", "common"])
@pytest.mark.parametrize("source", ["lab", "lab/main.py"])
def test_an_included_router_is_read_wherever_it_lies(write, package, source):
    folder = package.replace(".", "/")
    main = f"{SERVICE}from {package} import router\napp.include_router(router)\n"
    write({".gitignore": "ignored/", ".git/HEAD": "", "lab/__init__.py": "", "lab/main.py": main})
    write(
        {
            f"{folder}/__init__.py": ROUTER + "from . import views",
            f"{folder}/views.py": "from . import router\n" + ROUTE,
        }
    )
    assert [one.file for one in lint(sources=source, select="source/no-204").findings] == [f"{folder}/views.py"]


def test_another_application_that_is_imported_is_not_drawn_in(routes):
    other = "from fastapi import FastAPI\nrouter = FastAPI()\nLIMIT = 1\n" + ROUTE
    assert routes({"lab/main.py": SERVICE + "from other import LIMIT", "other.py": other}, "lab") == [
        "GET /open/v1/notes"
    ]


def test_a_java_package_may_be_called_test(routes):
    controller = 'package lab.test; @RestController class A { @GetMapping("/a") String a() {} }'
    assert routes({"src/lab/Main.java": "package lab; class Main {}", "src/lab/test/A.java": controller}) == ["GET /a"]


def test_wrapped_decorators_and_applications_are_followed(routes):
    main = """\
        from fastapi import FastAPI
        from flask import Flask
        from starlette.middleware.wsgi import WSGIMiddleware
        from starlette.routing import Mount
        app, old, inner = FastAPI(), Flask("old"), FastAPI()
        def read(path): return app.get("/v1" + path)
        @read("/a")
        def a(): ...
        @old.get("/b")
        def b(): ...
        @inner.get("/c")
        def c(): ...
        app.mount("/old", WSGIMiddleware(old))
        mounts = [Mount("/inner", app=inner)]
    """
    assert routes({"main.py": main}) == ["GET .../c", "GET /old/b", "GET /v1/a"]


def test_a_routers_decorator_is_followed_under_another_name(routes):
    web = """
        from fastapi import FastAPI
        app = FastAPI()
        def read(path):
            return app.get(path)
        remove = app.delete("/b")
    """
    views = "from web import read, remove\nPATH = '/a'\n@read(PATH)\ndef a(): ...\n@remove\ndef b(): ..."
    assert routes({"web.py": web, "views.py": views}) == ["DELETE /b", "GET /a"]


def test_results_that_middleware_wraps_are_not_called_bare(found):
    hook = """
        async def wrap(request, call_next):
            response = await call_next(request)
            body = json.loads(b"".join([part async for part in response.body_iterator]))
            return JSONResponse({"data": body, "meta": meta()})
    """
    files = {"main.py": SERVICE.replace("ApiResult[str]", "str"), "hook.py": hook}
    assert found(files) == [(NOT_CHECKED, 5)]
    assert found({"hook.py": hook.replace('{"data": body, "meta": meta()}', "body")}) == [("source/return-type", 5)]


def test_a_route_outside_the_prefixes_is_an_error_once(found):
    stray = SERVICE + '@app.get("/notes")\ndef stray() -> str: ...\n@app.get("/health")\ndef up() -> str: ...\n'
    assert found({"main.py": stray}) == [("versioning/path-prefix", 7)]
    assert found({}, ignore="versioning/path-prefix") == [("source/return-type", 7)]
    document = "openapi: 3.1.0\npaths:\n  /open/v1/notes: {get: {}}\n  /notes: {get: {}}\n"
    assert found({"a.yaml": document}, paths="a.yaml", select="versioning") == [("versioning/path-prefix", 4)]


@pytest.mark.parametrize("seed", range(20))
def test_adding_a_route_never_turns_a_failure_into_a_pass(write, seed):
    chance = random.Random(seed)
    paths = ["/a", "/b/c", "/open/v1/a", "/admin/v2/b", "/health", "/.well-known/a", "/open/a"]
    results = ["ApiResult[str]", "ApiResult[int]", "str", "FileResponse"]
    text = "from fastapi import FastAPI\nfrom company.web import ApiResult, FileResponse\napp = FastAPI()\n"
    has_failed = False
    for index, path in enumerate(chance.sample(paths, 5)):
        text += f'@app.get("{path}")\ndef route{index}() -> {chance.choice(results)}: ...\n'
        write({"main.py": text})
        fails = lint(sources=".", ignore="source/default-errors").count("error") > 0
        assert fails or not has_failed, text
        has_failed = fails


def test_a_failure_whose_body_is_spelt_out_is_no_gap(write):
    app = """
        from flask import Flask, request
        app = Flask(__name__)
        @app.get("/open/v1/a")
        def read():
            if request.args.get("a"):
                return {"error": "no"}, 400
            return {"data": "yes"}
    """
    write({"app.py": app})
    assert not lint(sources=".").skipped["error answer(s) that could not be worked out"]


def test_a_map_in_a_field_is_unknown_since_any_method_may_fill_it(scanned):
    controller = """
        @RestController class A {
            Map<String, Object> shared = new HashMap<>();
            @GetMapping("/open/v1/a") Object read() { shared.put("a", 1); return shared; }
        }
    """
    (endpoint,) = scanned({"A.java": controller}).all_endpoints
    assert [answer.body.known for answer in endpoint.handler.answers] == [False]


@pytest.mark.parametrize(("taken", "count"), [("size: int = 1", 0), ("filters=Depends(company.filters)", 1)])
def test_parameters_that_could_not_be_worked_out_are_counted(project, taken, count):
    project({"app.py": "import company\nfrom fastapi import Depends\n" + SERVICE.replace("notes()", f"notes({taken})")})
    assert lint(sources=".").skipped["parameter list(s) that could not be worked out"] == count
