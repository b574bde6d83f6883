"""Starts a Python grader, and gives it the solution under whatever name it imports.

Whittle puts this file beside the grader's own, and adds a call of `run`.
"""

from __future__ import annotations

import os
import sys
from importlib.machinery import ModuleSpec, SourceFileLoader

FOLDER = os.path.dirname(os.path.abspath(__file__))


class SolutionFinder:
    """Asked last, so only for a name that is no standard module and no file of the grader's."""

    def __init__(self, solution: str) -> None:
        self.solution = solution
        self.was_asked = False

    def find_spec(
        self, name: str, path: object = None, target: object = None
    ) -> ModuleSpec | None:
        if self.was_asked or path is not None or not is_imported_by_a_grader():
            return None
        self.was_asked = True
        loader = SourceFileLoader(name, self.solution)
        spec = ModuleSpec(name, loader, origin=self.solution)
        spec.has_location = True
        return spec


def is_imported_by_a_grader() -> bool:
    frame = sys._getframe(2)
    while frame.f_back and "importlib" in frame.f_globals.get("__name__", ""):
        frame = frame.f_back
    return os.path.dirname(frame.f_code.co_filename) == FOLDER


def run_as_main(path: str, *other_names: str) -> None:
    module = type(sys)("__main__")
    module.__file__ = sys.argv[0] = path
    sys.modules.update(dict.fromkeys(["__main__", *other_names], module))
    with open(path, "rb") as file:
        code = compile(file.read(), path, "exec", dont_inherit=True)
    exec(code, vars(module))  # noqa: S102


def run(solution: str, grader: str | None) -> None:
    """With no `grader`, the files are a library that the solution imports."""
    solution = os.path.normpath(os.path.join(FOLDER, solution))
    if grader is None:
        run_as_main(solution)
        return
    finder = SolutionFinder(solution)
    sys.meta_path.append(finder)
    # A solution that imports the grader must find the one that is running.
    run_as_main(os.path.join(FOLDER, grader), os.path.splitext(grader)[0])
    if not finder.was_asked:
        sys.exit(f"{grader} never imported the solution")
