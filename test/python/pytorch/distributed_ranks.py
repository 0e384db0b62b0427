"""Runs both PyTorch routes in two processes, under DDP and on DTensors. Prints what passed."""

import copy
import os
import sys
from contextlib import contextmanager
from datetime import timedelta

import torch
import torch.distributed as dist
from torch.distributed.device_mesh import init_device_mesh
from torch.distributed.tensor import Shard, distribute_tensor
from torch.nn import functional
from torch.nn.parallel import DistributedDataParallel
from torch.testing import assert_close

import pooling.torch

RANKS = 2


class Pools(torch.nn.Module):
    """DTensor itself has no rule for the gradient of `avg_pool2d`."""

    def forward(self, x):
        return functional.adaptive_avg_pool2d(functional.max_pool2d(x, 3, 1, 1), 16)


@contextmanager
def in_eager_mode():
    pooling.torch.enable(only_if_faster=False, target="reference")
    yield lambda model: model
    pooling.torch.disable()


@contextmanager
def compiled():
    yield lambda model: torch.compile(
        model, backend="pooling", dynamic=False, options={"target": "reference"}
    )


def run_through_our_kernels(function):
    """The first call may compile."""
    function()
    with torch.autograd.profiler.profile() as profile:
        results = function()
    names = [event.name for event in profile.function_events]
    assert sum(name.startswith("pooling::") for name in names) >= 2, set(names)
    assert not any("gather" in name for name in names), names
    return results


def check_ddp(route, rank):
    model = torch.nn.Sequential(torch.nn.Conv2d(3, 16, 1, bias=False), Pools())
    x, grad = torch.randn(2 * RANKS, 3, 32, 32), torch.randn(2 * RANKS, 16, 16, 16) / 32
    expected = torch.autograd.grad(model(x), list(model.parameters()), grad / RANKS)
    with route() as wrap:
        replica = wrap(DistributedDataParallel(copy.deepcopy(model)))

        def step():
            replica.zero_grad()
            replica(x.chunk(RANKS)[rank]).backward(grad.chunk(RANKS)[rank])
            return [parameter.grad for parameter in replica.parameters()]

        assert_close(run_through_our_kernels(step), list(expected))


def check_dtensor(route, mesh, placement):
    pools, x = Pools(), torch.randn(2 * RANKS, 16, 32, 32, requires_grad=True)
    y = pools(x)
    grad = torch.randn_like(y)
    expected = y, *torch.autograd.grad(y, x, grad)
    x, grad = (distribute_tensor(whole.detach(), mesh, [placement]) for whole in (x, grad))
    x.requires_grad_()
    with route() as wrap:
        pools = wrap(pools)

        def step():
            y = pools(x)
            return y, *torch.autograd.grad(y, x, grad)

        results = run_through_our_kernels(step)
    assert [result.placements for result in results] == [(placement,)] * 2
    assert_close([result.full_tensor() for result in results], expected)


def main(rank, store, route_names):
    torch.set_num_threads(1)
    torch.manual_seed(0)
    dist.init_process_group("gloo", f"file://{store}", timedelta(minutes=5), RANKS, rank)
    mesh = init_device_mesh("cpu", (RANKS,))
    for name in route_names:
        route = {"eager": in_eager_mode, "compiled": compiled}[name]
        check_ddp(route, rank)
        for dim in (0, 1):
            check_dtensor(route, mesh, Shard(dim))
        if rank == 0:
            print(name, flush=True)
    dist.destroy_process_group()


if __name__ == "__main__":
    os.environ["GLOO_SOCKET_IFNAME"] = "lo"
    # Forking spares each rank the imports.
    torch.multiprocessing.start_processes(
        main, (sys.argv[1], sys.argv[2:]), RANKS, start_method="fork"
    )
