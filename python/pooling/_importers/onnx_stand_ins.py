"""Stand-ins for ops whose result type ONNX's shape inference does not know, or gets wrong.

A stand-in is a function of standard ops whose result has the same type as the op's. It is never
run. Being a function, it has its own opset, whatever the model's.
"""

from typing import Any

import numpy as np
import onnx

from . import onnx_pools
from .onnx_nodes import CHANNELS_LAST, CONTRIB, Node, op_type

DOMAIN = "pooling.stand_in"

_POOLS = onnx_pools.CONVERTERS.keys() - onnx_pools.REDUCTIONS.keys()
# The result has the type of the first input.
_LIKE_INPUT = {
    *("BatchNormalization", "InstanceNormalization", "LRN", "GroupNorm"),
    *("LayerNormalization", "SimplifiedLayerNormalization"),
    *("SkipLayerNormalization", "SkipSimplifiedLayerNormalization"),
    *("Gelu", "BiasGelu", "FastGelu", "QuickGelu", "BiasAdd", "BiasSoftmax"),
    *("QLinearLeakyRelu", "QLinearSigmoid", "QLinearSoftmax"),
}
# The result has the first input's rank and element type.
_OF_INPUT_RANK = {
    *("Attention", "MultiHeadAttention", "BiasSplitGelu", "MatMulNBits", "NhwcConv"),
    *("Resize", "GridSample", "QLinearConvTranspose"),
}
# ONNX Runtime's fusions put these in the standard domain, at opsets that lack them.
_MISPLACED = ("LayerNormalization", "SimplifiedLayerNormalization")


