"""The media types that code answers in."""

import re

from memind_lint.api import Address, Contract, Problem, Problems, rule
from memind_lint.api.code import NOT_JSON, NULL, Code
from memind_lint.api.internal import Unknown, essence
from memind_lint.checks.envelope import rules as envelope

_NOT_TOLD = "media type(s) that could not be worked out"
_SETS_MEDIA_TYPE = r"""(?i)(?:\.(?:content_type|mimetype|media_type)|\[["']content-type["']\])\s*=[^=]|contentType\("""


@rule("source/media-type", follows=envelope.media_type, needs_key="media-types")
def media_type(code: Code, contract: Contract) -> Problems:
    """A handler's JSON has the media type that the profile lists under `media-types`.

    In Python it is read from the response that is returned, or else from the route and its response class. In Spring
    it is read from `produces`, for results only. Nothing is concluded in a file that sets a media type on a response
    once that is made, nor anywhere if that file has middleware. Such answers are counted as skipped.
    """
    said: set[tuple[Address, str]] = set()
    doubtful = {file for file in code.files.scanned if re.search(_SETS_MEDIA_TYPE, file.text)}
    may_be_rewritten = any(re.search("(?i)middleware|after_request", file.text) for file in doubtful)
    for answer, endpoint in code.answers():
        role = "error" if answer.is_failure or not endpoint else "success" if answer.may_succeed else ""
        sent = answer.media_type
        if sent is None and endpoint and role == "success":
            sent = endpoint.handler.media_type
        if role not in contract.http.media_types or answer.body in (NULL, NOT_JSON):
            continue
        if not sent or may_be_rewritten or answer.address.file in doubtful:
            message = "The media type of this answer could not be worked out; check the document or a recording"
            reach = endpoint.reach if endpoint else 0
            code.noted_gaps.append(Unknown(answer.address, _NOT_TOLD, message, reach))
            continue
        fault = contract.http.media_type_fault(role, [essence(sent)])
        if fault and (answer.address, fault) not in said:
            said.add((answer.address, fault))
            yield Problem(answer.address, fault, (role,), about=endpoint, values=(essence(sent),))
