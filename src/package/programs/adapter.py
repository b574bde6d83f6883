#!/usr/bin/env python3
"""Lets a judge call the program in SETTINGS, which speaks another protocol."""

import builtins
import contextlib
import importlib
import io
import json
import os
import re
import select
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path
from typing import Any

SETTINGS = json.loads("{}")
PROGRAM: str = SETTINGS["program"]
JUDGE: str = SETTINGS["judge"]
CREDIT: str = SETTINGS["credit"]
FLAGS: list[str] = SETTINGS["arguments"]
QUIT = os._exit
SCORE_FILES = ["score.txt", "score_multiplier.txt", "score"]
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
    command = [sys.executable, "program.py", *arguments, *FLAGS]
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


def fraction_of(scores: dict[str, str], status: int, printed: str, said: str) -> float:
    if PROGRAM == "testlib":
        return testlib_fraction(status, said)
    if PROGRAM == "kattis" and status == 43:
        return 0
    if status != (42 if PROGRAM == "kattis" else 0):
        raise RuntimeError(f"the checker exited with {status}: {said}")
    if PROGRAM == "kattis":
        for name, full in [("score.txt", FULL_POINTS), ("score_multiplier.txt", 1)]:
            if name in scores:
                return float(scores[name]) / full
        return 1
    if PROGRAM == "lemon":
        return float(scores["score"]) / 100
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
        written = [folder / name for name in SCORE_FILES if (folder / name).exists()]
        scores = {path.name: path.read_text() for path in written}
    return credited(fraction_of(scores, status, printed, said)), said


def credited(fraction: float) -> float:
    return 0.0 if fraction < 1 and CREDIT == "Lost" else min(float(fraction), 1.0)


