"""Trains a small network through torch.compile, on images of changing size, beside eager mode."""

import copy
from collections.abc import Callable

import torch
from torch import nn


def train(model: nn.Module, forward: Callable[[torch.Tensor], torch.Tensor]) -> list[float]:
    """Teaches `model` to tell bright images from dark ones, and returns each step's loss."""
    torch.manual_seed(0)
    optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
    losses = []
    for step in range(10):
        labels = torch.arange(8) % 2
        images = torch.randn(8, 3, 20 + step % 2, 40 - step % 2) + labels.view(-1, 1, 1, 1)
        optimizer.zero_grad()
        loss = nn.functional.cross_entropy(forward(images), labels)
        loss.backward()
        optimizer.step()
        losses.append(loss.item())
    return losses


def main() -> None:
    torch.manual_seed(0)
    model = nn.Sequential(
        nn.Conv2d(3, 16, 3),
        nn.ReLU(),
        nn.MaxPool2d(3, stride=2, padding=1),
        nn.AdaptiveAvgPool2d(1),
        nn.Flatten(),
        nn.Linear(16, 2),
    )
    twin = copy.deepcopy(model)
    compiled = torch.compile(model, backend="pooling", dynamic=True)

    with torch.profiler.profile() as profile:
        losses = train(model, compiled)
    assert "pooling::group" in {event.name for event in profile.events()}
    torch.testing.assert_close(losses, train(twin, twin), rtol=1e-4, atol=0)
    assert losses[-1] < losses[0]
    print("The loss fell as in eager mode.")


if __name__ == "__main__":
    main()
