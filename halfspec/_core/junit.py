"""JUnit XML, as CI systems read it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from xml.etree import ElementTree

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class JunitCase:
    name: str
    kind: str | None
    """One of "failure", "error" and "skipped", or None for a pass."""
    message: str
    details: str
    seconds: float = 0


def junit(name: str, cases: Sequence[JunitCase]) -> str:
    kinds = [case.kind for case in cases]
    totals = {
        "name": name,
        "tests": str(len(cases)),
        "failures": str(kinds.count("failure")),
        "errors": str(kinds.count("error")),
        "time": f"{sum(case.seconds for case in cases):.3f}",
    }
    root = ElementTree.Element("testsuites", totals)
    # Jenkins's schema allows this count only on a suite.
    suite = ElementTree.SubElement(root, "testsuite", totals, skipped=str(kinds.count("skipped")))
    for case in cases:
        attributes = {"classname": name, "name": case.name, "time": f"{case.seconds:.3f}"}
        element = ElementTree.SubElement(suite, "testcase", attributes)
        message = {"message": case.message} if case.kind else {}
        ElementTree.SubElement(element, case.kind or "system-out", message).text = case.details
    ElementTree.indent(root)
    text = _NOT_IN_XML.sub("\ufffd", ElementTree.tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="utf-8"?>\n{text}\n'
