"""Rewrites a syntax tree so that it holds many mutants, of which a run chooses one.

`_w_meets(number, differs)` says whether that mutant is the chosen one, and notes whether it would
change anything here. mutate/ does the same for C and C++.
"""

from __future__ import annotations

import ast
import copy
from collections.abc import Callable

MOST_MUTANTS = 3000

BOUNDARIES: dict[type[ast.cmpop], type[ast.cmpop]] = {
    ast.Lt: ast.LtE,
    ast.LtE: ast.Lt,
    ast.Gt: ast.GtE,
    ast.GtE: ast.Gt,
}

# Only statements that do something are dropped: a first assignment would only leave a NameError.
DROPPABLE = (ast.Expr, ast.AugAssign, ast.Break, ast.Continue)


def filled(template: str, **parts: ast.expr) -> ast.expr:
    """The expression, with these in place of the names that it has for them."""

    class Filler(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            return parts.get(node.id, node)

    result: ast.expr = Filler().visit(ast.parse(template, mode="eval").body)
    return result


def is_compiled(node: ast.AST) -> bool:
    """Numba cannot compile calls to the runtime."""
    decorators = map(ast.unparse, getattr(node, "decorator_list", []))
    return any("jit" in it or "vectorize" in it or "export" in it for it in decorators)


def is_pure(node: ast.expr) -> bool:
    return not any(
        isinstance(part, ast.NamedExpr)
        or (isinstance(part, ast.Call) and ast.unparse(part.func) not in ("len", "abs"))
        for part in ast.walk(node)
    )


def integer(node: ast.expr) -> int | None:
    if isinstance(node, ast.Constant) and type(node.value) is int:
        return node.value
    return None


def with_field(node: ast.expr, field: str, value: object) -> ast.expr:
    changed = copy.copy(node)
    setattr(changed, field, value)
    return changed


def nudged(node: ast.expr) -> list[ast.expr]:
    value = integer(node)
    return [] if value is None else [ast.Constant(value - 1), ast.Constant(value + 1)]


def operations(node: ast.BinOp) -> list[ast.expr]:
    if any(isinstance(it, (ast.List, ast.JoinedStr)) for it in (node.left, node.right)):
        return []
    changes = [with_field(node, "right", it) for it in nudged(node.right)]
    if isinstance(node.op, ast.Mod):
        changes.append(node.left)
    elif isinstance(node.op, ast.FloorDiv):
        changes.append(filled("int(a / b)", a=node.left, b=node.right))
    elif isinstance(node.op, (ast.Add, ast.Sub)) and not changes:
        other = ast.Sub() if isinstance(node.op, ast.Add) else ast.Add()
        changes.append(with_field(node, "op", other))
    return changes


def comparisons(node: ast.Compare) -> list[ast.expr]:
    def put(items: list[ast.AST], at: int, item: ast.AST) -> list[ast.AST]:
        return [*items[:at], item, *items[at + 1 :]]

    changes = []
    for at, (operator, right) in enumerate(zip(node.ops, node.comparators)):
        if type(operator) in BOUNDARIES:
            other = BOUNDARIES[type(operator)]()
            changes.append(with_field(node, "ops", put([*node.ops], at, other)))
        for value in nudged(right):
            operands = put([*node.comparators], at, value)
            changes.append(with_field(node, "comparators", operands))
    return changes


def variants(node: ast.expr) -> list[ast.expr]:
    """What may be written for this very node by mistake."""
    if isinstance(node, ast.BinOp):
        return operations(node)
    if isinstance(node, ast.Compare):
        return comparisons(node)
    if isinstance(node, ast.BoolOp):
        terms = node.values
        fewer = ([*terms[:at], *terms[at + 1 :]] for at in range(len(terms)))
        return [ast.BoolOp(node.op, it) if it[1:] else it[0] for it in fewer]
    if isinstance(node, ast.Call) and ast.unparse(node.func) == "range":
        short = [filled("r[1:]", r=node), filled("r[:-1]", r=node)]
        return short if node.args else []
    return []


class Mutator(ast.NodeTransformer):
    def __init__(self) -> None:
        self.mutants: list[dict[str, object]] = []

    def add(self, node: ast.expr | ast.stmt, becomes: str) -> int:
        mutant = {"line": node.lineno, "from": ast.unparse(node), "to": becomes}
        self.mutants.append(mutant)
        return len(self.mutants)

    def switched(
        self,
        node: ast.expr,
        changes: list[ast.expr],
        within: Callable[[ast.expr], ast.AST],
    ) -> ast.expr:
        """`node`, with the mutants that `within` gives it, unless one of `changes` is chosen."""
        original = copy.deepcopy(node)
        changes = copy.deepcopy(changes) if len(self.mutants) < MOST_MUTANTS else []
        numbers = [self.add(node, ast.unparse(change)) for change in changes]
        result = within(node)
        assert isinstance(result, ast.expr)
        for number, change in zip(numbers, changes):
            # A boundary matters only at a tie, which is cheap to tell.
            is_cheap = isinstance(original, ast.Compare) and is_pure(original)
            differs = "a is not b" if is_cheap else "True"
            test = filled(f"_w_meets({number}, {differs})", a=original, b=change)
            result = ast.IfExp(test, change, result)
        return result

    def forced(self, test: ast.expr) -> ast.expr:
        numbers = [self.add(test, str(to)) for to in (False, True)]
        return filled(f"_w_force({numbers[0]}, not not c)", c=self.visit(test))

    def visit(self, node: ast.AST) -> ast.expr:
        result: object
        if is_compiled(node) or isinstance(node, (ast.JoinedStr, ast.Assert, ast.arg)):
            result = node
        elif isinstance(node, ast.expr):
            result = self.switched(node, variants(node), self.generic_visit)
        elif isinstance(node, ast.stmt):
            result = self.statement(node)
        else:
            result = self.generic_visit(node)
        return result  # type: ignore[return-value]

    def statement(self, node: ast.stmt) -> ast.AST:
        if isinstance(node, ast.If):
            test, node.test = self.forced(node.test), ast.Constant(True)
            self.generic_visit(node)
            node.test = test
            return node
        if isinstance(node, (ast.Assign, ast.Return)) and node.value:
            changes = nudged(node.value)
            if changes:
                node.value = self.switched(node.value, changes, self.visit)
                return node
        is_update = isinstance(node, ast.Assign) and node.col_offset > 0
        is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        if (isinstance(node, DROPPABLE) or is_update) and not is_text:
            test = filled(f"not _w_meets({self.add(node, '')}, True)")
            self.generic_visit(node)
            return ast.If(test, [node], [])
        self.generic_visit(node)
        if isinstance(node, (ast.For, ast.While, ast.FunctionDef)):
            node.body.insert(0, ast.Expr(filled("_w_hit(0)")))
        return node
