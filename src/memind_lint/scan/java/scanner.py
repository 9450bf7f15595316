"""Scans a project's Java."""

import re

from memind_lint.scan.facts import Endpoint, Scan, Unread
from memind_lint.scan.files import Files
from memind_lint.scan.java.application_properties import ApplicationProperties
from memind_lint.scan.java.evaluate.comparisons import ComparisonSearch
from memind_lint.scan.java.evaluate.evaluator import JavaEvaluator
from memind_lint.scan.java.evaluate.project import JavaProject, TypeReference
from memind_lint.scan.java.evaluate.usages import JavaUsages
from memind_lint.scan.java.jackson.wire_types import JacksonTypes
from memind_lint.scan.java.spring.answers import AnswerReader
from memind_lint.scan.java.spring.controllers import ControllerReader
from memind_lint.scan.java.spring.failures import SpringFailures
from memind_lint.scan.java.spring.filters import refusals
from memind_lint.scan.java.spring.hierarchy import Hierarchy
from memind_lint.scan.java.syntax.units import TypeDeclaration
from memind_lint.scan.suppressions import MARKER
from memind_lint.scan.unread_jvm import unread_on_the_jvm


def scan(files: Files) -> Scan:
    project, settings = JavaProject(files), ApplicationProperties(files)
    evaluator = JavaEvaluator(project)
    usages = JavaUsages(evaluator)
    types = JacksonTypes(evaluator, usages, settings)
    answers = AnswerReader(evaluator, types, usages)
    hierarchy = Hierarchy(project)
    controllers = ControllerReader(evaluator, hierarchy, types, answers, settings)

    marks = hierarchy.marks
    is_marked = re.compile(rf"@[\w.]*(?:{'|'.join(map(re.escape, marks))})").search
    found = Scan()
    marked: list[TypeDeclaration] = []
    for file in project.scanned:
        text = file.text
        if file in files.named or MARKER in text or is_marked(text):
            declared = list(project.unit(file).types.values())
            for one in declared:
                declared += one.nested.values()
                facts = list(controllers.read(one))
                found.endpoints += [fact for fact in facts if isinstance(fact, Endpoint)]
                found.exception_handlers += [fact for fact in facts if not isinstance(fact, Endpoint)]
            marked += declared
    for file, span, kind in unread_on_the_jvm(project.scanned):
        project.unit(file)  # its declarations name the place
        found.unread.append(Unread.of_kind(file.address(span, "<routes>"), kind))
    found.unread += controllers.unread(marked, {one.address.file for one in found.unread})
    found.gaps = settings.gaps
    found.exception_handlers = list({one.address: one for one in found.exception_handlers}.values())
    found.failures = SpringFailures(project, hierarchy, settings, marked, found)
    found.middleware = list(refusals(project, evaluator, answers)) if found.endpoints else []
    branches = ComparisonSearch(evaluator)
    found.comparisons, found.switches = branches.comparisons, branches.switches
    found.given_to_foreign = usages.given_to_foreign
    found.types_named = lambda name: [types.of(TypeReference(name, one)) for one in usages.types_named(name)]
    return found
