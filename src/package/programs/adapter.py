#!/usr/bin/env python3
"""Lets a judge call the program in SETTINGS, which speaks another protocol."""

import importlib
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

SETTINGS = json.loads("{}")
PROGRAM: str = SETTINGS["program"]
CREDIT: str = SETTINGS["credit"]
# What the program gives the right answer, if it counts in points.
FULL_POINTS: float = SETTINGS["full_points"]
ARGUMENTS = {
    "testlib": ["input", "output", "answer"],
    "kattis": ["input", "answer", "./"],
    "cms": ["input", "answer", "output"],
    "lemon": ["input", "output", "answer", "100", "score", "message"],
    "dmoj": ["module.py", "input", "answer", "output", "1"],
    "themis": [],
}


def run(folder: Path, arguments: list[str], stdin: bytes) -> tuple[int, str, str]:
    (folder / "program.py").write_text(SETTINGS["source"], encoding="utf-8")
    command = [sys.executable, "program.py", *arguments]
    result = subprocess.run(
        command, input=stdin, capture_output=True, check=False, cwd=folder
    )
    texts = [text.decode(errors="replace") for text in (result.stdout, result.stderr)]
    return result.returncode, texts[0].strip(), texts[1]


def testlib_fraction(status: int, said: str) -> float:
    if found := re.search(r"^partially correct \((.+?)\)", said, re.MULTILINE):
        return float(found[1]) / 100
    if status != 7:
        return {0: 1, 1: 0, 2: 0, 4: 0, 8: 0}[status]
    if found := re.search(r"^partial (\S+)/(\S+)", said, re.MULTILINE):
        return float(found[1]) / float(found[2])
    found = re.search(r"^points (\S+)", said, re.MULTILINE)
    points = float(found[1]) if found else 0
    return points / (FULL_POINTS if FULL_POINTS > 1 else 100 if points > 1 else 1)


def fraction_of(folder: Path, status: int, printed: str, said: str) -> float:
    if PROGRAM == "testlib":
        return testlib_fraction(status, said)
    if PROGRAM == "kattis" and status == 43:
        return 0
    if status != (42 if PROGRAM == "kattis" else 0):
        raise RuntimeError(f"the checker exited with {status}: {said}")
    if PROGRAM == "kattis":
        for name, full in [("score.txt", FULL_POINTS), ("score_multiplier.txt", 1)]:
            if (folder / name).exists():
                return float((folder / name).read_text()) / full
        return 1
    if PROGRAM == "lemon":
        return float((folder / "score").read_text()) / 100
    return float(printed.splitlines()[-1 if PROGRAM == "themis" else 0])


def judge(test: bytes, answer: bytes, output: bytes) -> tuple[float, str]:
    """The fraction that the output earns, and the checker's message."""
    files = {"input": test, "answer": answer, "output": output}
    files["module.py"] = SETTINGS["module"].encode()
    stdin = output
    if PROGRAM == "themis":
        stdin = b"test/\nwork/\n"
        inputs, outputs = SETTINGS["themis_names"]
        for place, content in [("test", answer), ("work", output)]:
            files.update({f"{place}/{name}": test for name in inputs})
            files.update({f"{place}/{name}": content for name in outputs})
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        status, printed, said = run(folder, ARGUMENTS[PROGRAM], stdin)
        fraction = min(fraction_of(folder, status, printed, said), 1.0)
    return (0.0 if fraction < 1 and CREDIT == "Lost" else float(fraction)), said


def check(
    process_output: bytes,
    judge_output: bytes,
    judge_input: bytes,
    point_value: float,
    **_: object,
) -> object:
    """What DMOJ calls, once it has imported this file."""
    fraction, _message = judge(
        bytes(judge_input), bytes(judge_output), bytes(process_output)
    )
    result = importlib.import_module("dmoj.result").CheckerResult
    return result(fraction > 0, fraction * point_value)


def validate() -> int:
    with tempfile.TemporaryDirectory() as folder:
        status, _, message = run(Path(folder), sys.argv[1:], sys.stdin.buffer.read())
    sys.stderr.write(message)
    return 42 if status in (0, 42) else 43


def tell_kattis(fraction: float, message: str) -> int:
    Path(sys.argv[3], "judgemessage.txt").write_text(message, encoding="utf-8")
    worth = int(sys.argv[-1]) if sys.argv[-2] == "--worth" else None
    if fraction <= 0 or (fraction < 1 and worth == 0):
        return 43
    if worth is not None:
        Path(sys.argv[3], "score.txt").write_text(f"{fraction * worth}\n")
    elif CREDIT != "Lost":
        Path(sys.argv[3], "score_multiplier.txt").write_text(f"{fraction}\n")
    return 42


def main() -> int:
    if SETTINGS["validator"]:
        return validate()
    test, answer = Path(sys.argv[1]).read_bytes(), Path(sys.argv[2]).read_bytes()
    if SETTINGS["judge"] == "kattis":
        return tell_kattis(*judge(test, answer, sys.stdin.buffer.read()))
    fraction, _ = judge(test, answer, Path(sys.argv[3]).read_bytes())
    print(fraction)
    word = "success" if fraction == 1 else "partial" if fraction > 0 else "wrong"
    print(f"translate:{word}", file=sys.stderr)
    return 0


if __name__ == "__main__":
    sys.exit(main())
