"""The two ways in which the contract's prose departs from its schemas. No other finding is dropped.

A bad request in an array gets its refusal inside a 200. And some rules cannot be put in a schema.
"""

import copy
import re

import schemathesis
from schemathesis.core.failures import AcceptedNegativeData
from schemathesis.openapi.checks import RejectedPositiveData

# These must fit the question, the graph, or a format.
MUST_FIT = ("/pins/", "/plan/steps/", "/after", "/files")
BEYOND_A_SCHEMA = [
    "there is no (model|graph) ",
    "is blank|has no words",
    "the text has no (options|question)",
    r"tokens; the limit|has \d+ bytes; the limit",
    r"target is \d+; it must be from 0",
    'influence is part of an explanation, and explain is "none"',
    "(graph|triples) and (triples|files) are both given|text is missing",
    "pins are for a question|more than the limit of 4096 parts",
    "inferring needs embeddings",
    r"may not hold \\u0000|NUL byte in object key|too big (negative )?integer",
]


@schemathesis.hook
def before_load_schema(context, raw_schema):
    """Covering every form of step takes 20,000 cases, and plans have a fuzzer of their own."""
    schemas = raw_schema["components"]["schemas"]
    scans = copy.deepcopy(schemas["Plan"])
    scans["properties"]["steps"]["items"] = schemas["PlanScan"]
    for name in "plan", "after":
        schemas["AskRequest"]["properties"][name]["oneOf"][0] = scans


@schemathesis.hook
def filter_failure(context, failure, case, response):
    if isinstance(failure, AcceptedNegativeData) and isinstance(case.body, list):
        return not any(it.get("error", {}).get("status") == 422 for it in response.json())
    if isinstance(failure, RejectedPositiveData) and response.status_code in (400, 422):
        problem = response.json()
        is_unfit = problem["code"] == "invalid_value" and problem["pointer"].startswith(MUST_FIT)
        return not (is_unfit or re.search("|".join(BEYOND_A_SCHEMA), problem["detail"]))
    return True
