"""What may differ between Python's web frameworks. Each framework's module overrides what it must."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from memind_lint.scan.facts import Handler
from memind_lint.scan.python.evaluate.evaluator import Evaluator
from memind_lint.scan.python.evaluate.values import Arguments, Function, LazyValue
from memind_lint.scan.python.types.models import Direction

Argument = tuple[str, int | None]  # by name and position
NO_ARGUMENT: Argument = ("", None)


class Include(NamedTuple):
    """A method that puts one router under another."""

    router: Argument
    prefix: Argument = NO_ARGUMENT
    replaces_prefix: bool = False
    is_mount: bool = False  # it takes a whole application, to which the parent's own prefix does not apply


class RouteCall(NamedTuple):
    """A decorator that takes a list of methods or, with `handler`, a method that is given the handler."""

    path: Argument = ("path", 0)
    methods: Argument = ("methods", None)
    handler: Argument | None = None
    is_documented: bool = True


class Framework:
    name: str
    title: str
    libraries: tuple[str, ...]
    signs: tuple[str, ...] = ()  # text that makes a file worth parsing, besides the names of its apps and methods

    # Routers
    apps: tuple[str, ...]
    routers: tuple[str, ...]
    extensions: tuple[str, ...] = ()  # objects that register routers on an application's behalf
    app_prefix = router_prefix = NO_ARGUMENT
    joins_with_slash = True
    reads_prefix_late = False  # when the router reaches the application, and not as each route is added
    includes: Mapping[str, Include] = {}
    route_calls: Mapping[str, RouteCall] = {}  # besides `get`, `post` and the like
    exception_decorators: tuple[str, ...] = ()
    exception_adders: tuple[str, ...] = ()
    unique_methods: tuple[str, ...] = ()  # whatever these are called on is taken for one of its routers
    # Where decorators are the library's own, and not a router's: the attributes in which a controller has settings.
    controller_settings: tuple[str, ...] = ()
    default_path: str | None = None

    # Handlers
    injects_parameters = True  # a handler's parameters are the request's
    reserved_parameters: tuple[str, ...] = ()  # the names under which it passes its own objects
    body_parameter = ""  # the name of the body's parameter, if the type does not decide that
    alias_options: tuple[str, ...] = ()  # those that give a parameter's name on the wire, besides `alias`
    sees_prefix = True  # a parameter that is named in a router's prefix is filled from the path
    converts_underscores = False  # to hyphens, in the names of headers
    null_is_optional = False  # a parameter that may be None need not be given
    marker_hides_limits = False  # in some versions, `= Query()` drops the limits of the annotation
    spreads_forms = False  # the fields of a form's model stand beside the form's other fields
    is_typed = True  # it documents a declared result, so a handler must declare one
    result_argument = ""  # the route's argument that declares its result
    reads_annotation = True  # without that argument, the handler's annotation declares it
    none_is_result = False  # that argument's None means an empty body, and not that nothing is declared
    by_alias = ""  # the argument that says whether a declared result is sent by its aliases
    declared_direction: Direction | None = None  # how it is sent without that, if not as any other model is
    default_statuses: Mapping[str, int] = {}  # where a method's is not 200
    body_in_tuple: int | None = None  # where the body stands beside the status, if a handler may return a tuple
    status_attributes: tuple[str, ...] = ("status_code",)  # of a response object
    text_is_html = False
    response_keeps_status = True  # a response object that states no status gets the route's
    response_serialises = False  # its plain response class turns any content into JSON

    def children(self, router: Arguments, is_app: bool) -> LazyValue | None:
        """The routers and handlers that a router's constructor is given."""
        return None

    def served_path(self, path: str) -> str:
        return path

    def direction(self, apps: Sequence[Arguments], evaluator: Evaluator) -> Direction:
        """How the framework names a pydantic model's fields in an answer, given its applications' arguments."""
        return "out"

    def read_inputs(self, handler: Handler, function: Function) -> None:
        """Add the inputs that a handler takes in other ways than by its parameters."""
