"""`torch.compile(backend="pooling")` with all of Inductor, and the op that its code calls."""

from unittest import mock

import pytest
import torch
from torch._dynamo.utils import counters
from torch._inductor.custom_graph_pass import CustomGraphPass
from torch._subclasses.fake_tensor import FakeTensorMode
from torch.nn import functional
from torch.testing import assert_close

from cpu.torch_programs import PROGRAMS
from harness import run_tool
from pooling.torch_backend import group_op
from torch_compile import check, compile_pools, image, recording, without_code_generation


def test_network_follows_inductors_layouts_and_is_cached():
    """Inductor computes with channels last, and gives the user channels first."""
    convolution = torch.nn.Conv2d(3, 8, 3, bias=False).requires_grad_(False)

    def network(x):
        return functional.max_pool2d(convolution(x).relu(), 3, 2, 1)

    x = image(2, 3, 12, 12)
    for target, is_known in (("cpu", False), ("cpu", True), ("reference", False)):
        counters.clear()
        with recording() as record, torch.autograd.profiler.profile() as profile:
            y = compile_pools(network, target=target)(x)
        assert_close(y, network(x), check_stride=True)
        assert "pooling::group" in {event.name for event in profile.function_events}
        assert "(%arg0: tensor<2x10x10x8xf32>)" in record.sources[0]
        assert record.targets == [target]
        assert counters["aot_autograd"]["autograd_cache_hit"] >= is_known


def test_training_with_dynamic_shapes():
    function = PROGRAMS["stem"][0]
    with recording() as record:
        compiled = compile_pools(function, dynamic=True, target="cpu")
        for shape in ((2, 5, 9, 11), (3, 4, 14, 7)):
            check(function, image(*shape, channel=1).requires_grad_(), compiled=compiled)
    assert len(record.sources) == 2


def test_views_under_freezing():
    convolution = torch.nn.Conv2d(6, 2, 1)

    def model(x):
        return convolution(functional.adaptive_max_pool3d(x, 2).view(2, 6, 2, 2))

    with torch.no_grad(), torch._inductor.config.patch(freezing=True):
        check(model, image(2, 3, 4, 4, 4, channel=1))


def test_branches_agree_on_their_strides():
    def pool(x):
        return functional.adaptive_max_pool3d(x, 2)

    def model(x):
        return torch.cond(x.sum() > 0, pool, lambda x: x[..., :2, :2, :2].contiguous(), (x,))

    check(model, image(2, 3, 4, 4, 4, channel=1).abs())


def test_inductors_mode_and_options_pass_through():
    seen = []

    class Spy(CustomGraphPass):
        def __call__(self, graph):
            seen.append((torch._inductor.config.max_autotune, str(graph)))

        def uuid(self):
            return None

    pool, x = torch.nn.MaxPool2d(2), image(1, 64, 64, 64)
    with without_code_generation():
        compile_pools(pool, joint_custom_pre_pass=Spy(), max_autotune=True)(x)
        with torch._inductor.config.patch(joint_custom_pre_pass=Spy()):
            torch.compile(pool, backend="pooling", mode="max-autotune-no-cudagraphs")(x)
    assert [(tunes, "pooling.group" in graph) for tunes, graph in seen] == [(True, True)] * 2


def test_the_op_passes_opcheck():
    x = image(2, 4, 6, 6, channel=1)
    with (
        without_code_generation(),
        mock.patch.object(group_op, "_get_call", wraps=group_op._get_call) as spy,
    ):
        compile_pools(PROGRAMS["peaks"][0])(x)
    torch.library.opcheck(torch.ops.pooling.group, (spy.call_args.args[0], [x], []))


def test_kernels_of_the_gpu():
    function = PROGRAMS["stem"][0]
    with without_code_generation():
        compiled = compile_pools(function, target="cuda-emulator")
        check(function, image(2, 8, 7, 8, channel=1).requires_grad_(), compiled=compiled)


def test_tensors_on_a_gpu_take_the_target_cuda():
    """With tensors that have no memory, and kernels that are only compiled."""
    devices = []

    def compile_only(source, target):
        assert ".entry" in run_tool("pooling-compile", source, f"--target={target}", "--emit=ptx")
        return lambda *inputs, out: devices.extend(x.device.type for x in (*inputs, *out))

    with (
        without_code_generation(),
        mock.patch.object(group_op, "decode", wraps=group_op.decode) as spy,
    ):
        compile_pools(torch.nn.MaxPool2d(2))(image(2, 8, 6, 6))
        with mock.patch("pooling.torch.kernels.compile", compile_only), FakeTensorMode():
            x = torch.empty(2, 8, 6, 6, device="cuda", memory_format=torch.channels_last)
            (y,) = group_op._run(spy.call_args.args[0], [x], [])
    assert devices == ["cuda", "cuda"]
    assert (y.shape, y.stride()) == ((2, 8, 3, 3), (72, 1, 24, 8))


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
@pytest.mark.parametrize("name", PROGRAMS)
def test_on_a_gpu(name):
    function, shapes = PROGRAMS[name]
    inputs = [torch.rand(shape, device="cuda", requires_grad=True) for shape in shapes]
    check(function, *inputs, compiled=compile_pools(function, target=None), rtol=1e-3, atol=1e-3)
