"""Runs the back end of `torch.compile` without Inductor's C++ compiler, and records its groups."""

from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from unittest import mock

import torch
from functorch.compile import make_boxed_func
from torch._inductor.fx_passes.post_grad import view_to_reshape
from torch.testing import assert_close

import pooling
from harness import as_tuple
from pooling.torch_backend import group_op


@dataclass
class Record:
    # The text and the target of each function that was compiled.
    sources: list = field(default_factory=list)
    targets: list = field(default_factory=list)
    # The ops of each graph that Inductor would have compiled.
    graphs: list = field(default_factory=list)

    def left(self, word):
        """The ops with `word` in their names that stay with Inductor."""
        return [op for graph in self.graphs for op in graph if word in op and "pooling." not in op]

    @property
    def is_whole(self):
        """Whether each graph is one group and nothing else."""
        return all(graph == ["pooling.group.default"] for graph in self.graphs)


@contextmanager
def recording():
    record = Record()

    def compile_and_note(source, **options):
        record.sources.append(source)
        record.targets.append(options.get("target"))
        return pooling.compile(source, **options)

    torch.compiler.reset()
    group_op._get_call.cache_clear()
    group_op._compiler.cache_clear()
    with mock.patch("pooling.torch.kernels.compile", compile_and_note):
        yield record


@contextmanager
def without_code_generation():
    """What Inductor would compile runs op by op."""

    def interpret(module, inputs, **_):
        view_to_reshape(module)
        module.recompile()
        ops = [node.target for node in module.graph.nodes]
        record.graphs.append([str(op) for op in ops if isinstance(op, torch._ops.OpOverload)])
        return make_boxed_func(module)

    with ExitStack() as stack:
        record = stack.enter_context(recording())
        stack.enter_context(torch._functorch.config.patch(enable_autograd_cache=False))
        stack.enter_context(
            torch._inductor.config.patch(pattern_matcher=False, fallback_random=True)
        )
        stack.enter_context(mock.patch("pooling.torch_backend.compile_fx_inner", interpret))
        # It takes seconds to trace the patterns that are switched off above.
        stack.enter_context(mock.patch("torch._inductor.fx_passes.joint_graph.lazy_init"))
        yield record


def compile_pools(function, *, dynamic=False, target="reference", **options):
    options = options | {"target": target} if target else options
    return torch.compile(
        function, backend="pooling", fullgraph=True, dynamic=dynamic, options=options
    )


def image(*shape, channel=None, **options):
    """Random data, with the dimension `channel` innermost in memory."""
    x = torch.randn(shape, **options)
    return x if channel is None else x.movedim(channel, -1).contiguous().movedim(-1, channel)


def run(function, *inputs):
    """Returns the results, and the gradients of the inputs that take one."""
    torch.manual_seed(1)
    results = as_tuple(function(*inputs))
    if not (outputs := [y for y in results if y.requires_grad]):
        return results, ()
    grads = [torch.empty_like(y).copy_(torch.randn(y.shape)) for y in outputs]
    inputs = [x for x in inputs if x.requires_grad]
    return results, torch.autograd.grad(outputs, inputs, grads, materialize_grads=True)


def check(function, *inputs, compiled=None, **tolerance):
    """Compares results and gradients with those of eager mode."""
    compiled = compile_pools(function) if compiled is None else compiled
    assert_close(run(compiled, *inputs), run(function, *inputs), **tolerance)
