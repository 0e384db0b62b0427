"""Both PyTorch routes under DDP, and on DTensors that are sharded by batch and by channel."""

from pathlib import Path

from harness import run_python

ROUTES = ["eager", "compiled"]


def test_two_ranks_on_loopback(tmp_path):
    script = Path(__file__).with_name("distributed_ranks.py")
    process = run_python(script, tmp_path / "store", *ROUTES)
    assert process.stdout.split() == ROUTES
