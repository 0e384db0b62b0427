"""Chooses the groups: sets of terms around pools, each of which becomes one function.

A group has the pools that only elementwise ops connect, and grows from them in both directions.
Downstream it ends where the fewest bytes cross to Inductor. Upstream it takes whatever nothing
else reads. A group of the backward pass also computes again what a forward group has not stored.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

import networkx
import torch

from .._importers.torch_elementwise import is_transcendental
from .._importers.torch_patterns import aten_name
from .lifting import Lifting
from .sizes import Sizes, example_size
from .terms import POOLS, Kind, Term

_FUSED_REDUCTIONS = ("amax", "amin", "mean", "sum", "var", "var_mean")
_LONG_ROW = 1 << 14
_MOST_REPEATS = 16
_SOURCE, _SINK = "source", "sink"


@dataclass(eq=False)
class Group:
    members: set[Term]
    is_backward: bool
    # Whether its inputs still hold their values in the backward pass.
    is_repeatable: bool = False
    # These two are in the order of the graph, and hold only what the results depend on.
    steps: list[Term] = field(default_factory=list)
    results: list[Term] = field(default_factory=list)

    @property
    def reads(self) -> set[Term]:
        return {x for term in self.members for x in term.operands} - self.members

    @property
    def inputs(self) -> list[Term]:
        operands = (x for term in self.steps for x in term.operands)
        return list(dict.fromkeys(x for x in operands if x not in self.members))


Evaluation = tuple[Term, Group | None]
"""A term, and the group that computes it, or None for Inductor."""


@dataclass
class Plan:
    groups: list[Group]
    # Each has the evaluations that it reads, and comes after them.
    evaluations: dict[Evaluation, list[Evaluation]]
    # The terms that depend on a result's gradient.
    backward: set[Term]


def _is_fused_by_inductor(term: Term) -> bool:
    """Whether Inductor computes `term` in one loop with elementwise ops beside it."""
    if term.kind is not Kind.FOREIGN:
        return term.kind in (Kind.MAP, Kind.VIEW, Kind.SLICE)
    node = term.nodes[0]
    is_pointwise = torch.Tag.pointwise in getattr(node.target, "tags", ())
    is_view = getattr(node.target, "is_view", False)
    return is_pointwise or is_view or aten_name(node) in _FUSED_REDUCTIONS


def _behind_views(term: Term) -> Term:
    while term.kind is Kind.FOREIGN and getattr(term.nodes[0].target, "is_view", False):
        term = term.source
    return term


def _is_tangent(term: Term) -> bool:
    return any(node.op == "placeholder" and "tangents" in node.name for node in term.nodes)


def _is_global(pool: Term) -> bool:
    return pool.kind is Kind.POOL and all(pool.shape[axis] == 1 for axis in pool["windows"].axes)


def _ancestors(terms: Iterable[Term]) -> set[Term]:
    found = set(pending := list(terms))
    while pending:
        fresh = set(pending.pop().operands) - found
        found |= fresh
        pending += fresh
    return found


class _Grouping:
    def __init__(self, lifting: Lifting, sizes: Sizes, takes_all: bool) -> None:
        self._lifting = lifting
        self._sizes = sizes
        self._takes_all = takes_all
        live = _ancestors(lifting.roots)
        self._terms = [term for term in lifting.terms.all if term in live]
        self._users: dict[Term, list[Term]] = defaultdict(list)
        self._backward: set[Term] = set()
        for term in self._terms:
            for operand in dict.fromkeys(term.operands):
                self._users[operand].append(term)
            if _is_tangent(term) or not self._backward.isdisjoint(term.operands):
                self._backward.add(term)
        # The output node belongs to both passes. What is in neither only prepares gradients.
        self._backward.difference_update(root for root in lifting.roots if self._is_output(root))
        ends = (x for root in lifting.roots for x in (root, *root.operands))
        ends = (x for x in ends if x not in self._backward and not self._is_output(x))
        self._forward = _ancestors(ends)
        # The group that gives a term's value to all others.
        self._homes: dict[Term, Group] = {}
        self._recomputable: set[Term] = set()
        # The terms from which groups grow.
        self._seeds: set[Term] = set()

    def run(self) -> Plan:
        groups = []
        for candidates in sorted(self._find_components(), key=lambda c: c[0] in self._backward):
            group = Group(self._cut(candidates), candidates[0] in self._backward)
            own = set(group.members)
            self._grow_upstream(group)
            if self._is_worthwhile(group):
                own.update(term for term in group.members if not term.nodes)
                self._homes = dict.fromkeys(own, group) | self._homes
                groups.append(group)
                group.is_repeatable = not any(map(self._may_change, group.reads))
                if group.is_repeatable and not group.is_backward:
                    self._recomputable |= group.members
        evaluations = self._find_evaluations()
        return Plan([group for group in groups if group.results], evaluations, self._backward)

    @staticmethod
    def _is_output(term: Term) -> bool:
        return term.kind is Kind.FOREIGN and term.nodes[0].op == "output"

    def _may_change(self, term: Term) -> bool:
        """Whether the memory of `term` may hold other values in the backward pass."""
        return self._lifting.is_mutated(term) or self._lifting.is_returned(term)

    def _count(self, term: Term) -> int:
        return self._sizes.count(term.shape)

    def _users_in_pass(self, term: Term) -> list[Term]:
        same = self._backward if term in self._backward else self._forward
        return [user for user in self._users[term] if user in same or self._is_output(user)]

    def _can_follow(self, term: Term, operand: Term) -> bool:
        """Whether `term` may be in the group that computes `operand`."""
        if term.kind is Kind.MAP and is_transcendental(term["name"], term["arguments"]):
            # Behind a global pool it would run on one value at a time.
            pool = operand
            while pool.kind in (Kind.MAP, Kind.VIEW) and pool.operands:
                pool = pool.source
            if _is_global(pool):
                return False
        if term.kind in (Kind.MAP, Kind.VIEW):
            return term.shape == operand.shape or self._count(term) == self._count(operand)
        if term.kind is Kind.GRADIENT:
            # A gradient that is mostly a broadcast would repeat the work for each element.
            return self._count(term) <= _MOST_REPEATS * self._count(operand)
        return term.kind not in (Kind.SLICE, Kind.FOREIGN)

    def _find_components(self) -> list[list[Term]]:
        """The pools and the terms that may follow them, in sets that could each be a group.

        A term's depth counts how often a path to it leaves such a set. Only terms of one depth
        are joined, so no path leaves a set and comes back.
        """
        depths: dict[Term, int] = {}
        candidates = networkx.utils.UnionFind()
        is_candidate: dict[Term, bool] = {}
        siblings: dict[tuple[object, ...], Term] = {}
        for term in self._terms:
            is_backward = term in self._backward
            operands = [x for x in term.operands if (x in self._backward) == is_backward]
            follows = [x for x in operands if is_candidate[x] and self._can_follow(term, x)]
            # Inductor writes the other parts of a concatenation in place.
            if term.kind is Kind.CONCAT and 2 * len(follows) < len(term.operands):
                follows = []
            if not (is_backward or term in self._forward or term.kind is Kind.INDICES):
                follows = []
            steps = (depths[x] + (is_candidate[x] and x not in follows) for x in operands)
            depths[term] = depth = max(steps, default=0)
            follows = [x for x in follows if depths[x] == depth]
            # Inductor's loads of a saved mask take longer than finding the mask again.
            masks = [x for x in term.operands if x.dtype == torch.bool and x not in operands]
            reads_mask = term.kind is Kind.MAP and any(map(is_candidate.get, masks))
            if reads_mask or term.kind in (*POOLS, Kind.INDICES):
                self._seeds.add(term)
            is_candidate[term] = bool(follows) or term in self._seeds
            if is_candidate[term]:
                candidates.union(term, *follows)
            if term.kind in POOLS:
                for source in self._sources(term):
                    key = source, depth, is_backward, term.shape
                    candidates.union(term, siblings.setdefault(key, term))
        components = defaultdict(list)
        for term in filter(is_candidate.get, self._terms):
            components[candidates[term]].append(term)
        return list(components.values())

    def _sources(self, pool: Term) -> set[Term]:
        """The input of `pool`, and the terms of its size that it is computed from."""
        found = set(pending := [pool.source])
        while pending:
            if (term := pending.pop()).kind in (Kind.MAP, Kind.VIEW):
                fresh = {x for x in term.operands if self._can_follow(term, x)} - found
                found |= fresh
                pending += fresh
        is_backward = pool in self._backward
        return {x for x in found if (x in self._backward) == is_backward and not x.is_constant}

    def _cut(self, candidates: list[Term]) -> set[Term]:
        """The pools, and the terms after them that leave the least traffic to memory."""
        network = networkx.DiGraph()
        network.add_nodes_from([_SOURCE, _SINK])
        inside = set(candidates)
        for term in candidates:
            assert term.dtype
            users = self._users_in_pass(term)
            others = [user for user in users if user not in inside]
            # A value costs a write and a read, but only the read if it is stored anyway.
            is_stored = not all(map(_is_fused_by_inductor, others))
            size = self._count(term) * term.dtype.itemsize * (1 if is_stored else 2)
            # An edge without a capacity is never cut.
            capacity = {"capacity": size} if term.nodes or is_stored else {}
            network.add_edge(term, (term, "value"), **capacity)
            if term in self._seeds:
                network.add_edge(_SOURCE, term)
            if term.nodes and any(map(_is_fused_by_inductor, others)):
                network.add_edge((term, "value"), _SINK)
            for user in inside.intersection(users):
                network.add_edge((term, "value"), user)
                network.add_edge(user, term)
        members = inside.intersection(networkx.minimum_cut(network, _SOURCE, _SINK)[1][0])
        # A view is free in Inductor.
        for term in reversed(candidates):
            is_last = members.isdisjoint(self._users[term])
            if term.kind is Kind.VIEW and is_last and term.source.nodes:
                members.discard(term)
        return members

    def _grow_upstream(self, group: Group) -> None:
        for term in reversed(self._terms):
            users = [user for user in self._users[term] if user in group.members]
            if users and term not in group.members and self._is_taken(term, users, group):
                group.members.add(term)
        # Winners are saved, unless their pool is computed again for its values.
        for term in list(group.members):
            if term.kind is Kind.POOL:
                group.members.update(x for x in self._users[term] if x.kind is Kind.INDICES)

    def _is_taken(self, term: Term, users: list[Term], group: Group) -> bool:
        """Whether `group`, whose members `users` read `term`, should compute it."""
        has_home = term in self._homes
        is_earlier = group.is_backward and term not in self._backward
        if term.kind is Kind.FOREIGN:
            return False
        if term.is_constant or not (term.nodes or has_home):
            return True
        if is_earlier and term in self._recomputable:
            # A convolution saves its input anyway.
            readers = [x for x in self._users_in_pass(term) if not self._is_output(x)]
            is_saved = any(x.kind is Kind.FOREIGN and not _is_fused_by_inductor(x) for x in readers)
            return term.kind is not Kind.INDICES and (not is_saved or self._may_change(term))
        if has_home or term.kind not in (Kind.MAP, Kind.VIEW, Kind.SLICE):
            return False
        if term.kind is not Kind.MAP:
            return not self._lifting.is_mutated(term)
        if not all(self._can_follow(user, term) and user.kind is not Kind.CONCAT for user in users):
            return False
        if is_earlier:
            return term not in self._forward and not any(
                map(self._lifting.is_mutated, term.operands)
            )
        return group.members.issuperset(self._users_in_pass(term))

    def _is_worthwhile(self, group: Group) -> bool:
        """Inductor is good at global pools, and fuses one with the loop that stores its input."""
        pools = [term for term in group.members if term.kind in POOLS]
        if not pools or self._takes_all or not all(map(_is_global, pools)):
            return bool(pools)
        # A gradient needs the forward group, to compute its prologue again.
        if not self._backward and all(map(self._sums_short_rows, pools)):
            return False
        size = max(self._count(pool.source) for pool in pools)
        large = (x for x in map(_behind_views, group.reads) if self._count(x) >= size)
        return not any(_is_fused_by_inductor(x) and x not in self._homes for x in large)

    def _sums_short_rows(self, pool: Term) -> bool:
        """Whether the global `pool` is an average of runs that Inductor reads at full speed."""
        x, windows = pool.source, pool["windows"]
        if windows.name != "avg" or not x.nodes or self._count(x) > _LONG_ROW * self._count(pool):
            return False
        strides = x.nodes[0].meta["val"].stride()
        return any(x.shape[axis] != 1 and example_size(strides[axis]) == 1 for axis in windows.axes)

    def _find_evaluations(self) -> dict[Evaluation, list[Evaluation]]:
        """Follows the graph's results back, to what each group must compute and return."""
        returned = set()

        def read(term: Term, reader: Group | None) -> Evaluation:
            if reader and term in reader.members:
                return term, reader
            returned.add(term)
            return term, self._homes.get(term)

        pending = [read(root, None) for root in self._lifting.roots]
        found: dict[Evaluation, list[Evaluation]] = {}
        while pending:
            if (own := pending.pop()) not in found:
                found[own] = [read(x, own[1]) for x in own[0].operands]
                pending += found[own]
        order = {term: position for position, term in enumerate(self._terms)}
        found = {own: found[own] for own in sorted(found, key=lambda own: order[own[0]])}
        for term, group in found:
            if group:
                group.steps.append(term)
                if term in returned and self._homes.get(term) is group:
                    group.results.append(term)
        return found


def plan_groups(lifting: Lifting, sizes: Sizes, takes_all: bool) -> Plan:
    return _Grouping(lifting, sizes, takes_all).run()
