"""Endpoints and their answers as subjects, with what the rules on code need to judge them."""

from collections.abc import Iterable, Iterator

from memind_lint.scan.drift.routes import Documented
from memind_lint.scan.facts import Answer, Endpoint
from memind_lint.scan.results import Results


class JudgedEndpoint:
    """An endpoint, with the results that its answers are read by and the documents that it is compared with."""

    def __init__(self, endpoint: Endpoint, results: Results, documented: Documented) -> None:
        self.endpoint = endpoint
        self.results = results
        self.documented = documented
        self.address, self.reach = endpoint.address, endpoint.reach


class JsonAnswer:
    """One answer of an endpoint that answers JSON."""

    def __init__(self, answer: Answer, endpoint: Endpoint, results: Results) -> None:
        self.answer = answer
        self.endpoint = endpoint
        self.results = results
        self.address, self.reach = answer.address, endpoint.reach


def json_answers(endpoints: Iterable[Endpoint], results: Results) -> Iterator[JsonAnswer]:
    for endpoint in endpoints:
        if endpoint.answers_json:
            yield from (JsonAnswer(answer, endpoint, results) for answer in endpoint.handler.answers)
