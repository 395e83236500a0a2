"""Counts the results of one release's run, and fails on any that the release's age does not explain.

Usage: report.py VERSION SUREFIRE_DIRECTORY
"""

import re
import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

# The server lacks a type or function of a test's own SQL, or a layout that the connector would refuse at start.
LACKING = re.compile(
    r"StatementException: Code: (46|50)\. "
    r"|StatementException: .*Nested type \S+ cannot be inside Nullable"
    r"|Invalid version for (Object|Dynamic) structure"
    r"|needs ClickHouse [\d.]+ or later"
)


def numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".")]


def known_differences(version: str) -> list[tuple[str, str]]:
    """The name of each test that is known to fail on this release, with a pattern for its message."""
    known = []
    for line in Path(__file__).with_name("differences.txt").read_text().splitlines():
        if line and not line.startswith("#"):
            before, test, message = line.split(maxsplit=2)
            if before == "any" or numbers(version) < numbers(before):
                known.append((test, message))
    return known


def main() -> int:
    version = sys.argv[1]
    known = known_differences(version)
    counts: Counter[str] = Counter()
    for report in Path(sys.argv[2]).glob("TEST-*.xml"):
        for case in ElementTree.parse(report).iter("testcase"):
            name = f"{case.attrib['classname'].rsplit('.', 1)[1]}.{case.attrib['name']}"
            fault = "".join(each.text or "" for each in case if each.tag in ("failure", "error"))
            if case.find("skipped") is not None or LACKING.search(fault):
                counts["lacking"] += 1
            elif not fault:
                counts["passed"] += 1
            elif any(name.startswith(test) and re.search(message, fault) for test, message in known):
                counts["known"] += 1
            else:
                counts["failed"] += 1
                print(f"  {name}: {' '.join(fault.split(chr(9) + 'at ')[0].split())[:600]}")
    print(
        f"ClickHouse {version}: {counts['passed']} passed, {counts['failed']} failed,"
        f" {counts['lacking']} skipped for what the release or the front lacks,"
        f" {counts['known']} differ as differences.txt says"
    )
    return 1 if counts["failed"] or not counts["passed"] else 0


if __name__ == "__main__":
    sys.exit(main())
