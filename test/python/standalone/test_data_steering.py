"""Branches and loops that data steers, where the shape function needs nothing from them."""

import numpy as np
import pytest

import pooling
from harness import Case, guarded

X = np.arange(8, dtype=np.float32)

pytestmark = pytest.mark.parametrize("size", ["8", "?"])


def module(size, body, result="tensor<f32>"):
    """A function of floats and of a number `%k`. `%far` lies past the end of the floats."""
    constants = "".join(f"%c{i} = arith.constant {i} : index\n" for i in range(5))
    return f"""
        !t = tensor<{size}xf32>
        !any = tensor<?xf32>
        !two = tensor<2xf32>
        func.func @main(%x: !t, %choice: tensor<i64>) -> {result} {{
          {constants}
          %zero = arith.constant 0.0 : f32
          %number = tensor.extract %choice[] : tensor<i64>
          %k = arith.index_cast %number : i64 to index
          %is_set = arith.cmpi ne, %k, %c0 : index
          %length = tensor.dim %x, %c0 : !t
          %far = arith.addi %length, %c2 : index
          {body}
          return %y : {result}
        }}"""


def check(source, targets, expected, *, reports_zero=False):
    """Choice `k` gives `expected[k]`, and choice 0 may be a bad index instead."""
    for k, y in expected.items():
        Case(source, [X, np.array(k)], [np.array(y, np.float32)]).check(targets)
    for target in targets if reports_zero else ():
        executable = pooling.compile(source, target=target)
        for at_end in (True, False):
            with pytest.raises(pooling.Error, match="out of range"):
                executable(guarded(X, at_end=at_end, writable=False), np.array(0))


def give(offset, size, kind="!any"):
    return f"""{{
        %slice = tensor.extract_slice %x[{offset}] [{size}] [1] : !t to {kind}
        scf.yield %slice : {kind} }}"""


SHORT, LONG = give(1, "%c2"), give(3, "%c4")
CHOICES = {
    "if": f"%part = scf.if %is_set -> !any {SHORT} else {LONG}",
    "switch": f"%part = scf.index_switch %k -> !any case 1 {SHORT} default {LONG}",
    "select": """%short = tensor.extract_slice %x[1] [%c2] [1] : !t to !any
        %long = tensor.extract_slice %x[3] [%c4] [1] : !t to !any
        %part = arith.select %is_set, %short, %long : !any""",
    "nested": f"""%is_long = arith.cmpi ugt, %length, %c4 : index
        %part = scf.if %is_long -> !any {{
          %inner = scf.if %is_set -> !any {SHORT} else {LONG}
          scf.yield %inner : !any
        }} else {give(0, "%c1")}""",
    "computed": f"""%more = arith.addi %k, %c1 : index
        %part = scf.if %is_set -> !any {give(1, "%more")} else {LONG}""",
}
SCALAR = "%y = tensor.from_elements %value : tensor<f32>"
USES = {
    "last": (
        """%last = arith.subi %size, %c1 : index
        %value = tensor.extract %part[%last] : !any""",
        lambda part: part[-1],
    ),
    "loop": (
        """%value = scf.for %i = %c0 to %size step %c1 iter_args(%sum = %zero) -> f32 {
          %element = tensor.extract %part[%i] : !any
          %next = arith.addf %sum, %element : f32
          scf.yield %next : f32
        }""",
        sum,
    ),
    "divisor": (
        """%at = arith.divui %c4, %size : index
        %value = tensor.extract %x[%at] : !t""",
        lambda part: X[4 // len(part)],
    ),
}


def read_part(choice, use):
    return f"{choice}\n %size = tensor.dim %part, %c0 : !any\n {USES[use][0]}\n {SCALAR}"


@pytest.mark.parametrize(
    ("choice", "use"),
    [(choice, "last") for choice in CHOICES] + [("if", "loop"), ("if", "divisor")],
)
def test_slices_of_different_sizes(choice, use, size, compiled_targets):
    compute = USES[use][1]
    expected = {1: compute(X[1:3]), 0: compute(X[3:7])}
    check(module(size, read_part(CHOICES[choice], use)), compiled_targets, expected)


def test_division_by_the_size_of_an_empty_slice(size, compiled_targets):
    choice = f"%part = scf.if %is_set -> !any {SHORT} else {give(3, '%c0')}"
    check(module(size, read_part(choice, "divisor")), compiled_targets, {1: 2}, reports_zero=True)


@pytest.mark.parametrize("outside", [give("%far", "%c2"), give(0, "%far")], ids=["far", "long"])
def test_side_that_gives_a_slice_outside(outside, size, compiled_targets):
    choice = f"%part = scf.if %is_set -> !any {SHORT} else {outside}"
    check(module(size, read_part(choice, "loop")), compiled_targets, {1: 3}, reports_zero=True)


@pytest.mark.parametrize(
    ("use", "expected"),
    [("tensor.cast %part : !two to !two", X[1:3]), ("arith.negf %part : !two", -X[1:3])],
    ids=["returned", "negated"],
)
def test_side_that_gives_a_static_slice_outside(use, expected, size, compiled_targets):
    body = f"""%part = scf.if %is_set -> !two {give(1, 2, "!two")} else {give("%far", 2, "!two")}
        %y = {use}"""
    check(module(size, body, "!two"), compiled_targets, {1: expected}, reports_zero=True)


def test_pool_of_a_slice_that_one_side_puts_outside(size):
    body = f"""%part = scf.if %is_set -> !two {give(1, 2, "!two")} else {give("%far", 2, "!two")}
        %y = pooling.sum %part axes [0] global : !two -> tensor<1xf32>"""
    check(module(size, body, "tensor<1xf32>"), ["cpu"], {1: [3]}, reports_zero=True)


UNFIT = {
    "assertion": """%fits = arith.cmpi ugt, %length, %far : index
        cf.assert %fits, "too short"
        %read = tensor.extract %x[%c2] : !t""",
    "division": """%none = arith.remui %length, %c4 : index
        %at = arith.divui %length, %none : index
        %read = tensor.extract %x[%at] : !t""",
    "slice": """%slice = tensor.extract_slice %x[%far] [2] [1] : !t to !two
        %read = tensor.extract %slice[%k] : !two""",
}
REGIONS = {
    "if": "scf.if %is_set -> f32 {{ scf.yield %zero : f32 }} else {{ {} }}",
    "for": "scf.for %i = %k to %c1 step %c1 iter_args(%old = %zero) -> f32 {{ {} }}",
}


@pytest.mark.parametrize("region", REGIONS)
@pytest.mark.parametrize("unfit", UNFIT)
def test_region_that_does_not_suit_the_sizes(unfit, region, size, compiled_targets):
    flow = REGIONS[region].format(UNFIT[unfit] + "\n scf.yield %read : f32")
    source = module(size, f"%value = {flow}\n {SCALAR}")
    check(source, compiled_targets, {1: 0}, reports_zero=True)


def test_size_that_a_result_needs_is_still_checked(size):
    source = module(size, CHOICES["if"] + "\n %y = arith.negf %part : !any", "!any")
    with pytest.raises(pooling.Error, match=r"tensor from scf\.if would depend on data"):
        pooling.compile(source)(X, np.array(1))