class Memory(io.BytesIO):
    """A file that can still be read once the program has closed it."""

    def close(self) -> None:
        pass

    def as_text(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(self, encoding="utf-8", write_through=True)

    def said(self) -> str:
        return self.getvalue().decode(errors="replace")


class Line(io.FileIO):
    """To a solution, which may have answered and left before the last newline reaches it."""

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except BrokenPipeError:
            return len(data)

    def as_text(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(io.BufferedWriter(self), "utf-8", line_buffering=True)


def run_in_place(arguments: list[str]) -> int:
    """Runs the program in this process, since a judge's sandbox may allow no other."""
    vars(os)["_exit"] = sys.exit
    sys.argv = ["program.py", *arguments, *FLAGS]
    module = {"__name__": "__main__", "__file__": __file__}
    try:
        exec(compile(SETTINGS["source"], "program.py", "exec"), module)  # noqa: S102
    except SystemExit as ending:
        if isinstance(ending.code, str):
            print(ending.code, file=sys.stderr)
        return 1 if isinstance(ending.code, str) else ending.code or 0
    return 0


def converse() -> tuple[float, str]:
    """Like `judge`, for a program that has the judge's streams, or its folder, for its own."""
    test, log, answer, feedback = sys.argv[1], os.devnull, os.devnull, "./"
    if JUDGE == "kattis":
        answer, feedback = sys.argv[2:4]
    elif JUDGE == "cms":
        test = f"/dev/fd/{os.dup(0)}"
        # In the order in which the solution opens them.
        for stream, name, mode in [(1, sys.argv[2], os.O_WRONLY), (0, sys.argv[1], os.O_RDONLY)]:
            fifo = os.open(name, mode)
            os.dup2(fifo, stream)
            os.close(fifo)
    else:
        log, answer = [*sys.argv[2:], answer][:2]
    fifos = {f"/dev/fd/{stream}": stream for stream in (0, 1)}
    kept: dict[str, Memory] = {}
    real_open = builtins.open

    def stand_in(file: Any, mode: str = "r", *rest: Any, **named: Any) -> Any:
        if fifos.get(str(file)) == 1:
            return Line(1, "w") if "b" in mode else Line(1, "w").as_text()
        name = os.path.basename(str(file))
        is_kept = name in SCORE_FILES or (JUDGE != "kattis" and str(file) != log)
        if str(file) in fifos or "r" in mode or isinstance(file, int) or not is_kept:
            return real_open(fifos.get(str(file), file), mode, *rest, **named)
        memory = kept.setdefault(name, Memory())
        return memory if "b" in mode else memory.as_text()

    printed, said = Memory(), Memory()
    sys.stdout, sys.stderr = Line(1, "w", closefd=False).as_text(), said.as_text()
    if PROGRAM == "cms":
        sys.stdin, sys.stdout = real_open(test, encoding="utf-8"), printed.as_text()
    vars(builtins)["open"] = vars(io)["open"] = stand_in
    arguments = {
        "testlib": [test, log, answer] if SETTINGS["keeps_log"] else [test, answer],
        "kattis": [test, answer, feedback],
        "cms": list(fifos),
    }
    try:
        status = run_in_place(arguments[PROGRAM])
    except (AssertionError, EOFError, BrokenPipeError) as error:
        return 0, repr(error)
    except (ValueError, IndexError):
        # What comes of reading a line from a solution that has left.
        if not select.select([0], [], [], 0)[0] or os.read(0, 1):
            raise
        return 0, "the solution ended too early"
    finally:
        vars(builtins)["open"] = vars(io)["open"] = real_open
        sys.stderr = sys.__stderr__
    scores = {name: memory.said() for name, memory in kept.items()}
    fraction = fraction_of(scores, status, printed.said().strip(), said.said())
    return credited(fraction), said.said()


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


def tell_kattis(fraction: float, message: str, words: list[str]) -> int:
    if message:
        Path(words[3], "judgemessage.txt").write_text(message, encoding="utf-8")
    worth = int(words[-1]) if words[-2] == "--worth" else None
    if fraction <= 0 or (fraction < 1 and worth == 0):
        return 43
    # Only the last run of several is scored.
    if Path(words[3], "nextpass.in").exists():
        return 42
    if worth is not None:
        Path(words[3], "score.txt").write_text(f"{fraction * worth}\n")
    elif CREDIT != "Lost":
        Path(words[3], "score_multiplier.txt").write_text(f"{fraction}\n")
    return 42


def tell_testlib(fraction: float, message: str) -> int:
    """In the words that Hydro goes by, and with DMOJ's form of a fraction."""
    if fraction in (0, 1):
        print("ok" if fraction else "wrong answer", message, file=sys.stderr)
        return 0 if fraction else 1
    ratio = f"partial {int(fraction * 10**6)}/{10**6}"
    print(ratio if CREDIT == "Ratio" else f"points {fraction} ", file=sys.stderr)
    return 7


def main() -> int:
    words, purpose = sys.argv[:], SETTINGS["purpose"]
    if purpose == "Validating":
        return validate()
    score_stream = os.dup(1) if JUDGE == "cms" else 1
    if purpose == "Interacting":
        fraction, message = converse()
    elif JUDGE == "kattis":
        test, answer = (Path(name).read_bytes() for name in words[1:3])
        fraction, message = judge(test, answer, sys.stdin.buffer.read())
    else:
        test, second, third = (Path(name).read_bytes() for name in words[1:4])
        answer, output = (second, third) if JUDGE == "cms" else (third, second)
        fraction, message = judge(test, answer, output)
    if JUDGE == "kattis":
        return tell_kattis(fraction, message, words)
    if JUDGE != "cms":
        return tell_testlib(fraction, message)
    os.write(score_stream, f"{fraction}\n".encode())
    word = "success" if fraction == 1 else "partial" if fraction > 0 else "wrong"
    print(f"translate:{word}", file=sys.stderr)
    return 0


def end(status: int) -> None:
    """Python's own ending would change the status if the solution had closed its input."""
    with contextlib.suppress(OSError, ValueError):
        sys.stdout.flush()
    sys.stderr.flush()
    QUIT(status)


if __name__ == "__main__":
    try:
        end(main())
    except Exception:  # noqa: BLE001
        traceback.print_exc()
        end(3)
