"""The languages that are read. Every run imports this table, so a language's own package is loaded only on demand."""

from importlib import import_module
from types import ModuleType
from typing import NamedTuple


class Language(NamedTuple):
    name: str  # of its package under `scan`, and in teams' rules
    title: str
    extensions: tuple[str, ...]
    line_comment: str  # what opens a comment after code
    test_names: str = ""  # a pattern for the names of files that may be tests
    test_code: str = ""  # a pattern that the text of such a file holds if it is one
    settings_names: str = ""  # a pattern for the names of the other files that its scanner reads
    skipped_paths: str = ""  # a pattern for the paths, below a source, of files that are passed over unread
    has_routes: bool = True  # False if it is read only for the rules on clients
    documents_getters: bool = False  # whether generators list what a request's type only computes, as springdoc does

    def module(self, name: str) -> ModuleType:
        """`scanner`, which has `scan(files)`, and `layout`, which has `serves_routes` and `source_root`.

        A language without routes has `signs` in the place of `layout`, with `can_matter(text)`.
        """
        return import_module(f"{__package__}.{self.name}.{name}")


PYTHON = Language(
    "python",
    "Python",
    (".py",),
    "  #",
    test_names=r"test_.*\.py|.*_tests?\.py|tests\.py|conftest\.py",
    test_code=r"\b(?:pytest|unittest|TestClient|TestCase|test_client)\b",
)
_JAVA_SETTINGS = r"application(?:-.+)?\.(?:ya?ml|properties)|lombok\.config|pom\.xml|build\.gradle(?:\.kts)?"
JAVA = Language("java", "Java", (".java",), " //", settings_names=_JAVA_SETTINGS, documents_getters=True)
JAVASCRIPT = Language(
    "javascript",
    "JavaScript",
    (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"),
    " //",
    skipped_paths=(
        r"(?:^|/)(?:node_modules|bower_components|jspm_packages|vendor|third_party|coverage|storybook-static|e2e|cypress"
        r"|__mocks__|\.(?:next|nuxt|output|svelte-kit|yarn))/|[.-](?:min|bundle|chunk)\.\w+$"
        r"|\.(?:d|test|spec|stories|cy|e2e|pnp)\.\w+$"
    ),
    has_routes=False,
)
LANGUAGES = (PYTHON, JAVA, JAVASCRIPT)
SERVER_LANGUAGES = tuple(language for language in LANGUAGES if language.has_routes)
CODE_EXTENSIONS = tuple(extension for language in LANGUAGES for extension in language.extensions)


def language_of(path: str) -> Language | None:
    return next((language for language in LANGUAGES if path.endswith(language.extensions)), None)
