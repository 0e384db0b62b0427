"""ONNX files in unusual forms, and damaged ones."""

import contextlib
import random
import re
import subprocess

import numpy as np
import onnx
import pytest
from onnx.helper import make_node

import pooling
import pooling.onnx_backend
from harness import ROOT, run_tool
from onnx_models import make_model

X = np.float32([[[1, 4, 3, 2]]])
HALVE = {"kernel_shape": [2], "strides": [2]}
NAMES = ['a"b\\', "*/ x\n#error y\r\n", "größe 池", "%0 = @f // ??/", "'\0'"]


def padded_pool(x="x", pads="pads", padded="t", y="y", name="pool"):
    nodes = [
        make_node("Pad", [x, pads], [padded]),
        make_node("MaxPool", [padded], [y], name=name, **HALVE),
    ]
    return make_model(nodes, {x: X}, [y], {pads: [0, 0, 1, 0, 0, 1]})


def test_names_stay_plain_text():
    model = padded_pool(*NAMES)
    assert pooling.from_onnx(model) == pooling.from_onnx(padded_pool())
    (y,) = pooling.onnx_backend.prepare(model).run({NAMES[0]: X})
    assert y.tolist() == [[[1, 4, 2]]]


def test_names_stay_plain_text_in_a_header():
    nodes = [make_node("MaxPool", ["x"], [name], name=name, **HALVE) for name in NAMES]
    source = pooling.from_onnx(make_model(nodes, {"x": X}, NAMES), pools_only=True)
    assert pooling.compile(source, target="reference").functions == (
        "a_b",
        "x_error_y",
        "gr_e",
        "pool_0_f",
        "pool",
    )
    # Names written by hand need not be identifiers.
    source = source.replace("@a_b", r'@"a\22\0A#error */ é\5C"').replace(
        "@gr_e", '@"A\'_#error */ é "'
    )
    header = run_tool("pooling-compile", source, "--emit=header")
    assert header.isascii()
    macros = re.findall(r"#define (\w+) \(&pooling_module.functions\[\d\]\)\n", header)
    assert len(set(macros)) == len(NAMES)
    include = ROOT / "include"
    compiler = ["cc", "-std=c11", "-Wall", "-Werror", "-fsyntax-only", "-xc", f"-I{include}", "-"]
    subprocess.run(compiler, input=header, text=True, check=True)


def test_a_name_that_is_not_utf8(tmp_path):
    model = padded_pool(name="gr??e").SerializeToString().replace(b"??", "öß".encode("latin-1"))
    (tmp_path / "model.onnx").write_bytes(model)
    assert pooling.from_onnx(tmp_path / "model.onnx") == pooling.from_onnx(padded_pool())


def test_paths_with_spaces_and_accents(tmp_path):
    path = tmp_path / "mes modèles/réseau 1.onnx"
    path.parent.mkdir()
    onnx.save(padded_pool(), path, save_as_external_data=True, location="poids é", size_threshold=0)
    assert pooling.from_onnx(str(path)) == pooling.from_onnx(padded_pool())
    (path.parent / "poids é").write_bytes(b"short")
    with pytest.raises(pooling.Error, match="Pad node 't': cannot read the constant 'pads'"):
        pooling.from_onnx(path)


@pytest.mark.parametrize("op", ["MaxPool", "AveragePool", "LpPool"])
def test_omitted_attributes_have_their_defaults(op):
    defaults = {
        "auto_pad": "NOTSET",
        "strides": [1],
        "dilations": [1],
        "pads": [0, 0],
        "ceil_mode": 0,
    }
    defaults |= {
        "MaxPool": {"storage_order": 0},
        "AveragePool": {"count_include_pad": 0},
        "LpPool": {"p": 2},
    }[op]
    short, long = (
        pooling.from_onnx(
            make_model([make_node(op, ["x"], ["y"], kernel_shape=[2], **given)], {"x": X}, ["y"])
        )
        for given in ({}, defaults)
    )
    assert short == long


def test_every_truncation_is_refused(tmp_path):
    whole, path = padded_pool().SerializeToString(), tmp_path / "cut.onnx"
    for size in range(len(whole)):
        path.write_bytes(whole[:size])
        with pytest.raises(pooling.Error, match=r"cannot load the ONNX model '.*cut\.onnx': "):
            pooling.from_onnx(path)


def test_damage_gives_a_model_or_a_refusal(tmp_path):
    whole, path = padded_pool().SerializeToString(), tmp_path / "damaged.onnx"
    rng = random.Random(0)
    imported = 0
    for trial in range(1000):
        damaged = bytearray(whole)
        damaged[rng.randrange(len(whole))] ^= 1 << rng.randrange(8)
        path.write_bytes(damaged)
        with contextlib.suppress(pooling.Error):
            pooling.from_onnx(path, pools_only=trial % 2 == 0)
            imported += 1
    assert 0 < imported < 500


def test_file_size(tmp_path):
    with (tmp_path / "huge.onnx").open("wb") as file:
        file.truncate(2**40)
    with pytest.raises(pooling.Error, match=f"it has {2**40} bytes, but the limit is {2**31 - 1}"):
        pooling.from_onnx(tmp_path / "huge.onnx")
    with pytest.raises(pooling.Error, match="it is a device"):
        pooling.from_onnx("/dev/zero")


def test_a_function_that_calls_itself():
    call = make_node("Again", ["x"], ["y"], domain="local")
    model = make_model([call], {"x": X}, ["y"])
    model.functions.append(
        onnx.helper.make_function("local", "Again", "x", "y", [call], model.opset_import)
    )
    with pytest.raises(pooling.Error, match="cannot inline the model's functions"):
        pooling.from_onnx(model)
