"""Finds the nodes that must stay with Inductor after all, once groups have been chosen."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import networkx
from torch.fx import Node

from .._importers.torch_elementwise import is_transcendental
from .._importers.torch_patterns import aten_name
from .._native import Error
from ..executable import compile
from .grouping import Evaluation, Group, Plan
from .programs import Function, decode, encode
from .terms import Kind, Term

# These choose among their operands, or change a sign, and so give the same bits anywhere.
_EXACT = {"abs", "neg", "sign", "max", "maximum", "min", "minimum", "masked_fill", "where"}
_EXACT |= {"clamp", "clamp_max", "clamp_min", "clip", "hardtanh", "relu", "relu6"}
_STEP_FUNCTIONS = {"ceil", "floor", "heaviside", "round", "sgn", "sign", "trunc"}
_PRODUCTS = {"addmm", "bmm", "convolution", "mm"}


def _is_refused(group: Group, options: Mapping[str, Any]) -> bool:
    """Whether `group` cannot be one call, or breaks a rule of the dialect."""
    lacks_pool = any(x.kind is Kind.INDICES and x.source not in group.steps for x in group.steps)
    if lacks_pool or not group.inputs or not any(term.nodes for term in group.steps):
        return True
    text, sizes = encode(group.inputs, group.steps, group.results, options)
    program = decode(text)
    orders = [[dim for dim, size in enumerate(x.shape) if size != 1] for x in program.inputs]
    try:
        compile(str(Function(program, orders, len(sizes))), target="reference", cache=False)
    except Error:
        return True
    return False


def _gives_floats(term: Term) -> bool:
    return bool(term.dtype and term.dtype.is_floating_point)


def _rounds(term: Term) -> bool:
    if term.kind is Kind.POOL:
        return term["windows"].name not in ("max", "min")
    is_arithmetic = term.kind is Kind.MAP and not term.is_constant and _gives_floats(term)
    return is_arithmetic and term["name"] not in _EXACT


def _jumps(term: Term) -> bool:
    """Whether the last bit of an operand can change the result by much, as in a comparison."""
    name = aten_name(term.origin)
    # A difference that should be 0 may turn negative, and then have no square root.
    return bool(name) and (name in (*_STEP_FUNCTIONS, "sub") or not _gives_floats(term))


def _find_split_values(plan: Plan) -> set[Node]:
    """The nodes that are evaluated twice, where one comparison depends on both values.

    Two kernels may round differently. The gradient of `sigmoid(x).amax()` would then look in vain
    for its maximum among the sigmoids.
    """
    counts = Counter(term.origin for term, _ in plan.evaluations if _rounds(term))
    ancestors: dict[Evaluation, set[Evaluation]] = {}
    found: set[Node] = set()
    for own, operands in plan.evaluations.items():
        term, _ = own
        ancestors[own] = set()
        if term in plan.backward:
            continue
        ancestors[own].update(*map(ancestors.__getitem__, operands))
        if _jumps(term):
            met = Counter(x.origin for x, _ in ancestors[own])
            found.update(node for node, count in met.items() if count > 1)
        if _rounds(term) and counts[term.origin] > 1:
            ancestors[own].add(own)
    return found


def _find_split_functions(plan: Plan) -> set[Node]:
    """Our approximations that are compared with Inductor's of the same function.

    `sigmoid(max_pool(x)) == sigmoid(x)` finds its peaks only if both sigmoids are the same code.
    """
    maps = (term for term, group in plan.evaluations if group and term.kind is Kind.MAP)
    names = {x["name"] for x in maps if is_transcendental(x["name"], x["arguments"])}
    # For each evaluation, the calls of those functions that lead to it, and whether they are ours.
    calls: dict[Evaluation, set[tuple[Node, bool]]] = {}
    found: set[Node] = set()
    for own, operands in plan.evaluations.items():
        term, group = own
        name = aten_name(term.origin)
        calls[own] = set()
        # No program counts on the last bit of a matrix product.
        if term in plan.backward or name in _PRODUCTS:
            continue
        calls[own].update(*map(calls.__getitem__, operands))
        if _jumps(term):
            theirs = {aten_name(node) for node, is_ours in calls[own] if not is_ours}
            found.update(x for x, is_ours in calls[own] if is_ours and aten_name(x) in theirs)
        if name in names:
            calls[own].add((term.origin, bool(group)))
    return found


def _find_cycle(plan: Plan) -> list[Group]:
    """A group that would wait for its own results, if there is one."""
    calls = networkx.DiGraph()
    for own, operands in plan.evaluations.items():
        calls.add_edges_from((x[1] or x, own[1] or own) for x in operands)
    cycles = (part for part in networkx.strongly_connected_components(calls) if len(part) > 1)
    in_cycles = set().union(*cycles)
    return [group for group in plan.groups if group in in_cycles][-1:]


def find_unfit_nodes(plan: Plan, options: Mapping[str, Any]) -> set[Node]:
    if split := _find_split_values(plan) | _find_split_functions(plan):
        return split
    groups = _find_cycle(plan) or [group for group in plan.groups if _is_refused(group, options)]
    return {term.origin for group in groups for term in group.steps}
