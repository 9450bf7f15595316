"""What built-in rules use beyond the documented names. Any release may change it."""

from memind_lint.contract.casing import casing, fold, folded, is_identifier
from memind_lint.contract.error_table import code_advice, fitting_codes, is_stray
from memind_lint.contract.matcher import branch_problems, name_or_type, type_traits
from memind_lint.contract.paging import Paging
from memind_lint.contract.scope import PATH_PREFIX, ServedPath
from memind_lint.contract.wire import BOUNDS
from memind_lint.core.address import pointer
from memind_lint.core.gaps import Inconclusive, Unchecked, Unknown
from memind_lint.core.group import Group
from memind_lint.core.words import MOST_SUGGESTIONS, article, joined, suggestion
from memind_lint.engine.suppress import IdleSuppression
from memind_lint.model.build.grammar import COMPONENT_KINDS
from memind_lint.model.faults import ReferenceFault, RepeatedKey, StructureFault, SyntaxFault
from memind_lint.model.node import ANNOTATIONS, IN_CONTRACT, UNREACHED, Node, closure, reachable
from memind_lint.model.objects.body import essence
from memind_lint.model.objects.casing import has_api_name, is_own_field
from memind_lint.model.objects.error_codes import WrittenCode, codes_written_in
from memind_lint.model.objects.example import examples_along
from memind_lint.model.objects.inline_shapes import undeclared_shapes
from memind_lint.model.objects.operation import PLACEHOLDER, Operation, is_spread
from memind_lint.model.objects.path_items import parameters_of
from memind_lint.model.objects.subjects import Discriminator, Link, PathEntry, ReferenceWithSiblings, Server, links_of
from memind_lint.model.schema.composition import enclosing_branches, may_be_date_time, outermost
from memind_lint.model.schema.contradictions import (
    RANGE_KEYWORDS,
    crossed_limits,
    fits_type,
    has_mistyped_enum,
    may_have_limits,
)
from memind_lint.model.schema.flatten import UNION_KEYWORDS
from memind_lint.model.schema.json_types import has_type, json_key, json_type
from memind_lint.model.schema.keywords import KEYWORD_TYPES
from memind_lint.model.validate.assertions import is_date_time
from memind_lint.model.validate.official_schemas import HTTP_TOKEN
from memind_lint.model.validate.patterns import Pattern, read_pattern
from memind_lint.model.validate.rejection import rejection
from memind_lint.model.validate.values import judge


def successes_known(operation: Operation) -> bool:
    """Whether every success response could be read. One that cannot may be anything, such as a download."""
    return operation.responses_known and all(response.known for response in operation.successes)
