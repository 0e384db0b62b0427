"""MNN's CPU back end, given one-op models."""

import json

# `MNN.tools` wraps this converter, but importing it installs a logging client.
import _tools
import MNN
import numpy as np
import pytest

from pooling import frameworks


@pytest.fixture
def run(tmp_path):
    def run(x, pool):
        """Pools NCHW data. For int8 the model is quantized with a scale of 1."""
        shape = {"dims": x.shape, "dtype": "DT_FLOAT", "dformat": "NC4HW4"}
        ops = [
            {"type": "Input", "main_type": "Input", "main": shape, "outputIndexes": [0]},
            {"type": "Pooling", "main_type": "Pool", "main": pool, "outputIndexes": [1]},
        ]
        ops[1]["inputIndexes"] = [0]
        model = {"oplists": ops, "tensorName": ["x", "y"]}
        if x.dtype == np.int8:
            codes = {"scale": 1.0, "zero": 0.0, "min": -128.0, "max": 127.0, "type": "DT_INT8"}
            model["extraTensorDescribe"] = [{"index": i, "quantInfo": codes} for i in (0, 1)]
        text, binary = tmp_path / "pool.json", tmp_path / "pool.mnn"
        text.write_text(json.dumps(model))
        _tools.mnnconvert(["", "-f", "JSON", "--modelFile", str(text), "--MNNModel", str(binary)])

        interpreter = MNN.Interpreter(str(binary))
        session = interpreter.createSession({"numThread": 1})
        interpreter.getSessionInput(session).copyFrom(to_tensor(x))
        if interpreter.runSession(session) != 0:
            return None
        output = interpreter.getSessionOutput(session)
        y = to_tensor(np.zeros(output.getShape()))
        output.copyToHostTensor(y)
        return np.array(y.getData(), x.dtype).reshape(output.getShape())

    return run


def to_tensor(x):
    values = tuple(x.astype(float).ravel().tolist())
    return MNN.Tensor(x.shape, MNN.Halide_Type_Float, values, MNN.Tensor_DimensionType_Caffe)


def draw_pool(draw):
    kernel_y, kernel_x = draw.integers(1, 5, 2)
    pool = {
        "isGlobal": draw.flag(0.1),
        "kernelX": kernel_x,
        "kernelY": kernel_y,
        "strideX": draw.integer(1, 3),
        "strideY": draw.integer(1, 3),
        "type": draw.choice("MAXPOOL", "AVEPOOL", "AVEPOOL"),
        "padType": draw.choice("CAFFE", "CAFFE", "VALID", "SAME"),
        "ceilModel": draw.flag(),
        "countType": draw.choice("DEFAULT", "INCLUDE_PADDING", "EXCLUDE_PADDING"),
    }
    pads = [draw.integer(0, k + draw.choice(-1, -1, -1, 1)) for k in (kernel_y, kernel_x) * 2]
    if draw.flag(0.7 if pool["padType"] == "CAFFE" else 0.1):
        pool |= {"padY": pads[0], "padX": pads[1]}
    if pool["padType"] == "CAFFE" and draw.flag(0.4):
        pool["pads"] = pads[::-1] if kernel_x == kernel_y else pads
    # A parameter that is left out checks our default against the schema's.
    optional = ("isGlobal", "type", "padType", "ceilModel", "countType")
    return {name: v for name, v in pool.items() if name not in optional or draw.flag(0.9)}


def test_float(compare, run):
    for draw in compare.draws():
        x, pool = draw.image(2, False), draw_pool(draw)
        if pool.get("type") != "AVEPOOL":
            draw.add_extremes(x)
        y = run(x, pool)
        # MNN scales each tap, of magnitude up to 8, before it sums them.
        compare.check(frameworks.mnn.pool, x, pool, y if y is None else [y], atol=4e-6)


def int8_kernel_faults(run, x, pool):
    """Whether it divides by zero or leaves its buffers, for a window without a valid tap."""
    means = run(np.ones(x.shape, np.float32), pool | {"type": "AVEPOOL"})
    if means is None:
        return False
    pads = pool.get("pads") or [pool.get("padY", 0), pool.get("padX", 0)]
    is_cut_away = pads[0] >= x.shape[2] or pads[1] >= x.shape[3]
    # It writes every window that starts in the left pad, even beyond the output.
    left = x.shape[3] // 2 if pool.get("padType") == "SAME" else pads[1]
    is_cut = pool["kernelX"] > x.shape[3]
    overruns = is_cut and -(-left // pool["strideX"]) > means.shape[3]
    return is_cut_away or overruns or np.any(means == 0)


def test_int8(compare, run):
    for draw in compare.draws():
        x, pool = draw.image(2, False, "int8"), draw_pool(draw)
        if int8_kernel_faults(run, x, pool):
            continue
        # The x86 max compares codes with their sign bits flipped, unlike Arm's.
        flip = np.int8(0 if pool.get("type") == "AVEPOOL" else -128)
        y = run(x ^ flip, pool)
        compare.check(frameworks.mnn.pool, x, pool, y if y is None else [y ^ flip])


def test_nan_in_a_max_still_depends_on_its_position(run):
    window = {"kernelX": 2, "kernelY": 1, "strideX": 2, "strideY": 1}
    assert run(np.float32([[[[np.nan, 3]]]]), window).item() == 3
    assert np.isnan(run(np.float32([[[[3, np.nan]]]]), window).item())
