"""What built-in rules on code use. A run without `--source` does not import it."""

from memind_lint.scan.code import Code
from memind_lint.scan.drift.routes import Served
from memind_lint.scan.facts import Answer, Comparison, Endpoint, Switch, Unparsed
from memind_lint.scan.keywords import CUSTOM_DATE_TIME, LOCAL_DATE_TIME
from memind_lint.scan.results import Results
from memind_lint.scan.subjects import JsonAnswer, JudgedEndpoint
from memind_lint.scan.wire_type import NOT_JSON, NULL, WireField, WireType
