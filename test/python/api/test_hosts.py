"""A call respects what its host library keeps beside an array's memory, and the host's threads."""

import functools

import numpy as np
import pytest
import torch
from torch.autograd import forward_ad
from torch.fx.experimental.proxy_tensor import make_fx

import pooling
from harness import one_op, run_python

HALVE = one_op("max %x0 axes [0] sliding<kernel = [2], stride = [2]>", ["?xf32"], "?xf32")
LARGE = one_op("avg %x0 axes [1] sliding<kernel = [3]>", ["64x1000xf32"], "64x998xf32")
X = torch.tensor([1.0, 4, 3, 2])

compiled = functools.cache(pooling.compile)


def test_autograd_notices_a_write_to_out(target):
    buffer, weight = torch.ones(2), torch.ones(2, requires_grad=True)
    loss = (buffer * weight).sum()
    with pytest.raises(pooling.Error, match="output 0 must be"):
        compiled(HALVE, target=target)(X[:2], out=buffer)
    loss.backward(retain_graph=True)
    compiled(HALVE, target=target)(X, out=buffer)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()
    with torch.inference_mode():
        assert compiled(HALVE, target=target)(X, out=torch.ones(2)).tolist() == [4, 3]


class Halve(torch.nn.Module):
    def __init__(self, target):
        super().__init__()
        self.executable = compiled(HALVE, target=target)

    def forward(self, x):
        return self.executable(x)


@pytest.mark.filterwarnings("ignore:.*torch.jit.trace.*deprecated")
@pytest.mark.parametrize(
    "trace",
    [
        torch.jit.trace,
        lambda f, x: make_fx(f)(x),
        lambda f, x: make_fx(f, pre_dispatch=True)(x),
        lambda f, x: torch.export.export(f, (x,)),
    ],
    ids=["jit", "make_fx", "pre_dispatch", "export"],
)
def test_tracing_is_refused(trace, target):
    with pytest.raises(pooling.Error, match="PyTorch is tracing"):
        trace(Halve(target), X)


@pytest.mark.filterwarnings("ignore:Dynamo does not know")
def test_dynamo_leaves_the_call_as_it_is():
    function = torch.compile(Halve("cpu"), backend="aot_eager")
    assert [function(x).tolist() for x in (X, -X)] == [[4, 3], [-1, -2]]


@pytest.mark.filterwarnings("ignore:.*torch.jit.script.*deprecated")
def test_derivatives_are_not_dropped():
    executable = compiled(HALVE)
    with forward_ad.dual_level():
        assert executable(X).tolist() == [4, 3]
        with pytest.raises(pooling.Error, match="input 0 has a forward-mode derivative"):
            executable(forward_ad.make_dual(X, X))
    with pytest.raises(pooling.Error, match="input 0"):
        torch.func.jvp(executable, (X,), (X,))
    with pytest.raises(pooling.Error, match="input 0"):
        torch.vmap(executable)(X[None])
    with pytest.raises(pooling.Error, match="input 0"):
        torch.func.functionalize(executable)(X)


@pytest.mark.filterwarnings("ignore:.*MaskedTensor")
def test_masks_are_not_dropped(target):
    executable, x = compiled(HALVE, target=target), np.ma.masked_greater(X.numpy(), 3)
    with pytest.raises(pooling.Error, match="input 0 has masked elements"):
        executable(x)
    with pytest.raises(pooling.Error, match="output 0 has masked elements"):
        executable(X.numpy(), out=x[:2])
    with pytest.raises(pooling.Error, match=r"input 0 is a .*MaskedTensor"):
        executable(torch.masked.masked_tensor(X, X <= 3))
    assert executable(x.filled(-np.inf)).tolist() == [1, 3]
    assert executable(np.ma.masked_greater(X.numpy(), 9)).tolist() == [4, 3]
    assert executable(torch.nn.Parameter(X, requires_grad=False)).tolist() == [4, 3]


def test_threads_and_forks_beside_pytorch():
    """In one script, since a new process takes seconds to import PyTorch."""
    script = f"""
import os, signal, threading, numpy, torch

def count_new_threads(**options):
    import pooling
    executable = pooling.compile({LARGE!r}, **options)
    before = set(os.listdir("/proc/self/task"))
    for _ in range(3):
        assert (executable(numpy.ones((64, 1000), "float32")) == 1).all()
    return len(set(os.listdir("/proc/self/task")) - before)

def fork_and_call(generations):
    if os.fork() == 0:
        signal.alarm(120)
        assert count_new_threads(threads=2) == 2
        if generations > 1:
            fork_and_call(generations - 1)
        os._exit(0)
    assert os.wait()[1] == 0

def in_new_thread():
    counts = []
    thread = threading.Thread(target=lambda: counts.append(count_new_threads()))
    thread.start()
    thread.join()
    return counts[0]

torch.set_num_threads(2)
torch.ones(1 << 20).exp()
fork_and_call(1)  # Only the child imports the package.
import pooling
fork_and_call(2)
for threads in (1, 3):
    torch.set_num_threads(threads)
    assert in_new_thread() == threads - 1
"""
    run_python("-c", script, OMP_NUM_THREADS="5")
