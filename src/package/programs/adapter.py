#!/usr/bin/env python3
"""Lets a judge call the program in SETTINGS, which speaks another protocol."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

SETTINGS = json.loads("{}")
SPEAKS_KATTIS = SETTINGS["program"] == "kattis"
RIGHT = 42 if SPEAKS_KATTIS else 0
WRONG = [43] if SPEAKS_KATTIS else [1, 2, 4, 7, 8]


def run(folder: str, arguments: list[str], stdin: bytes) -> tuple[int, str]:
    program = Path(folder, "program.py")
    program.write_text(SETTINGS["source"], encoding="utf-8")
    command = [sys.executable, str(program), *arguments]
    result = subprocess.run(command, input=stdin, capture_output=True, check=False)
    return result.returncode, result.stderr.decode(errors="replace")


def is_right(test: bytes, answer: bytes, output: bytes) -> tuple[bool, str]:
    with tempfile.TemporaryDirectory() as folder:
        for name, content in [("test", test), ("answer", answer), ("output", output)]:
            Path(folder, name).write_bytes(content)
        names = (
            ["test", "answer", ""] if SPEAKS_KATTIS else ["test", "output", "answer"]
        )
        status, message = run(folder, [f"{folder}/{name}" for name in names], output)
    if status != RIGHT and status not in WRONG:
        raise RuntimeError(f"the checker exited with {status}: {message}")
    return status == RIGHT, message


def check(
    process_output: bytes, judge_output: bytes, judge_input: bytes, **_: object
) -> bool:
    """What DMOJ calls, once it has imported this file."""
    return is_right(bytes(judge_input), bytes(judge_output), bytes(process_output))[0]


def validate() -> int:
    with tempfile.TemporaryDirectory() as folder:
        status, message = run(folder, sys.argv[1:], sys.stdin.buffer.read())
    sys.stderr.write(message)
    return 42 if status in (0, 42) else 43


def main() -> int:
    if SETTINGS["validator"]:
        return validate()
    test, answer = Path(sys.argv[1]).read_bytes(), Path(sys.argv[2]).read_bytes()
    if SETTINGS["judge"] == "kattis":
        right, message = is_right(test, answer, sys.stdin.buffer.read())
        Path(sys.argv[3], "judgemessage.txt").write_text(message, encoding="utf-8")
        return 42 if right else 43
    right, _ = is_right(test, answer, Path(sys.argv[3]).read_bytes())
    print("1.0" if right else "0.0")
    print("translate:success" if right else "translate:wrong", file=sys.stderr)
    return 0


if __name__ == "__main__":
    sys.exit(main())
