"""Drafts a profile from one document or several."""

from collections.abc import Sequence

from memind_lint.api import Contract, Document
from memind_lint.app.plan import Plan
from memind_lint.config.profile_loader import load_profile, merged
from memind_lint.config.settings import DEFAULT_PROFILE
from memind_lint.config.value import ConfigValue, read_config
from memind_lint.contract.scope import PATH_PREFIX
from memind_lint.core.errors import LintError
from memind_lint.infer.draft import ProfileDraft
from memind_lint.infer.errors import infer_code_route, infer_codes, infer_statuses
from memind_lint.infer.http import infer_bodiless, infer_media_types, infer_time_zone
from memind_lint.infer.naming import infer_casing
from memind_lint.infer.paging import infer_paging, infer_whole_lists
from memind_lint.infer.pool import pooled
from memind_lint.infer.prefixes import infer_prefixes, infer_probes
from memind_lint.infer.rule_levels import infer_rule_levels
from memind_lint.infer.shapes import infer_accepted, infer_error, infer_success

_HEADER = """\
# Drafted by `memind-lint init --infer` from what most of the API already does. Each note says how widely that holds.
# From here on it is your contract: change a value, or switch a rule on, to ask for more than the API does today.
"""


def draft_profile(path: str, plan: Plan, others: Sequence[str] = ()) -> str:
    """The text of the profile. Each step reads the documents under what the earlier ones have found."""
    files = [file for file in map(plan.reader.load, (path, *others)) if not file.syntax_error]
    if not files:
        read_config(path, plan.reader)  # refuses it with the line and the cause
    base = load_profile(DEFAULT_PROFILE, plan.reader.folder, plan.reader)
    draft = ProfileDraft()
    draft.set(("extends",), DEFAULT_PROFILE)
    draft.set(("replace",), ["shapes", "error-codes"])
    draft.set(("prefixes",), [])
    draft.set(("casing",), {})

    def as_drafted() -> Document:
        profile = merged(base, ConfigValue(draft.values, path, "the draft"))
        enforces_prefixes = ("rules", PATH_PREFIX) not in draft.notes
        contract = Contract(profile, plan.settings.exclude_paths, enforces_prefixes)
        return pooled([Document(file, plan.reader, contract) for file in files])

    document = as_drafted()
    if not document.operations:
        raise LintError(f"{files[0].name} has no operation to learn from; name the API's root document")
    infer_prefixes(document, draft)
    infer_probes(document, draft)
    document = as_drafted() if draft.values["prefixes"] or "exempt-paths" in draft.values else document
    infer_media_types(document, draft)
    infer_bodiless(document, draft)
    infer_time_zone(document, draft)
    document = as_drafted() if "media-types" in draft.values else document
    infer_casing(document, draft)
    infer_success(document, draft)
    infer_error(document, draft)
    infer_code_route(draft)
    infer_statuses(document, draft)
    document = as_drafted()
    infer_paging(document, draft)
    infer_accepted(document, draft)
    infer_codes(document, draft)
    document = as_drafted()
    infer_whole_lists(document, draft)
    document = as_drafted() if "optional" in draft.values["pagination"] else document
    infer_rule_levels(document, plan.catalogue.in_groups(name for name in base["rules"] if name != "source"), draft)
    return _HEADER + draft.text()
