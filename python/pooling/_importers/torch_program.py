"""Translates the graph of an exported PyTorch program."""

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import sympy
import torch
from numpy.typing import NDArray
from torch._subclasses.fake_tensor import is_fake
from torch.export import ExportedProgram
from torch.export.graph_signature import InputKind, OutputKind
from torch.fx import Node
from torch.fx.experimental.symbolic_shapes import is_concrete_int
from torch.fx.node import map_arg
from torch.utils._pytree import tree_leaves

from .. import _random_inputs
from .._native import Error
from . import torch_ops
from .fields import BOOL
from .ir import DTYPES, Quantization, Tensor, argument, print_function, static_shape
from .tensor_ops import as_tensor, empty
from .torch_guards import check_assumptions
from .torch_ops import Arguments, element_of
from .torch_patterns import LpPool, aten_name, match_lp_pool, named_arguments, schema_of
from .torch_tensors import Translator
from .torch_tracing import export

_SIZE_ARITHMETIC = (operator.add, operator.sub, operator.mul, operator.floordiv)
_VIEW_AS_DTYPE = torch.ops.aten.view.dtype
_POSITION_ARITHMETIC = ("abs", "add", "arange", "clamp", "sub")


def _element(traced: object) -> str:
    if not isinstance(traced, torch.Tensor):
        raise Error("this overload is not supported")
    return BOOL if traced.dtype == torch.bool else element_of(traced.dtype)


def _argument(traced: torch.Tensor, example: torch.Tensor | None) -> Tensor:
    shape = tuple(int(size) if is_concrete_int(size) else None for size in traced.shape)
    if example is None or not example.is_quantized:
        return argument(shape, element_of(traced.dtype))
    if example.qscheme() != torch.per_tensor_affine:
        raise Error(f"quantization must be per tensor, but is {example.qscheme()}")
    quantization = Quantization(example.q_scale(), example.q_zero_point())
    return argument(shape, element_of(example.dtype), quantization)


def _captured(tensor: torch.Tensor) -> NDArray[Any]:
    if is_fake(tensor):
        raise Error(
            "torch.export lost track of a tensor that autograd saved;"
            " trace the gradient with make_fx first, or call the backward op"
        )
    if tensor.is_quantized or tensor.is_meta or tensor.layout != torch.strided:
        raise Error("a captured tensor must be dense, not quantized, and hold data")
    data = tensor.detach().cpu().flatten().contiguous().view(torch.uint8).numpy()
    return data.view(DTYPES[element_of(tensor.dtype)]).reshape(tensor.shape)


def _is_mutation(node: Node) -> bool:
    return bool(aten_name(node)) and schema_of(node).is_mutable


def _check_unaliased(mutation: Node, state: Mapping[str, str]) -> None:
    """Makes sure that an in-place op changes nothing but its own result.

    `state` has the user's name for each node that is a parameter, a buffer or a captured tensor.
    """
    node: Any = mutation
    while aten_name(node) and (node is mutation or schema_of(node).returns[0].alias_info):
        node = node.args[0]
        if sum(aten_name(user) != "sym_size" for user in node.users) > 1:
            raise Error("it changes a tensor that has other uses")
    if node.name in state:
        raise Error(f"it changes '{state[node.name]}', which a compiled function cannot keep")


def _live_nodes(graph: torch.fx.Graph, patterns: dict[Node, LpPool]) -> list[Node]:
    """The nodes that the results depend on, leaving out the inside of patterns."""
    live = {node for node in graph.nodes if node.op == "output" or _is_mutation(node)}
    for node in reversed(graph.nodes):
        if node in live:
            map_arg(
                patterns[node].arguments if node in patterns else node.all_input_nodes, live.add
            )
    return [node for node in graph.nodes if node in live and node.op != "output"]


def _is_own_size(size: object, x: Node, axis: int) -> bool:
    """Whether `size` is the dynamic size of `x` along `axis`."""
    return isinstance(size, Node) and str(size.meta["val"]) == str(x.meta["val"].shape[axis])


