"""A nest reads and writes memrefs, and no op in place may change what it has yet to read."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

import stock
from harness import Case, count_kernels_and_temporaries

THREE = "axes [1] sliding<kernel = [3], low = [1], high = [1]>"
X = np.random.default_rng(0).integers(-99, 100, (4, 200)).astype(np.float32)


def windows(x):
    """Repeating the edge changes no extremum."""
    return sliding_window_view(np.pad(x, [(0, 0), (1, 1)], "edge"), 3, axis=1)


def paste(part, into, column):
    result = into.copy()
    result[:, column : column + part.shape[1]] = part
    return result


def check(body, expected, targets):
    results = ", ".join(f"tensor<4x{y.shape[1]}xf32>" for y in expected)
    source = f"""
        !t = tensor<4x200xf32>
        !half = tensor<4x100xf32>
        func.func @main(%x: !t) -> ({results}) {{
          %zeros = arith.constant dense<0.0> : !half
          {body} : {results}
        }}"""
    case = Case(source, [X], expected)
    case.check(targets)
    stock.check(case)
    return source


def test_a_result_is_updated_without_a_copy(compiled_targets):
    body = f"""
        %a = pooling.max %x {THREE} : !t -> !t
        %changed = tensor.insert_slice %zeros into %a[0, 7] [4, 100] [1, 1] : !half into !t
        return %changed"""
    source = check(body, [paste(np.zeros((4, 100)), windows(X).max(-1), 7)], compiled_targets)
    assert count_kernels_and_temporaries(source) == (2, 0)


def test_a_result_is_overwritten_before_a_later_pool_reads_it(compiled_targets):
    body = f"""
        %a = pooling.max %x {THREE} : !t -> !t
        %changed = tensor.insert_slice %zeros into %a[0, 7] [4, 100] [1, 1] : !half into !t
        %b = pooling.min %a axes [1] adaptive<size = [100]> : !t -> !half
        return %changed, %b"""
    a = windows(X).max(-1)
    check(body, [paste(np.zeros((4, 100)), a, 7), a.reshape(4, 100, 2).min(-1)], compiled_targets)


@pytest.mark.parametrize("is_group", [False, True])
def test_a_nest_writes_into_a_result_that_a_later_pool_reads(is_group, compiled_targets):
    body = f"""
        %low = pooling.min %x {THREE} : !t -> !t
        %a = pooling.max {"%low" if is_group else "%x"} {THREE} : !t -> !t
        %part = pooling.max %x axes [1] adaptive<size = [100]> : !t -> !half
        %changed = tensor.insert_slice %part into %a[0, 7] [4, 100] [1, 1] : !half into !t
        %b = pooling.min %a axes [1] adaptive<size = [50]> : !t -> tensor<4x50xf32>
        return %changed, %b"""
    a = windows(windows(X).min(-1) if is_group else X).max(-1)
    part = X.reshape(4, 100, 2).max(-1)
    check(body, [paste(part, a, 7), a.reshape(4, 50, 4).min(-1)], compiled_targets)


@pytest.mark.parametrize("source", ["x", "a"])
def test_a_pool_goes_into_another_of_its_group(source, compiled_targets):
    body = f"""
        %a = pooling.max %x {THREE} : !t -> !t
        %b = pooling.min %{source} axes [1] sliding<kernel = [2], stride = [2]> : !t -> !half
        %y = tensor.insert_slice %b into %a[0, 90] [4, 100] [1, 1] : !half into !t
        return %y"""
    a = windows(X).max(-1)
    b = (X if source == "x" else a).reshape(4, 100, 2).min(-1)
    check(body, [paste(b, a, 90)], compiled_targets)


def test_a_pool_goes_into_its_sibling_of_the_same_size(compiled_targets):
    body = f"""
        %a = pooling.max %x {THREE} : !t -> !t
        %b = pooling.min %x {THREE} : !t -> !t
        %part = tensor.extract_slice %b[0, 0] [4, 100] [1, 1] : !t to !half
        %y = tensor.insert_slice %part into %a[0, 50] [4, 100] [1, 1] : !half into !t
        return %y"""
    check(body, [paste(windows(X).min(-1)[:, :100], windows(X).max(-1), 50)], compiled_targets)


def test_a_hosts_writable_memref_is_overwritten_before_a_pool_reads_it():
    body = f"""
        %memory = memref.alloc() : memref<4x200xf32>
        bufferization.materialize_in_destination %x in writable %memory
            : (!t, memref<4x200xf32>) -> ()
        %own = bufferization.to_tensor %memory restrict writable : memref<4x200xf32> to !t
        %changed = tensor.insert_slice %zeros into %own[0, 7] [4, 100] [1, 1] : !half into !t
        %y = pooling.max %own {THREE} : !t -> !t
        return %changed, %y"""
    check(body, [paste(np.zeros((4, 100)), X, 7), windows(X).max(-1)], [])


def test_a_hosts_writable_memref_is_overwritten_before_a_scatter_reads_it():
    body = """
        %memory = memref.alloc() : memref<4x200xf32>
        bufferization.materialize_in_destination %x in writable %memory
            : (!t, memref<4x200xf32>) -> ()
        %own = bufferization.to_tensor %memory restrict writable : memref<4x200xf32> to !t
        %changed = tensor.insert_slice %zeros into %own[0, 7] [4, 100] [1, 1] : !half into !t
        %flat = arith.constant dense<0.0> : tensor<4x219xf32>
        %m, %i = pooling.max %flat axes [1] sliding<kernel = [20]> indices<window>
            : tensor<4x219xf32> -> !t, tensor<4x200xi8>
        %y = pooling.select_grad %own, %flat, %i axes [1] sliding<kernel = [20]> indices<window>
            : !t, tensor<4x219xf32>, tensor<4x200xi8> -> tensor<4x219xf32>
        return %changed, %y"""
    check(body, [paste(np.zeros((4, 100)), X, 7), np.pad(X, [(0, 0), (0, 19)])], [])
