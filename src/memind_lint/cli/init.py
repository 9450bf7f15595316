"""`memind-lint init`"""

import os

from memind_lint.app.options import Options
from memind_lint.app.plan import Plan
from memind_lint.app.run import run_plans
from memind_lint.cli.arguments import Parser
from memind_lint.config.profile_loader import load_profile
from memind_lint.config.settings import DEFAULT_PROFILE, FILE_NAME, settings_at
from memind_lint.core.errors import LintError
from memind_lint.core.words import counted, joined
from memind_lint.infer.profile import draft_profile
from memind_lint.infer.project import rulesets_in, settings_text, sources_below
from memind_lint.load.read import Reader
from memind_lint.load.workspace.documents import documents_below
from memind_lint.load.workspace.paths import relative_name
from memind_lint.load.write import write_atomically
from memind_lint.report.escaping import printable

_DRAFT_NAME = "api-profile.yaml"


def declare(parser: Parser) -> None:
    parser.value("--infer", "PATH", "Also draft a profile from what most of this document or folder does.")
    parser.value(
        "--profile",
        "NAME|FILE",
        f"The contract to write into the settings. With --infer, the file to draft. Default: {_DRAFT_NAME}.",
    )


def command(infer: str | None, profile: str | None) -> None:
    """Find the documents and sources below the current folder, and write memind-lint.toml. No file is overwritten."""
    here, reader = os.path.realpath(os.getcwd()), Reader()
    existing = settings_at(here, reader)
    if not infer:
        if existing:
            raise LintError(f"{existing.name} already holds the settings; edit it, or remove them to start again")
        profile = profile or ("openapi" if rulesets_in(here) else DEFAULT_PROFILE)  # a ruleset is a house style already
        load_profile(profile, here, reader)
        _write_settings(documents_below(here, reader), profile, here, reader)
        return
    profile = profile or _DRAFT_NAME
    if not profile.endswith((".yaml", ".yml")):
        raise LintError(f"a draft is written as YAML; with --infer, give --profile a name such as {_DRAFT_NAME}")
    if os.path.lexists(profile):
        raise LintError(f"{profile} exists already; remove it, or name another file with --profile")
    named = reader.resolve(infer)
    documents = documents_below(named, reader) if os.path.isdir(named) else [named]
    if not documents:
        raise LintError(f"there is no OpenAPI document in {infer}; name one, or a folder that has some")
    draft = draft_profile(documents[0], Plan(Options()), documents[1:])
    write_atomically(profile, [draft.encode()])
    before, after = (_count_findings(documents, name) for name in (DEFAULT_PROFILE, profile))
    where = counted(len(documents), "document") if documents[1:] else reader.name(documents[0])
    _say(f"Wrote {profile}. It leaves {counted(after, 'finding')} in {where},")
    _say(f"where {DEFAULT_PROFILE} has {before:,}. Its notes say how widely each convention holds.")
    if existing:
        _say(f'{existing.name} is unchanged. To use the draft, set profile = "{relative_name(profile, here)}" there.')
    else:
        _write_settings(documents, relative_name(profile, here), here, reader)


def _count_findings(documents: list[str], profile: str) -> int:
    plan = Plan(Options(documents, profile=profile, settings_baseline=False))
    plan.settings.contract = None  # written against another profile than the draft
    return len(run_plans([plan]).findings)


def _write_settings(documents: list[str], profile: str, here: str, reader: Reader) -> None:
    rulesets = rulesets_in(here)
    found = {
        "document": [relative_name(path, here) for path in documents],
        "source": [relative_name(path, here) for path in sources_below(here, reader)],
    }
    if os.path.lexists(FILE_NAME):
        raise LintError(f"{FILE_NAME} exists already, but is not a file that can be read; remove it")
    text = settings_text(found["document"], found["source"], profile, rulesets)
    write_atomically(FILE_NAME, [text.encode(errors="replace")])
    if any(found.values()):
        listed = joined(counted(len(paths), noun) for noun, paths in found.items())
        _say(f"Wrote {FILE_NAME}, with {listed}. Run memind-lint to check them.")
    else:
        _say(f"Wrote {FILE_NAME}, but found no OpenAPI document and no routes in code. List yours there.")
    for name in rulesets:
        _say(
            f"It runs the Spectral ruleset {name} beside the profile {profile}; for that alone, pass --select spectral."
        )
    for name in () if rulesets else rulesets_in(here, ("js", "mjs", "cjs")):
        _say(f'{name} is JavaScript, and cannot be run. Write its rules in YAML, and list that under "rulesets".')


def _say(text: str) -> None:
    print(printable(text))
