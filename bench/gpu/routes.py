"""Checks the package's routes from Python and PyTorch, which compile where they run.

Each check raises if it gets another result than PyTorch's. On a CPU they try this script.
"""

import functools
from collections.abc import Callable

import torch
from torch.nn import functional

import pooling

LAYOUTS = {"first": torch.contiguous_format, "last": torch.channels_last}
UNPOOL = """
func.func @main(%y: tensor<2xf32>, %i: tensor<2xi64>) -> tensor<4xf32> {
  %x = pooling.unpool %y, %i axes [0] indices<[0]> : tensor<2xf32>, tensor<2xi64> -> tensor<4xf32>
  return %x : tensor<4xf32>
}"""


def stem(x: torch.Tensor) -> torch.Tensor:
    return functional.max_pool2d(x, 3, stride=2, padding=1)


def block(x: torch.Tensor) -> torch.Tensor:
    return functional.avg_pool2d(stem(x).relu(), 3, stride=1, padding=1)


def compile_stem(x: torch.Tensor) -> pooling.Executable:
    target = "cuda" if x.is_cuda else "cuda-emulator"
    return pooling.compile(pooling.from_torch(stem, x.cpu().contiguous()), target=target)


def check_executable(x: torch.Tensor) -> None:
    executable = compile_stem(x)
    assert torch.equal(executable(x), stem(x))
    assert torch.equal(executable(x.cpu()), stem(x).cpu()), "arrays of the host are wrong"


def check_functions(x: torch.Tensor) -> None:
    assert torch.equal(pooling.max_pool(x, (3, 3), stride=2, padding=1), stem(x))
    torch.testing.assert_close(pooling.avg_pool(x, (5, 5)), functional.avg_pool2d(x, 5))


def train(model: Callable[[torch.Tensor], torch.Tensor], x: torch.Tensor) -> list[torch.Tensor]:
    x = x.detach().requires_grad_()
    y = model(x)
    return [y, *torch.autograd.grad(y.square().sum(), x)]


def check_backend(x: torch.Tensor) -> None:
    compiled = torch.compile(block, backend="pooling", fullgraph=True)
    torch.testing.assert_close(train(compiled, x), train(block, x))


def check_eager_mode(x: torch.Tensor) -> None:
    expected = train(block, x)
    pooling.torch.enable(only_if_faster=False)
    try:
        torch.testing.assert_close(train(block, x), expected)
    finally:
        pooling.torch.disable()


def check_stream(x: torch.Tensor) -> None:
    """The input arrives late on a side stream, so a kernel on any other reads zeros."""
    executable, late = compile_stem(x), torch.zeros_like(x)
    executable(late)
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(10**8)
        y = executable(late.copy_(x))
    torch.cuda.synchronize()
    assert torch.equal(y, stem(x))


def check_graph(x: torch.Tensor) -> None:
    """A replay also needs the code of an executable that has been freed."""
    late, graph = torch.zeros_like(x), torch.cuda.CUDAGraph()
    executable = compile_stem(x)
    with torch.cuda.graph(graph):
        y = executable(late)
    del executable
    late.copy_(x)
    graph.replay()
    assert torch.equal(y, stem(x))


def check_late_report(x: torch.Tensor) -> None:
    unpool = pooling.compile(UNPOOL, target="cuda")
    values, good = x.new_ones(2), torch.tensor([0, 3], device=x.device)
    torch.cuda._sleep(10**9)
    unpool(values, good + 1)
    torch.cuda.synchronize()
    try:
        unpool(values, good)
    except pooling.Error:
        assert unpool(values, good).tolist() == [1, 0, 0, 1]
    else:
        raise AssertionError("the bad index was not reported")


def list_routes(device: str) -> dict[str, Callable[[], None]]:
    checks = [check_executable, check_functions, check_backend, check_eager_mode]
    x = torch.randn(2, 8, 20, 20, generator=torch.Generator().manual_seed(0)).to(device)
    cases = [(check, layout) for check in checks for layout in LAYOUTS]
    if device == "cuda":
        cases += [(check, "first") for check in (check_stream, check_graph, check_late_report)]
    return {
        f"{check.__name__.replace('check', 'route')}_{layout}": functools.partial(
            check, x.contiguous(memory_format=LAYOUTS[layout])
        )
        for check, layout in cases
    }
