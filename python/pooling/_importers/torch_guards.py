"""Turns what `torch.export` assumed of the inputs' sizes into `cf.assert` ops.

Each assumption is first written as a Python expression, such as `input0.shape[3] > 8`. A saved
program keeps its guards in that form only, and it also serves as the message of the check.
"""

import ast
import re
from collections.abc import Iterator, Sequence
from functools import reduce
from typing import Any

import sympy
import torch
from torch.export import ExportedProgram
from torch.export.graph_signature import InputKind
from torch.utils._pytree import keystr, tree_leaves_with_path, tree_unflatten
from torch.utils._sympy.functions import FloorDiv
from torch.utils._sympy.printers import PythonPrinter

from .._native import Error
from .ir import Assertion, Index, Tensor, TextOp, Value, as_index, scalar_literal
from .torch_patterns import aten_name

_SIZE = re.compile(r"input(\d+)\.shape\[(\d+)\]")


def _user_inputs(program: ExportedProgram) -> list[Any]:
    """The traced values of the flattened arguments, tensors or not."""
    nodes = program.graph.find_nodes(op="placeholder")
    pairs = zip(nodes, program.graph_signature.input_specs, strict=True)
    return [node.meta.get("val") for node, spec in pairs if spec.kind == InputKind.USER_INPUT]


def _names_in_guards(program: ExportedProgram, count: int) -> Iterator[tuple[str, int]]:
    """Each name that a guard may use for one of the `count` flattened arguments."""
    call: Any = program.module_call_graph[0].signature
    args, kwargs = tree_unflatten(range(count), call.in_spec)
    scope = dict(zip(call.forward_arg_names or (), args, strict=False))
    # Export calls the members of `*rest` `rest_0` and so on, but guards call them `rest[0]`.
    for name, value in list(scope.items()):
        if member := re.fullmatch(r"(.+)_(\d+)", name):
            for path, position in tree_leaves_with_path(value):
                yield f"L[{member[1]!r}][{member[2]}]{keystr(path)}", position
    scope |= kwargs | {"flat_args": list(range(count))}
    for path, position in tree_leaves_with_path(scope):
        yield f"L{keystr(path)}", position


def _guards(program: ExportedProgram, inputs: Sequence[Any]) -> Iterator[str]:
    """The conditions that tracing met, as in a branch."""
    names = dict(_names_in_guards(program, len(inputs))) if program._guards_code else {}
    for code in program._guards_code:
        # Compiled code has one layout, whatever that of the example.
        if ".stride()" in code or ".storage_offset()" in code:
            continue
        condition = code
        for name, position in names.items():
            if isinstance(inputs[position], torch.Tensor):
                number = sum(isinstance(x, torch.Tensor) for x in inputs[:position])
                condition = condition.replace(f"{name}.size()", f"input{number}.shape")
            elif isinstance(inputs[position], torch.SymInt):
                condition = condition.replace(name, f"({inputs[position].node.hint})")
        yield condition


def _constraints(
    program: ExportedProgram, tensors: Sequence[Any], more: Sequence[sympy.Expr]
) -> Iterator[str]:
    """The ranges of the sizes, their relations, the graph's own assertions on them, and `more`."""
    sizes = {
        sympy.Symbol(f"input{number}.shape[{axis}]", integer=True): size.node.expr
        for number, tensor in enumerate(tensors)
        for axis, size in enumerate(tensor.shape)
        if isinstance(size, torch.SymInt) and size.node.expr.free_symbols
    }
    # A derived dimension, such as 2 * d + 1, may be all that gives its symbol.
    symbols: dict[sympy.Symbol, sympy.Expr] = {}
    for size, expr in sorted(sizes.items(), key=lambda item: not item[1].is_Symbol):
        offset, term = expr.as_coeff_Add()
        factor, symbol = term.as_coeff_Mul()
        if symbol.is_Symbol:
            symbols.setdefault(symbol, FloorDiv(size - offset, factor))

    conditions = []
    for size, expr in sizes.items():
        conditions.append(sympy.Eq(size, expr.xreplace(symbols)))
        if bounds := program.range_constraints.get(expr):
            # PyTorch does not check a lower bound of 2, which it gives to any dynamic size.
            conditions += [size >= bounds.lower] if bounds.lower > 2 else []
            conditions += [size <= bounds.upper] if bounds.upper.is_Integer else []
    nodes = (node for node in program.graph.nodes if aten_name(node) == "_assert_scalar")
    asserted = (value.meta["val"] for node in nodes for value in node.all_input_nodes)
    for holds in (*(x.node.expr for x in asserted if isinstance(x, torch.SymBool)), *more):
        if holds.free_symbols <= symbols.keys():
            conditions.append(holds.xreplace(symbols))
    return map(PythonPrinter().doprint, conditions)


class _Real(Value):
    """An `f64`."""


class _Condition(Value):
    """An `i1`."""


def _constant(value: float) -> Value:
    if isinstance(value, bool):
        return _Condition(TextOp(f"arith.constant {str(value).lower()}"))
    if isinstance(value, int):
        return as_index(value)
    return _Real(TextOp(f"arith.constant {scalar_literal(value, 'f64')} : f64"))


def _to_real(value: Value) -> Value:
    if isinstance(value, _Real):
        return value
    integer = Value(TextOp("arith.index_cast ", value, " : index to i64"))
    return _Real(TextOp("arith.sitofp ", integer, " : i64 to f64"))


def _truncate(value: Value) -> Value:
    integer = Value(TextOp("arith.fptosi ", _to_real(value), " : f64 to i64"))
    return Index(TextOp("arith.index_cast ", integer, " : i64 to index"))


