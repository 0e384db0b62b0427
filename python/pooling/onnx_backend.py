"""ONNX's standard `Backend` interface.

The module itself is a backend too, as `onnx.backend.test.BackendTest` expects.
"""

import functools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx.backend import base

from ._importers.onnx_model import Model
from ._native import Error
from .executable import Executable, compile

_Array = NDArray[Any]
# A hashable form of an array: its type, shape and bytes.
_FrozenArray = tuple[np.dtype[Any], tuple[int, ...], bytes]


class BackendRep(base.BackendRep):
    """A compiled model.

    A graph input that gives a shape, pads or a scale is a constant to the compiler. A model
    with one is compiled when it runs, and again when the input's value changes.
    """

    def __init__(self, model: onnx.ModelProto, target: str, threads: int | None) -> None:
        self._model = Model.load(model)
        self._target = target
        self._threads = threads
        graph = self._model.proto.graph
        self._input_names = [value.name for value in self._model.inputs]
        self._outputs = base.namedtupledict("Outputs", [value.name for value in graph.output])
        self._parameter_names = self._model.parameter_inputs()
        self._executable = functools.lru_cache(maxsize=16)(self._compile)
        if self._parameter_names:
            self._model.check_ops()
        else:
            self._executable()

    def _compile(self, *parameters: _FrozenArray) -> Executable:
        bound = {
            name: np.frombuffer(data, dtype).reshape(shape)
            for name, (dtype, shape, data) in zip(self._parameter_names, parameters, strict=True)
        }
        return compile(self._model.import_graph(bound), target=self._target, threads=self._threads)

    def _by_name(self, inputs: Any) -> dict[str, _Array]:
        if not isinstance(inputs, Mapping):
            arrays = [inputs] if isinstance(inputs, np.ndarray) else list(inputs)
            if len(arrays) != len(self._input_names):
                raise Error(f"expected the inputs {self._input_names}, but got {len(arrays)}")
            inputs = dict(zip(self._input_names, arrays, strict=True))
        if set(inputs) != set(self._input_names):
            raise Error(f"expected the inputs {self._input_names}, but got {list(inputs)}")
        return {name: np.asarray(inputs[name]) for name in self._input_names}

    def run(self, inputs: Any, **kwargs: Any) -> tuple[Any, ...]:
        """Runs on one array, a sequence of them, or a mapping from input names."""
        arrays = self._by_name(inputs)
        parameters = [arrays.pop(name) for name in self._parameter_names]
        executable = self._executable(*((a.dtype, a.shape, a.tobytes()) for a in parameters))
        results = executable(*arrays.values())
        return self._outputs(*(results if isinstance(results, tuple) else [results]))


class Backend(base.Backend):
    """Runs models on host arrays. `target` and `threads` are as for `pooling.compile`."""

    @classmethod
    def supports_device(cls, device: str) -> bool:
        return device.partition(":")[0] == "CPU"

    @classmethod
    def is_compatible(cls, model: onnx.ModelProto, device: str = "CPU", **kwargs: Any) -> bool:
        """Whether the importer knows every op of the model."""
        try:
            Model.load(model).check_ops()
        except Error:
            return False
        return cls.supports_device(device)

    @classmethod
    def prepare(
        cls,
        model: onnx.ModelProto,
        device: str = "CPU",
        *,
        target: str = "cpu",
        threads: int | None = None,
        **kwargs: Any,
    ) -> BackendRep:
        if not cls.supports_device(device):
            raise Error(f"the device must be 'CPU', but is '{device}'")
        return BackendRep(model, target, threads)

    @classmethod
    def run_model(
        cls, model: onnx.ModelProto, inputs: Any, device: str = "CPU", **kwargs: Any
    ) -> tuple[Any, ...]:
        return cls.prepare(model, device, **kwargs).run(inputs)

    @classmethod
    def run_node(
        cls,
        node: onnx.NodeProto,
        inputs: Any,
        device: str = "CPU",
        outputs_info: Sequence[tuple[np.dtype[Any], tuple[int, ...]]] | None = None,
        **kwargs: Any,
    ) -> tuple[Any, ...]:
        names = [name for name in node.input if name]
        if len(inputs) != len(names):
            raise Error(f"expected the inputs {names}, but got {len(inputs)}")
        arrays = dict(zip(names, map(np.asarray, inputs), strict=True))
        helper = onnx.helper
        graph_inputs = [
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(a.dtype), a.shape)
            for name, a in arrays.items()
        ]
        outputs = [helper.make_empty_tensor_value_info(name) for name in node.output if name]
        model = helper.make_model(helper.make_graph([node], "node", graph_inputs, outputs))
        return cls.run_model(model, arrays, device, **kwargs)


is_compatible = Backend.is_compatible
prepare = Backend.prepare
run_model = Backend.run_model
run_node = Backend.run_node
supports_device = Backend.supports_device
