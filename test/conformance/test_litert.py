"""LiteRT's reference and optimized kernels, given one-op models."""

import flatbuffers
import numpy as np
import pytest
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter, OpResolverType

from pooling import frameworks

OPERATORS = ("AVERAGE_POOL_2D", "MAX_POOL_2D", "L2_POOL_2D")


def make_model(x, parameters):
    def make_tensor(quantization):
        tensor = schema.TensorT(
            shape=x.shape, type=getattr(schema.TensorType, x.dtype.name.upper())
        )
        if quantization:
            scale, zero_point = quantization
            tensor.quantization = schema.QuantizationParametersT(
                scale=[scale], zeroPoint=[zero_point]
            )
        return tensor

    options = schema.Pool2DOptionsT(*list(parameters.values())[1:7])
    operator = schema.OperatorT(inputs=[0], outputs=[1], builtinOptions=options)
    operator.builtinOptionsType = schema.BuiltinOptions.Pool2DOptions
    tensors = [make_tensor(parameters[f"{side}_quantization"]) for side in ("input", "output")]
    code = parameters["builtin_code"]
    model = schema.ModelT(
        version=3,
        operatorCodes=[schema.OperatorCodeT(deprecatedBuiltinCode=code, builtinCode=code)],
        subgraphs=[schema.SubGraphT(tensors, inputs=[0], outputs=[1], operators=[operator])],
        buffers=[schema.BufferT()],
    )
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), b"TFL3")
    return bytes(builder.Output())


def run(x, parameters, kernels):
    try:
        interpreter = Interpreter(
            model_content=make_model(x, parameters), experimental_op_resolver_type=kernels
        )
        interpreter.allocate_tensors()
        interpreter.set_tensor(0, x)
        interpreter.invoke()
        if 0 in interpreter.get_output_details()[0]["shape"]:
            return None
        return [interpreter.get_tensor(1)]
    except (RuntimeError, ValueError):
        return None


def draw_case(draw):
    dtype = draw.choice("float32", "float32", "int8", "uint8", "int16")
    x = draw.image(2, True, dtype)
    quantization = None
    if dtype != "float32":
        limits = np.iinfo(dtype)
        zero_point = 0 if dtype == "int16" else draw.integer(limits.min, limits.max)
        quantization = (draw.choice(0.4, 0.05, 1 / 64, 0.003), zero_point)
    return x, {
        "builtin_code": getattr(schema.BuiltinOperator, draw.choice(*OPERATORS)),
        "padding": draw.integer(0, 1),
        "stride_w": draw.integer(0 if draw.flag(0.1) else 1, 3),
        "stride_h": draw.integer(1, 3),
        "filter_width": draw.integer(1, 4),
        "filter_height": draw.integer(1, 4),
        "fused_activation_function": draw.integer(0, 3),
        "input_quantization": quantization,
        "output_quantization": quantization,
    }


@pytest.mark.parametrize(
    "kernels", [OpResolverType.BUILTIN_REF, OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES]
)
def test_pool(compare, kernels):
    for draw in compare.draws():
        x, parameters = draw_case(draw)
        if parameters["builtin_code"] == schema.BuiltinOperator.MAX_POOL_2D:
            draw.add_extremes(x)
        expected = run(x, parameters, kernels)
        compare.check(frameworks.tflite.pool2d, x, parameters, expected, rtol=1e-6)


def test_nnapi_computes_what_the_kernels_that_it_wraps_do(compare):
    for draw in compare.draws():
        x, lite = draw_case(draw)
        if x.dtype == np.int16:
            continue
        parameters = {
            "padding_scheme": lite["padding"] + 1,
            "stride_width": lite["stride_w"],
            "stride_height": lite["stride_h"],
            "filter_width": lite["filter_width"],
            "filter_height": lite["filter_height"],
            "fuse_code": lite["fused_activation_function"],
            "operation": lite["builtin_code"],
            "input_quantization": lite["input_quantization"],
        }
        expected = run(x, lite, OpResolverType.BUILTIN_REF)
        compare.check(frameworks.nnapi.implicit_pool, x, parameters, expected, rtol=1e-6)


def test_litert_still_has_the_listed_departures():
    def pool(x, source=None, result=None):
        parameters = {
            "builtin_code": schema.BuiltinOperator.MAX_POOL_2D,
            "padding": 1,
            "stride_w": 1,
            "stride_h": 1,
            "filter_width": 2,
            "filter_height": 1,
            "fused_activation_function": 0,
            "input_quantization": source,
            "output_quantization": result,
        }
        return run(x.reshape(1, 1, 2, 1), parameters, OpResolverType.BUILTIN_REF)[0].item()

    assert pool(np.float32([np.nan, np.nan])) == np.finfo(np.float32).min
    assert pool(np.int8([1, 2]), (1.0, 0), (2.0, 5)) == 2