def _logic(name: str, lhs: Value, rhs: Value) -> Value:
    return _Condition(TextOp(f"arith.{name} ", lhs, ", ", rhs, " : i1"))


# Python's operators and functions, as arith's ops on indices and on reals.
_BINARY = {
    "Add": ("addi", "addf"),
    "Sub": ("subi", "subf"),
    "Mult": ("muli", "mulf"),
    "Div": (None, "divf"),
    "FloorDiv": ("floordivsi", None),
    "max": ("maxsi", "maximumf"),
    "min": ("minsi", "minimumf"),
    "Eq": ("cmpi eq,", "cmpf oeq,"),
    "NotEq": ("cmpi ne,", "cmpf une,"),
    "Lt": ("cmpi slt,", "cmpf olt,"),
    "LtE": ("cmpi sle,", "cmpf ole,"),
    "Gt": ("cmpi sgt,", "cmpf ogt,"),
    "GtE": ("cmpi sge,", "cmpf oge,"),
}


def _binary(name: str, lhs: Value, rhs: Value) -> Value:
    if name == "Mod":
        return _binary("Sub", lhs, _binary("Mult", _binary("FloorDiv", lhs, rhs), rhs))
    if name not in _BINARY or isinstance(lhs, _Condition) or isinstance(rhs, _Condition):
        raise NotImplementedError
    on_indices, on_reals = _BINARY[name]
    if on_indices and isinstance(lhs, Index) and isinstance(rhs, Index):
        if name == "FloorDiv":
            # Python would have skipped a division by 0, or raised.
            is_zero = _binary("Eq", rhs, as_index(0))
            rhs = Index(TextOp("arith.select ", is_zero, ", ", as_index(1), ", ", rhs, " : index"))
        op = TextOp(f"arith.{on_indices} ", lhs, ", ", rhs, " : index")
        return _Condition(op) if on_indices.startswith("cmp") else Index(op)
    if not on_reals:
        raise NotImplementedError
    op = TextOp(f"arith.{on_reals} ", _to_real(lhs), ", ", _to_real(rhs), " : f64")
    return _Condition(op) if on_reals.startswith("cmp") else _Real(op)


def _call(name: str, values: Sequence[Value]) -> Value:
    if name in ("max", "min"):
        return reduce(lambda lhs, rhs: _binary(name, lhs, rhs), values)
    if name in ("float", "torch.sym_float"):
        return _to_real(values[0])
    if name == "math.trunc":
        return _truncate(values[0])
    if name in ("math.floor", "math.ceil"):
        return _truncate(_Real(TextOp(f"{name} ", _to_real(values[0]), " : f64")))
    if name == "abs":
        return _binary("max", values[0], _binary("Sub", as_index(0), values[0]))
    raise NotImplementedError


def _translate(node: ast.expr, arguments: Sequence[Tensor]) -> Value:
    """Raises `NotImplementedError` for an expression that has no translation."""

    def of(child: ast.expr) -> Value:
        return _translate(child, arguments)

    match node:
        case ast.Constant(int() | float() as value):
            return _constant(value)
        case ast.Subscript() if size := _SIZE.fullmatch(ast.unparse(node)):
            return as_index(arguments[int(size[1])].size(int(size[2])))
        case ast.BinOp(lhs, ast.Pow(), ast.Constant(int(power))) if 0 < power < 64:
            return reduce(lambda a, b: _binary("Mult", a, b), [of(lhs)] * power)
        case ast.BinOp(lhs, op, rhs) | ast.Compare(lhs, [op], [rhs]):
            return _binary(type(op).__name__, of(lhs), of(rhs))
        case ast.UnaryOp(ast.USub(), operand):
            return _binary("Sub", as_index(0), of(operand))
        case ast.UnaryOp(ast.Not(), operand):
            return _logic("xori", of(operand), _constant(True))
        case ast.BoolOp(logic, operands):
            name = "andi" if isinstance(logic, ast.And) else "ori"
            return reduce(lambda a, b: _logic(name, a, b), map(of, operands))
        case ast.Call(function, operands, []):
            return _call(ast.unparse(function), list(map(of, operands)))
    raise NotImplementedError


def _as_in_example(condition: str, tensors: Sequence[Any]) -> str:
    """A condition that implies `condition`: each of its sizes is that of the example."""
    if "L[" in condition:
        raise Error(f"cannot tell which input export's guard '{condition}' is about")
    equations = {}
    for match in _SIZE.finditer(condition):
        size = tensors[int(match[1])].shape[int(match[2])]
        equations[match[0]] = f"{match[0]} == {size if isinstance(size, int) else size.node.hint}"
    return " and ".join(equations.values()) or "True"


def check_assumptions(
    program: ExportedProgram, arguments: Sequence[Tensor], more: Sequence[sympy.Expr]
) -> list[Assertion]:
    """`arguments` stand for the tensors among the inputs. `more` are conditions on its symbols."""
    inputs = _user_inputs(program)
    tensors = [value for value in inputs if isinstance(value, torch.Tensor)]

    def check(condition: str) -> Assertion:
        tree = ast.parse(condition, mode="eval").body
        try:
            holds = _translate(tree, arguments)
        except NotImplementedError:
            return check(_as_in_example(condition, tensors))
        return Assertion(holds, f"torch.export assumed that {ast.unparse(tree)}")

    def is_open(condition: str) -> bool:
        """The type of an argument already checks its static sizes."""
        sizes = (arguments[int(n)].shape[int(axis)] for n, axis in _SIZE.findall(condition))
        return None in sizes or "L[" in condition

    conditions = dict.fromkeys([*_guards(program, inputs), *_constraints(program, tensors, more)])
    return [check(condition) for condition in conditions if is_open(condition)]
