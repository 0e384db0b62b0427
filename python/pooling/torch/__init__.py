"""Pools in PyTorch."""
