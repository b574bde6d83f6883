"""Calls `check` in a DMOJ checker module: HOST MODULE INPUT ANSWER OUTPUT POINTS [JSON].

Prints the fraction on stdout and the feedback on stderr. The few names that such
modules import from DMOJ are stood in for, so that it need not be installed.
"""

import contextlib
import json
import runpy
import sys
import types
from pathlib import Path


class CheckerResult:
    def __init__(
        self,
        passed: bool,
        points: float,
        feedback: "str | None" = None,
        extended_feedback: "str | None" = None,
    ) -> None:
        self.passed = passed
        self.points = points
        self.feedback = feedback or extended_feedback


def utf8text(data: "bytes | str", errors: str = "strict") -> str:
    return data if isinstance(data, str) else data.decode(errors=errors)


def utf8bytes(data: "bytes | str") -> bytes:
    return data.encode() if isinstance(data, str) else data


def standard(process_output: bytes, judge_output: bytes, **_: object) -> bool:
    def lines(data: bytes) -> "list[list[bytes]]":
        return [line.split() for line in utf8bytes(data).splitlines() if line.split()]

    return lines(process_output) == lines(judge_output)


def stand_in(name: str, **members: object) -> None:
    module = sys.modules[name] = types.ModuleType(name)
    vars(module).update(members)
    parent, _, child = name.rpartition(".")
    if parent:
        setattr(sys.modules[parent], child, module)


def main() -> None:
    for package in ["dmoj", "dmoj.utils", "dmoj.checkers"]:
        stand_in(package)
    stand_in("dmoj.result", CheckerResult=CheckerResult)
    stand_in("dmoj.utils.unicode", utf8text=utf8text, utf8bytes=utf8bytes)
    stand_in("dmoj.checkers.standard", check=standard)

    module, given, answer, output, points, *extra = sys.argv[1:]
    worth = float(points) or 1.0
    arguments = {
        "judge_input": Path(given).read_bytes(),
        "point_value": worth,
        "submission_source": b"",
        "submission_language": "",
        "case_position": 0,
        "batch": 0,
        "binary_data": False,
        "execution_time": 0.0,
        "problem_id": "",
        **(json.loads(extra[0]) if extra else {}),
    }
    with contextlib.redirect_stdout(sys.stderr):
        check = runpy.run_path(module)["check"]
        result = check(Path(output).read_bytes(), Path(answer).read_bytes(), **arguments)
    if isinstance(result, CheckerResult):
        print(result.points / worth)
        print(result.feedback or "", file=sys.stderr)
    else:
        print(1 if result else 0)


main()