class _Body:
    """Builds the nodes that stand in for one."""

    def __init__(self, proto: onnx.NodeProto) -> None:
        self._proto = proto
        self._node = Node(proto)
        self.nodes: list[onnx.NodeProto] = []

    def _input(self, position: int) -> str:
        return str(self._proto.input[position]) if position < len(self._proto.input) else ""

    def add(self, op: str, *inputs: str, **attributes: Any) -> str:
        output = f"{DOMAIN}.{len(self.nodes)}"
        self.nodes.append(onnx.helper.make_node(op, inputs, [output], **attributes))
        return output

    def _add_with_attributes(self, op: str, *inputs: str) -> str:
        """Adds `op` with those of the node's attributes that it has."""
        output, known = self.add(op, *inputs), onnx.defs.get_schema(op).attributes
        self.nodes[-1].attribute.extend(a for a in self._proto.attribute if a.name in known)
        return output

    def _constant(self, values: list[int]) -> str:
        return self.add("Constant", value=onnx.numpy_helper.from_array(np.array(values, np.int64)))

    def _unsized(self, x: str) -> str:
        """Keeps only the rank, as repeats that are no constant do."""
        return self.add("Tile", x, x)

    def _pool(self, x: str) -> str:
        if onnx_pools.is_global(self._proto):
            return self.add("GlobalMaxPool", x)
        # Ceil mode becomes pads, since ONNX's inference gets it wrong before opset 22.
        window = onnx_pools.sliding_window(self._node)
        high = [window.floor_high(axis) for axis in range(len(window.kernel))]
        padding = {"auto_pad": "SAME_UPPER"} if window.same else {"pads": [*window.low, *high]}
        sizes = {"kernel_shape": window.kernel, "strides": window.stride}
        return self.add("MaxPool", x, dilations=window.dilation, **sizes, **padding)

    def _channels_first(self, x: str) -> str | None:
        """The result for the first input `x`, if both have their channels first."""
        node, inputs, at = self._node, self._proto.input, self._input
        if op_type(self._proto) == "MaxUnpool":
            return self.add("Reshape", x, at(2))
        if op_type(self._proto) in _POOLS:
            return self._pool(x)
        match op := str(self._proto.op_type):
            case _ if op in _LIKE_INPUT:
                return self.add("Identity", x)
            case _ if op in _OF_INPUT_RANK:
                return self._unsized(x)
            case "Conv" | "FusedConv" | "NhwcFusedConv":
                return self._add_with_attributes("Conv", x, at(1))
            case "QLinearConv":
                return self.add("CastLike", self._add_with_attributes("Conv", x, at(3)), at(7))
            case "FusedGemm":
                return self._add_with_attributes("Gemm", x, at(1))
            case "QGemm":
                product = self._add_with_attributes("Gemm", x, at(3))
                return self.add("CastLike", product, at(8) or at(1))
            case "FusedMatMul" | "TransposeMatMul":
                flags = ("transA", "transB", "transBatchA", "transBatchB")
                if any(node.integer(flag, 0) for flag in flags):
                    return self.add("MatMul", self._unsized(x), self._unsized(at(1)))
                return self.add("MatMul", x, at(1))
            case "DynamicQuantizeMatMul" | "MatMulIntegerToFloat":
                return self.add("CastLike", self.add("MatMul", x, at(1)), at(2))
            case "QAttention":
                return self.add("CastLike", self._unsized(x), at(2))
            case "QLinearAdd" | "QLinearMul":
                return self.add("Add", x, at(3))
            case "QLinearWhere":
                return self.add("Where", x, at(1), at(4))
            case "QLinearConcat":
                return self._add_with_attributes("Concat", *inputs[2::3])
            case "QuantizeLinear":
                return self.add(op, *inputs)
            case "DequantizeLinear":
                return self.add("CastLike", x, at(1))
            case "ConvTranspose" | "DepthToSpace" | "SpaceToDepth":
                return self._add_with_attributes(op, x, *inputs[1:])
            case "ReorderInput":
                return self.add("Identity", x)
            case "ReorderOutput":
                # It drops the channels that fill up the last block.
                starts, ends, axes = [0], [node.integer("channels", 0)], [1]
                return self.add("Slice", x, *map(self._constant, (starts, ends, axes)))
            case "Upsample":
                return self.add("Tile", x, self._constant(node.integers("scales")))
        return None

    def build(self) -> str | None:
        """Returns the name of the result, or None for an op that has no stand-in."""
        op, x = str(self._proto.op_type), self._input(0)
        if self._node.is_channels_last and op != "ReorderOutput":
            x = self.add("Einsum", x, equation="n...c->nc...")
        result = self._channels_first(x)
        if result and self._node.is_channels_last and op != "ReorderInput":
            result = self.add("Einsum", result, equation="nc...->n...c")
        return result


def _needs_stand_in(node: onnx.NodeProto) -> bool:
    op = op_type(node)
    if op == "MaxUnpool":  # Inference ignores the value of `output_shape`.
        return any(node.input[2:])
    return op in (*_POOLS, *_MISPLACED) or op.startswith((CONTRIB, CHANNELS_LAST))


def replace_by_call(node: onnx.NodeProto, name: str) -> onnx.FunctionProto | None:
    """Turns `node` into a call of the function that this returns, if it has a stand-in."""
    if not node.output or not _needs_stand_in(node):
        return None
    body = _Body(node)
    result = body.build()
    if result is None or not all(all(step.input) for step in body.nodes):
        return None
    outputs = {node.output[0]: result}
    if onnx_pools.is_pool(node) and any(node.output[1:2]):
        outputs[node.output[1]] = body.add("Cast", result, to=onnx.TensorProto.INT64)
    elif op_type(node).startswith(f"{CONTRIB}Skip") and any(node.output[3:4]):
        outputs[node.output[3]] = body.add("Identity", result)  # The sum before normalisation.
    inputs = list(dict.fromkeys(filter(None, node.input)))
    node.CopyFrom(onnx.helper.make_node(name, inputs, list(outputs), domain=DOMAIN))
    opsets = [onnx.helper.make_opsetid("", 22)]
    return onnx.helper.make_function(DOMAIN, name, inputs, [*outputs.values()], body.nodes, opsets)
