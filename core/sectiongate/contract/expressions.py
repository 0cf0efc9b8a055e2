"""Arithmetic over parameters. Parsed into closures; the text never reaches `eval`."""

import ast
import math
import operator
import re
import unicodedata
import warnings
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, NamedTuple

from sectiongate.errors import suggest

Formula = str | float
Values = Mapping[str, float | str]
_Term = Callable[[Values], Any]

MAX_LENGTH = 2000
MAX_DEPTH = 100

_OUTSIDE_QUOTES = re.compile(r""""[^"]*"|'[^']*'|[#^]""")
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Not: operator.not_,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}
# Each with the fewest and the most arguments that it takes.
_FUNCTIONS: dict[str, tuple[Callable[..., float], int, int]] = {
    "sin": (lambda a: math.sin(math.radians(a)), 1, 1),
    "cos": (lambda a: math.cos(math.radians(a)), 1, 1),
    "tan": (lambda a: math.tan(math.radians(a)), 1, 1),
    "asin": (lambda x: math.degrees(math.asin(x)), 1, 1),
    "acos": (lambda x: math.degrees(math.acos(x)), 1, 1),
    "atan": (lambda x: math.degrees(math.atan(x)), 1, 1),
    "atan2": (lambda y, x: math.degrees(math.atan2(y, x)), 2, 2),
    "sqrt": (math.sqrt, 1, 1),
    "hypot": (math.hypot, 2, 2),
    "abs": (abs, 1, 1),
    "floor": (math.floor, 1, 1),
    "ceil": (math.ceil, 1, 1),
    # Halves go away from zero, as in Excel.
    "round": (lambda x: math.copysign(math.floor(abs(x) + 0.5), x), 1, 1),
    "min": (min, 2, 99),
    "max": (max, 2, 99),
}


class Expression(NamedTuple):
    text: str  # normalised, so that spacing is not drift
    names: tuple[str, ...]  # the parameters that it reads
    term: _Term

    def value(self, values: Values) -> float | None:
        """None where there is no answer, such as the root of a negative number."""
        try:
            result = float(self.term(values))
        except (ArithmeticError, ValueError, TypeError):
            return None
        return result if math.isfinite(result) else None


@cache
def expression(formula: Formula) -> Expression:
    """Raises ValueError, in the user's words, for anything but arithmetic."""
    text = " ".join(str(formula).split())
    if len(text) > MAX_LENGTH:
        raise ValueError(f"the expression is over the limit of {MAX_LENGTH:,} characters. Shorten it.")
    try:
        # Spreadsheet users write powers with ^, which in Python binds looser than +. Python would also
        # drop whatever follows a #, so that is made a character that it refuses.
        source = _OUTSIDE_QUOTES.sub(lambda found: {"^": "**", "#": "?"}.get(found[0], found[0]), text)
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source.removeprefix("=").lstrip(), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise ValueError(f'"{text[:80]}" is not arithmetic. Write it like "r1 + lining / 2".') from None
    level: list[ast.AST] = [tree]
    for _ in range(MAX_DEPTH + 1):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if level:
        raise ValueError(f"the expression is nested past the limit of {MAX_DEPTH}. Simplify it.")
    names: dict[str, None] = {}
    term = _compile(tree, names)
    return Expression(ast.unparse(tree), tuple(names), term)


def is_parameter_name(name: str) -> bool:
    """Whether an expression can spell it."""
    try:
        return expression(name).names == (name,) and unicodedata.is_normalized("NFKC", name)
    except ValueError:
        return False


def _compile(node: ast.expr, names: dict[str, None]) -> _Term:
    def applied(function: Callable[..., Any], *operands: ast.expr) -> _Term:
        terms = [_compile(operand, names) for operand in operands]
        return lambda values: function(*[term(values) for term in terms])

    match node:
        case ast.Constant(value=int() | float() as number):
            if abs(number) > 1e300:
                raise ValueError("a number in the expression is too large.")
            return lambda _: float(number)
        case ast.Name(id="pi"):
            return lambda _: math.pi
        case ast.Name(id=name):
            names[name] = None
            return lambda values: values[name]
        case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
            function = _OPERATORS[type(op)]
            # float() keeps a text choice from being repeated by * or joined by +.
            return applied(lambda a, b: function(float(a), float(b)), left, right)
        case ast.UnaryOp(op=unary, operand=operand) if type(unary) in _OPERATORS:
            return applied(_OPERATORS[type(unary)], operand)
        case ast.Compare(
            left=left, ops=[ast.Eq() | ast.NotEq() as test], comparators=[ast.Constant(str() as word)]
        ):
            return applied(lambda value: _OPERATORS[type(test)](value, word), left)
        case ast.Compare(left=left, ops=[test], comparators=[right]) if type(test) in _OPERATORS:
            return applied(_OPERATORS[type(test)], left, right)
        case ast.BoolOp(op=joiner, values=operands):
            combine = all if isinstance(joiner, ast.And) else any
            return applied(lambda *truths: combine(truths), *operands)
        case ast.IfExp(test=condition, body=body, orelse=other):
            test_of, body_of, other_of = (_compile(n, names) for n in (condition, body, other))
            return lambda values: body_of(values) if test_of(values) else other_of(values)
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
            return applied(_function(name, len(arguments)), *arguments)
    raise ValueError(
        f'"{ast.unparse(node)[:80]}" is not allowed. Use numbers with a decimal point, parameters, '
        "+ - * / ^ and functions such as sqrt()."
    )


def _function(name: str, argument_count: int) -> Callable[..., float]:
    if name.lower() not in _FUNCTIONS:
        raise ValueError(f'there is no function "{name}". {suggest(name, _FUNCTIONS)}')
    function, fewest, most = _FUNCTIONS[name.lower()]
    if not fewest <= argument_count <= most:
        raise ValueError(f"{name}() cannot take {argument_count} values.")
    return function
