"""Rewrites source.py, beside this file, as twin.py, which counts its blocks and its comparisons.

With the argument `mutants`, the twin holds mutants in their place.
map.json gets what `Map` of trace.rs holds. It needs Python 3.9.
"""

from __future__ import annotations

import ast
import json
import sys
from pathlib import Path

from mutate import Mutator, is_compiled

NAMES = "_w_hits, _w_hit, _w_check, _w_compare, _w_meets, _w_force"

# In the order of `_w_tests`.
OPERATORS = {
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
}

# Statements after one of these start a new block, since control may not come back.
BRANCHING = (ast.If, ast.For, ast.While, ast.Try, ast.With)


def expression(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


def call(name: str, *arguments: ast.expr) -> ast.expr:
    return ast.Call(expression(name), list(arguments), [])


class Instrumenter(ast.NodeTransformer):
    def __init__(self) -> None:
        self.blocks: list[list[int]] = []
        self.sites: list[int] = []

    def new_block(self, *lines: int) -> int:
        self.blocks.append(list(lines))
        return len(self.blocks) - 1

    def counted(self, body: list[ast.stmt], may_repeat: bool) -> list[ast.stmt]:
        result: list[ast.stmt] = []
        block = None
        for statement in body:
            if block is None:
                block = self.new_block()
                count = f"_w_hits[{block}] += 1"
                if may_repeat and not result:
                    count += f"\nif not _w_hits[{block}] & 1023: _w_check()"
                result += ast.parse(count).body
            self.blocks[block].append(statement.lineno)
            result.append(statement)
            if isinstance(statement, BRANCHING):
                block = None
        return result

    def reached(self, node: ast.expr) -> ast.expr:
        hit = call("_w_hit", ast.Constant(self.new_block()))
        return ast.BoolOp(ast.Or(), [hit, node])

    def generic_visit(self, node: ast.AST) -> ast.AST:
        if is_compiled(node):
            return node
        super().generic_visit(node)
        if isinstance(node, ast.IfExp):
            node.body, node.orelse = self.reached(node.body), self.reached(node.orelse)
        elif isinstance(node, ast.BoolOp):
            node.values[1:] = map(self.reached, node.values[1:])
        elif isinstance(node, ast.Lambda):
            node.body = self.reached(node.body)
        elif isinstance(node, ast.comprehension):
            node.ifs.insert(0, self.reached(ast.Constant(True)))
        elif not isinstance(node, ast.ClassDef):
            may_repeat = isinstance(node, (ast.For, ast.While, ast.FunctionDef))
            for field in ("body", "orelse", "finalbody"):
                if hasattr(node, field):
                    setattr(node, field, self.counted(getattr(node, field), may_repeat))
        return node

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        """What may stand inside an f-string differs between versions."""
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        operands = [node.left, *node.comparators]
        # Splitting a chain evaluates its middle twice.
        is_splittable = not any(
            isinstance(part, (ast.Call, ast.NamedExpr))
            for middle in operands[1:-1]
            for part in ast.walk(middle)
        )
        if not is_splittable or any(type(it) not in OPERATORS for it in node.ops):
            return node
        links = []
        for operator, left, right in zip(node.ops, operands, operands[1:]):
            test = expression(f"_w_tests[{list(OPERATORS).index(type(operator))}]")
            site = ast.Constant(len(self.sites))
            links.append(call("_w_compare", site, test, left, right))
            self.sites.append(node.lineno)
        return ast.BoolOp(ast.And(), links) if links[1:] else links[0]


def imported(tree: ast.Module) -> list[str]:
    names: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            names.add(node.module)
    return sorted(names)


def is_future(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.ImportFrom) and statement.module == "__future__"


def main() -> None:
    sys.setrecursionlimit(10_000)
    folder = Path(__file__).parent
    tree = ast.parse((folder / "source.py").read_text("utf-8"))
    futures = [ast.unparse(it) for it in tree.body if is_future(it)]
    tree.body = [it for it in tree.body if not is_future(it)]
    tests = ", ".join(f"lambda a, b: a {sign} b" for sign in OPERATORS.values())
    head = [
        *futures,
        (folder / "runtime.py").read_text("utf-8"),
        f"{NAMES} = _whittle_start({imported(tree)})",
        f"_w_tests = {tests}",
    ]
    instrumenter, mutator = Instrumenter(), Mutator()
    if sys.argv[1] == "mutants":
        mutator.visit(tree)
        instrumenter.blocks = [[]] * (2 * len(mutator.mutants) + 2)
    else:
        instrumenter.visit(tree)
    twin = "\n".join([*head, ast.unparse(ast.fix_missing_locations(tree)), ""])
    compile(twin, "twin.py", "exec", dont_inherit=True)
    (folder / "twin.py").write_text(twin, "utf-8")
    places = {
        "blocks": instrumenter.blocks,
        "sites": instrumenter.sites,
        "mutants": mutator.mutants,
    }
    (folder / "map.json").write_text(json.dumps(places), "utf-8")


main()