class _Importer:
    def __init__(self, program: ExportedProgram, example_inputs: Sequence[Any]) -> None:
        self._program = program
        self._specs = {spec.arg.name: spec for spec in program.graph_signature.input_specs}
        self._patterns = {node: lp for node in program.graph.nodes if (lp := match_lp_pool(node))}
        self._values: dict[Node, Any] = {}
        self._translator = Translator()
        # Each random input, and an empty tensor that carries its shape.
        self._random: dict[Tensor, Tensor] = {}
        examples = (x for x in tree_leaves(example_inputs) if isinstance(x, torch.Tensor))
        for node in program.graph.find_nodes(op="placeholder"):
            spec, traced = self._specs.get(node.name), node.meta.get("val")
            if spec and spec.kind == InputKind.USER_INPUT and isinstance(traced, torch.Tensor):
                self._values[node] = _argument(traced, next(examples, None))

    def run(self, conditions: Sequence[sympy.Expr]) -> str:
        arguments = list(self._values.values())
        for node in _live_nodes(self._program.graph, self._patterns):
            if node not in self._values:
                try:
                    self._values[node] = self._convert(node)
                except Error as error:
                    target = getattr(node.target, "__name__", node.target)
                    name = node.target if aten_name(node) else target
                    raise Error(f"{name} (node '{node.name}'): {error}") from None

        results: list[Tensor] = []
        outputs = self._resolve(self._program.graph.output_node().args[0])
        for spec, result in zip(self._program.graph_signature.output_specs, outputs, strict=True):
            if spec.kind != OutputKind.USER_OUTPUT:
                raise Error(f"the function changes '{spec.target}' in place")
            if not isinstance(result, Tensor | np.ndarray):
                raise Error(f"result {len(results)} is not a tensor")
            results.append(as_tensor(result))
            if results[-1].element == BOOL:
                raise Error(f"result {len(results) - 1} is a mask; convert it to floats")
        checks = check_assumptions(self._program, arguments, conditions)
        text = print_function("main", [*arguments, *self._random], results, checks)
        if self._random:
            shapes = list(self._random.values())
            text += print_function(f"main{_random_inputs.SUFFIX}", arguments, shapes, checks)
        return text

    def _add_random_input(self, node: Node) -> Tensor:
        arguments = self._resolve(named_arguments(node))
        if _is_mutation(node) or arguments.get("generator") is not None:
            raise Error("this overload is not supported")
        sizes, element = arguments["size"], element_of(node.meta["val"].dtype)
        value = argument(static_shape(sizes), element)
        self._random[value] = empty([0, *sizes], element)
        return value

    def _resolve(self, argument: Any) -> Any:
        return map_arg(argument, self._values.__getitem__)

    def _convert(self, node: Node) -> Any:
        if node.op == "placeholder":
            tensors = self._program.state_dict | self._program.constants
            tensor = tensors.get(self._specs[node.name].target or "")
            if not isinstance(tensor, torch.Tensor):
                raise Error("only tensors can be arguments")
            return _captured(tensor)
        if lp := self._patterns.get(node):
            return torch_ops.lp_pool(lp.p, lp.rank, Arguments(self._resolve(lp.arguments)))
        if node.target is operator.getitem:
            pool, position = self._resolve(node.args)
            if isinstance(pool, list):
                if position >= len(pool):
                    raise Error(f"result {position} of {node.args[0]} is not supported")
                return pool[position]
            needs_indices = any(user.args[1] == 1 and user.users for user in _siblings(node))
            return (pool if needs_indices else replace(pool, index_space=())).results[position]
        if callable(node.target) and node.target in _SIZE_ARITHMETIC:
            return node.target(*self._resolve(node.args))

        name = aten_name(node)
        if name == "rand":
            return self._add_random_input(node)
        if not name:
            raise Error("this op is not supported")
        if name in _POSITION_ARITHMETIC and (positions := self._fold(node)) is not None:
            return positions
        if _is_mutation(node):
            _check_unaliased(node, {k: s.target for k, s in self._specs.items() if s.target})
        arguments = named_arguments(node)
        if any(p.is_out for p in schema_of(node).arguments) or node.target is _VIEW_AS_DTYPE:
            raise Error("this overload is not supported")
        if "adaptive" in name and "output_size" in arguments:
            sizes = arguments["output_size"]
            arguments["output_size"] = [
                None if _is_own_size(size, arguments["self"], axis) else size
                for axis, size in enumerate(sizes, -len(sizes))
            ]
        resolved = Arguments(self._resolve(arguments))
        return self._translator.convert(name, resolved, lambda: _element(node.meta["val"]))

    def _fold(self, node: Node) -> NDArray[Any] | None:
        """Computes constant integers, with which a decomposed graph indexes for a pad."""
        inputs = [self._values[x] for x in node.all_input_nodes]
        if node.meta["val"].dtype != torch.int64 or not all(
            isinstance(x, np.ndarray) for x in inputs
        ):
            return None
        args, kwargs = map_arg((node.args, node.kwargs), lambda x: torch.tensor(self._values[x]))
        target: Any = node.target
        return _captured(target(*args, **kwargs))


def _siblings(item: Node) -> list[Node]:
    """All picks from the tuple that `item` picks from."""
    return list(item.all_input_nodes[0].users)


def import_torch(
    source: Callable[..., Any] | ExportedProgram, example_inputs: Sequence[Any], dynamic: Any
) -> str:
    if isinstance(source, ExportedProgram):
        return _Importer(source, example_inputs).run([])
    program, conditions = export(source, example_inputs, dynamic)
    return _Importer(program, example_inputs).run(conditions)
