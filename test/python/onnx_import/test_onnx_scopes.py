"""Names in the bodies of control flow belong to their own graph."""

import numpy as np
import pytest
from onnx import parser

import pooling
from harness import Case
from onnx_models import run_onnxruntime, signatures

HEADER = '<ir_version: 10, opset_import: ["": 21]>'
HALVE = "<kernel_shape = [2], strides = [2]>"
CODES = np.uint8([[[10, 20, 30, 50]]])


def quantized_branch(name, definitions):
    return f"""{name} () => (uint8[1, 1, 2] q) {definitions}
        real = DequantizeLinear(x, s)
        [{name}] pooled = AveragePool {HALVE} (real)
        q = QuantizeLinear(pooled, one)
    }}"""


@pytest.mark.parametrize(
    "definition",
    ["<float s = {{{}}}> {{", "{{ s = Constant <value_float = {}.0> ()"],
    ids=["initializer", "Constant"],
)
def test_sibling_branches_keep_their_own_scale(definition, targets):
    model = parser.parse_model(f"""{HEADER}
        g (uint8[1, 1, 4] x, bool c) => (uint8[1, 1, 2] y) <float one = {{1}}> {{
            y = If <then_branch = {quantized_branch("first", definition.format(1))},
                    else_branch = {quantized_branch("second", definition.format(2))}> (c)
        }}""")
    before = model.SerializeToString()
    source = pooling.from_onnx(model, pools_only=True)
    assert model.SerializeToString() == before
    for name, condition, right in [("first", True, [15, 40]), ("second", False, [30, 80])]:
        expected = run_onnxruntime(model, {"x": CODES, "c": np.array(condition)})
        assert expected[0].tolist() == [[right]]
        Case(source.replace(f"@{name}", "@main"), [CODES], expected).check(targets)


def test_sibling_branches_keep_their_own_types():
    model = parser.parse_model(f"""{HEADER}
        g (float[1, 2, 8] x, bool c) => (float[1, ?, ?] y) {{
            y = If <
                then_branch = a () => (float[1, 2, 4] p) {{
                    t = Relu(x)
                    p = MaxPool {HALVE} (t)
                }},
                else_branch = b () => (float[1, 8, 1] p) {{
                    t = Transpose <perm = [0, 2, 1]> (x)
                    p = MaxPool {HALVE} (t)
                }}> (c)
        }}""")
    assert signatures(model) == [
        "p(tensor<1x2x8xf32>) -> tensor<1x2x4xf32>",
        "p_2(tensor<1x8x2xf32>) -> tensor<1x8x1xf32>",
    ]


def test_a_body_hides_a_constant_only_from_itself():
    model = parser.parse_model(f"""{HEADER}
        g (float[1, 1, 4] x, int64 n) => (float[1, 1, 4] y, float[1, 1, 1] z)
        <float[1, 1, 2] v = {{5, 7}}> {{
            y = Loop <body = b (int64 i, bool c, float[1, 1, 4] v) => (bool d, float[1, 1, 4] w) {{
                d = Identity(c)
                w = MaxPool <kernel_shape = [2], pads = [0, 1]> (v)
            }}> (n, "", x)
            z = MaxPool {HALVE} (v)
        }}""")
    pools = pooling.compile(pooling.from_onnx(model, pools_only=True), target="reference")
    assert pools["w"](np.float32([[[1, 4, 3, 2]]])).tolist() == [[[4, 4, 3, 2]]]
    assert pools["z"]().tolist() == [[[7]]]
