"""The .npy files of pooling-run, against NumPy's own reader and writer."""

import io
import subprocess

import ml_dtypes
import numpy as np
import pytest

from harness import BUILD


def encode(array, version=None):
    file = io.BytesIO()
    np.lib.format.write_array(file, array, version)
    return file.getvalue()


def copy_through(folder, files):
    """Runs the identity on `files`, which are pairs of a tensor type and a file's bytes."""
    types = ", ".join(tensor for tensor, _ in files)
    arguments = ", ".join(f"%x{i}: {tensor}" for i, (tensor, _) in enumerate(files))
    results = ", ".join(f"%x{i}" for i in range(len(files)))
    source = f"func.func @main({arguments}) -> ({types}) {{ return {results} : {types} }}"
    command = [BUILD / "bin/pooling-run", "-"]
    for i, (_, contents) in enumerate(files):
        (folder / f"x{i}.npy").write_bytes(contents)
        command += ["--input", f"x{i}.npy", "--output", f"y{i}.npy"]
    return subprocess.run(
        command, input=source, cwd=folder, capture_output=True, text=True, check=False
    )


def test_round_trip(tmp_path):
    x = np.arange(24).reshape(2, 3, 4)
    dtypes = {f"f{bits}": f"float{bits}" for bits in (16, 32, 64)}
    dtypes |= {f"{u}i{bits}": f"{u}int{bits}" for u in ("", "u") for bits in (8, 16, 32, 64)}
    cases = [(f"2x3x4x{element}", x.astype(dtype), None) for element, dtype in dtypes.items()]
    cases += [
        ("2x3x4xbf16", x.astype(ml_dtypes.bfloat16), None),
        ("2x3x4xf32", np.asfortranarray(x, np.float32), (2, 0)),
        ("2x3x4xi32", x.astype(">i4"), (3, 0)),
        ("2x3x4xf16", np.asfortranarray(x, ">f2"), (1, 0)),
        ("?xi64", x.ravel(), None),
        ("?x3xi64", x[:0, :, 0], None),
        ("i64", np.array(7), None),
    ]
    files = [(f"tensor<{tensor}>", encode(array, version)) for tensor, array, version in cases]
    process = copy_through(tmp_path, files)
    assert process.returncode == 0, process.stderr
    for i, (tensor, array, _) in enumerate(cases):
        result = np.load(tmp_path / f"y{i}.npy")
        if tensor.endswith("bf16"):
            result = result.view(ml_dtypes.bfloat16)
        assert (result.dtype.name, result.shape) == (array.dtype.name, array.shape)
        assert result.tolist() == array.tolist()


def with_header(header, data=b""):
    return b"\x93NUMPY\x02\x00" + len(header).to_bytes(4, "little") + header.encode() + data


def of_shape(shape):
    return with_header(f"{{'descr': '<f4', 'fortran_order': False, 'shape': {shape}}}\n")


def test_headers_of_other_writers(tmp_path):
    x = np.float32([[1, 2]])
    headers = [
        '{"shape":(1,2),"fortran_order":False,"descr":"<f4"}\n',
        "{'descr' : '<f4', 'fortran_order' : True, 'shape' : (1L, 2L), }\n",
    ]
    files = [("tensor<1x2xf32>", with_header(header, x.tobytes())) for header in headers]
    process = copy_through(tmp_path, files)
    assert process.returncode == 0, process.stderr
    assert [np.load(tmp_path / f"y{i}.npy").tolist() for i in (0, 1)] == [x.tolist()] * 2


def encode_archive(*arrays):
    file = io.BytesIO()
    np.savez(file, *arrays)
    return file.getvalue()


ARCHIVE = "this is a zip archive, such as an .npz file; save each array on its own with numpy.save"
GOOD = encode(np.zeros(2, np.float32))


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (b"", "not a .npy file"),
        (encode_archive(np.zeros(2, np.float32)), ARCHIVE),
        pytest.param(encode_archive(), ARCHIVE, id="an empty archive"),
        (encode(np.zeros(2, bool)), "the elements are booleans; convert them to uint8"),
        (GOOD[:6] + b"\x09" + GOOD[7:], "unknown .npy version 9"),
        (GOOD[:40], "the file ends inside its header"),
        (GOOD[:-1], "a tensor<2xf32> has 8 bytes, but the file holds 7"),
        (GOOD + b"\0", "a tensor<2xf32> has 8 bytes, but the file holds 9"),
        (GOOD.replace(b"(2,), }", b"(-2,),}"), "a tensor cannot have size -2"),
        (GOOD.replace(b"(2,), }", b"(2,    "), "the header has no valid 'shape'"),
        (GOOD.replace(b"False", b"Maybe"), "the header has no valid 'fortran_order'"),
        (of_shape((2**40,)), f"a tensor<{2**40}xf32> has {2**42} bytes, but the file holds 0"),
        (of_shape((2**40, 2**40)), f"a tensor<{2**40}x{2**40}xf32> is too large"),
        (of_shape((1,) * 65), "the shape passes the limit of 64 dimensions"),
        (encode(np.zeros(2, np.complex64)), "unsupported element type '<c8'"),
        (encode(np.zeros(2, [("a", "f4")])), "the header has no valid 'descr'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_file(tmp_path, contents, message):
    (tmp_path / "y0.npy").write_text("old")
    process = copy_through(tmp_path, [("tensor<?xf32>", contents)])
    assert (process.returncode, process.stderr) == (1, f"pooling-run: error: 'x0.npy': {message}\n")
    assert (tmp_path / "y0.npy").read_text() == "old"
