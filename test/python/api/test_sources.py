"""MLIR sources in other forms, damaged, and past the limits, through every way in."""

import os
import random
import resource
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

import pooling
from harness import BUILD, SANITIZED, run_python

SOURCE = """// Größe: "2"
func.func @main(%x: tensor<4xf32>) -> tensor<2xf32> {
  %y = pooling.max %x axes [0] sliding<kernel = [2], stride = [2]>
      : tensor<4xf32> -> tensor<2xf32>
  return %y : tensor<2xf32>
}
"""
X, Y = np.float32([1, 4, 3, 2]), [4, 3]
FROZEN = (Path(__file__).parents[2] / "Compatibility/Inputs/version-1/ops.mlirbc").read_bytes()
MAX_BYTES, MAX_NESTING, MAX_RANK = 2**30, 512, 64
TOOLS = {
    "pooling-opt": ["-o"],
    "pooling-compile": ["--emit=linalg", "-o"],
    "pooling-run": ["--input", "dense<1.> : tensor<4xf32>", "--output"],
}


def cap():
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
    if not SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))


def call(tool, *arguments, **options):
    """Runs a tool under a cap on its memory and time."""
    command = [BUILD / "bin" / tool, *arguments]
    return subprocess.run(command, capture_output=True, check=False, preexec_fn=cap, **options)


def assert_tools_refuse(folder, path, message, tools=TOOLS):
    """Each tool exits with 1 and the message, and leaves its output file alone."""
    output = folder / "out/kept"
    output.parent.mkdir()
    output.write_text("old")
    for tool in tools:
        process = call(tool, path, *TOOLS[tool], output)
        assert process.returncode == 1, process.stderr
        assert message in process.stderr.decode()
        assert [file.read_text() for file in output.parent.iterdir()] == ["old"]


def assert_refused(folder, source, message):
    (folder / "bad.mlir").write_bytes(source)
    assert_tools_refuse(folder, folder / "bad.mlir", message)
    with pytest.raises(pooling.Error) as refusal:
        pooling.compile(source)
    assert message in str(refusal.value)


@pytest.mark.parametrize(
    "source",
    [
        SOURCE.replace("\n", "\r\n").encode(),
        SOURCE.encode("utf-8-sig"),
        SOURCE.replace("\n", "\r\n").encode("utf-16"),
        SOURCE.encode("latin-1"),
        SOURCE.replace("  ", "\t").rstrip().encode(),
    ],
    ids=["crlf", "byte-order mark", "utf-16", "latin-1", "tabs"],
)
def test_other_forms_of_text(source):
    assert pooling.compile(source, target="reference")(X).tolist() == Y
    clean = call("pooling-opt", input=SOURCE.encode()).stdout
    assert b"pooling.max" in clean
    assert call("pooling-opt", input=source).stdout == clean


def test_paths_with_spaces_and_accents(tmp_path):
    folder = tmp_path / "mes données, 100% 'à' 池"
    folder.mkdir()
    (folder / "é 1.mlir").write_text(SOURCE, "utf-8-sig")
    np.save(folder / "x ü.npy", X)
    for command in (
        ["pooling-opt", folder / "é 1.mlir", "--emit-bytecode", "-o", folder / "é 2.mlirbc"],
        ["pooling-opt", "é 1.mlir", "-o", "n" * 255],
        ["pooling-compile", folder / "é 2.mlirbc", "-o", folder / "é 3.so"],
        ["pooling-run", "é 2.mlirbc", "--input", "x ü.npy", "--output", folder / "y ü.npy"],
    ):
        process = call(*command, cwd=folder)
        assert process.returncode == 0, process.stderr
    assert np.load(folder / "y ü.npy").tolist() == Y
    assert (folder / "é 3.so").read_bytes().startswith(b"\x7fELF")


def test_an_invalid_op_leaves_the_output(tmp_path):
    source = SOURCE.replace("stride = [2]", "stride = [0]").replace("\n", "\r\n")
    message = ":3:8: error: 'pooling.max' op stride along axis 0 must be at least 1, but is 0"
    assert_refused(tmp_path, source.encode("utf-8-sig"), message)


@pytest.mark.parametrize("tool", TOOLS)
def test_an_output_that_cannot_be_written(tool, tmp_path):
    (tmp_path / "in.mlir").write_text(SOURCE)
    for path, reason in [
        ("missing/out", "No such file or directory"),
        ("in.mlir/out", "Not a directory"),
        (".", "Is a directory"),
        ("/dev/full", "No space left on device"),
    ]:
        process = call(tool, "in.mlir", *TOOLS[tool], path, cwd=tmp_path)
        assert (process.returncode, process.stderr.decode()) == (
            1,
            f"{tool}: error: '{path}': {reason}\n",
        )
    assert [file.name for file in tmp_path.iterdir()] == ["in.mlir"]


def with_attribute(attribute, aliases=""):
    return aliases + SOURCE.replace(
        "-> tensor<2xf32> {", f"-> tensor<2xf32> attributes {{a.b = {attribute}}} {{"
    )


def chain_of_aliases(length):
    aliases = "#a0 = 0\n" + "".join(f"#a{i + 1} = [#a{i}]\n" for i in range(length))
    return with_attribute(f"#a{length}", aliases)


def in_regions(depth):
    body = "scf.execute_region {\n" * depth + "scf.yield }\n" * depth
    return SOURCE.replace("  return", body + "return")


NESTINGS = {
    "arrays": lambda n: with_attribute("[" * n + "]" * n),
    "types": lambda n: with_attribute("tuple<" * n + "f32" + ">" * n),
    "negations": lambda n: with_attribute(f"affine_map<(i) -> ({'-' * n}i)>"),
    "operators": lambda n: with_attribute(f"affine_map<(i)[s] -> (i{' floordiv s' * n})>"),
    "aliases": chain_of_aliases,
    "regions": in_regions,
}


@pytest.mark.parametrize("nest", NESTINGS.values(), ids=NESTINGS)
def test_nesting(nest, tmp_path):
    assert pooling.compile(nest(MAX_NESTING - 3))(X).tolist() == Y
    message = f"error: the nesting reaches depth 513, but the limit is {MAX_NESTING}"
    assert_refused(tmp_path, nest(100_000).encode(), message)


def test_what_only_looks_like_nesting():
    many = MAX_NESTING + 1
    attributes = [
        f'"{"[" * many}\\"{"(" * many}"',
        *["affine_set<(i) : (i <= 3, i >= 0)>", "(f32) -> f32", "-1.0e-3"] * many,
    ]
    source = f"// {'{' * many}\n" + with_attribute(f"[{', '.join(attributes)}]")
    assert pooling.compile(source, target="reference")(X).tolist() == Y


def test_number_of_a_result(tmp_path):
    source = b"func.func @main() -> f32 { return %y#4000000000 : f32 }"
    message = ":1:37: error: a value names result #4000000000, but the limit is 65535"
    assert_refused(tmp_path, source, message)


LISTS = {
    "transpose": ("ins(%x : tensor<2xf32>) outs(%x : tensor<2xf32>)", "permutation"),
    "broadcast": ("ins(%x : tensor<2xf32>) outs(%x : tensor<2xf32>)", "dimensions"),
    "reduce": ("{ arith.addf } ins(%x : tensor<2xf32>) outs(%x : tensor<2xf32>)", "dimensions"),
}


def with_list(op, text):
    operands, keyword = LISTS[op]
    return f"""func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {{
        %y = linalg.{op} {operands}\n{keyword} = {text}
        return %y : tensor<2xf32> }}"""


@pytest.mark.parametrize("op", LISTS)
@pytest.mark.parametrize("text", ["0", "[0", "[0,]", "[0 1]", "[0.5]", "[0x]", f"[{2**63}]"])
def test_malformed_list_that_would_crash_the_parser(op, text):
    with pytest.raises(pooling.Error, match=f":3:1: error: '{LISTS[op][1]}' needs a list of"):
        pooling.compile(with_list(op, text))


PADS = [
    "tensor.pad %x low[1] high[-9223372036854775808] BODY : tensor<2xf32> to tensor<4xf32>",
    "tensor.pad %x low[-0x8000000000000000] high[1] BODY : tensor<2xf32> to tensor<4xf32>",
    """"tensor.pad"(%x) <{operandSegmentSizes = array<i32: 1, 0, 0>, static_low = array<i64: 1>,
        static_high = array<i64: -9223372036854775808>}> (BODY)
        : (tensor<2xf32>) -> tensor<4xf32>""",
]


@pytest.mark.parametrize("pad", PADS, ids=["decimal", "hexadecimal", "generic"])
def test_pad_by_the_mark_of_an_operand(tmp_path, pad):
    source = f"""func.func @main(%x: tensor<2xf32>) -> tensor<4xf32> {{
        %zero = arith.constant 0.0 : f32
        %y = {pad.replace("BODY", "{ ^bb0(%i: index): tensor.yield %zero : f32 }")}
        return %y : tensor<4xf32> }}"""
    message = ":3:14: error: 'tensor.pad' cannot pad by -9223372036854775808"
    assert_refused(tmp_path, source.encode(), message)


@pytest.mark.parametrize("dim", [2**32, -(2**32)])
def test_reshape_of_a_dimension_that_wraps_around(tmp_path, dim):
    source = f"""func.func @main(%x: tensor<2x2xf32>) -> tensor<4xf32> {{
        %y = tensor.collapse_shape %x [[{dim}, 1]] : tensor<2x2xf32> into tensor<4xf32>
        return %y : tensor<4xf32> }}"""
    message = f":2:14: error: 'tensor.collapse_shape' has no dimension {dim}"
    assert_refused(tmp_path, source.encode(), message)


@pytest.mark.parametrize("text", ["[0x0]", "[ // first\n\t00 ]"])
def test_list_in_an_unusual_form(text):
    x = np.float32([1, 2])
    assert pooling.compile(with_list("transpose", text), target="reference")(x).tolist() == [1, 2]


def test_nesting_of_an_input(tmp_path):
    process = call("pooling-run", "-", "--input", "dense<" + "[" * 100_000, input=SOURCE.encode())
    assert process.returncode == 1
    assert process.stderr.startswith(b"--input:1:518: error: the nesting reaches depth 513")


@pytest.mark.parametrize("rank", [MAX_RANK + 1, 1_000_000])
def test_rank(rank, tmp_path):
    source = SOURCE.replace("tensor<4x", f"tensor<{'1x' * (rank - 2)}?x4x")
    message = f":2:28: error: a type has rank {rank}, but the limit is {MAX_RANK}"
    assert_refused(tmp_path, source.encode(), message)


def test_file_size(tmp_path):
    with (tmp_path / "huge.mlir").open("wb") as file:
        file.truncate(2**40)
    message = f"huge.mlir': the input has {2**40} bytes, but the limit is {MAX_BYTES}"
    assert_tools_refuse(tmp_path, tmp_path / "huge.mlir", message)
    with pytest.raises(pooling.Error, match=f"has {MAX_BYTES + 1} bytes, but the limit is"):
        pooling.compile(bytes(MAX_BYTES + 1))


def test_a_stream_without_an_end(tmp_path):
    message = f"'/dev/zero': the input goes on past the limit of {MAX_BYTES} bytes"
    assert_tools_refuse(tmp_path, "/dev/zero", message, ["pooling-compile"])


def test_an_error_in_bytecode_names_its_origin():
    def encode(source):
        return call("pooling-opt", "--emit-bytecode", input=source.encode()).stdout

    with pytest.raises(pooling.Error, match=r"^<source> \(from <stdin>:3:8\): error: .* stride"):
        pooling.compile(encode(SOURCE).replace(b"stride = [2]", b"stride = [0]"))
    with pytest.raises(pooling.Error, match=r"^<source> \(from <stdin>:1:1\): error: argument 0"):
        pooling.compile(encode("func.func @f(%x: f32) { return }"))


def test_truncated_bytecode(tmp_path):
    assert_refused(tmp_path, FROZEN[:-100], "error: attempting to parse")
    for size in range(4, len(FROZEN), 307):
        with pytest.raises(pooling.Error, match="<source>: error: "):
            pooling.compile(FROZEN[:size], target="reference")


def test_damaged_bytecode():
    """Some damage leaves another valid module. The rest is refused, even if it crashes MLIR."""
    rng = random.Random(0)
    refusals = []
    for _ in range(60):
        damaged = bytearray(FROZEN)
        damaged[rng.randrange(len(damaged))] = rng.choice([0, 0x80, 0xFF, rng.randrange(256)])
        try:
            pooling.compile(bytes(damaged), target="reference")
        except pooling.Error as error:
            refusals.append(str(error))
    assert all(refusal.startswith("<source>") for refusal in refusals)
    assert any("the bytecode is damaged: its reader crashed" in refusal for refusal in refusals)


def test_bytecode_leaves_the_host_alone(tmp_path):
    """The host has threads, ignores its children, and would notice a fork or a new handler."""
    bytecode = call("pooling-opt", "--emit-bytecode", input=SOURCE.encode()).stdout
    code = f"""
import concurrent.futures, ctypes, signal, numpy, pooling
forks = []
note_fork = ctypes.CFUNCTYPE(None)(lambda: forks.append(1))
assert ctypes.CDLL(None).__register_atfork(note_fork, None, None, None) == 0
signal.signal(signal.SIGCHLD, signal.SIG_IGN)
signal.alarm(3000)
with concurrent.futures.ThreadPoolExecutor(8) as pool:
    for executable in pool.map(pooling.compile, [{SOURCE!r}, {bytecode!r}] * 4):
        assert executable(numpy.float32({X.tolist()})).tolist() == {Y}
assert not forks and signal.alarm(0) > 0
"""
    run_python("-c", code, TMPDIR=str(tmp_path))
    assert not list(tmp_path.iterdir())


def test_bytecode_without_its_reader(tmp_path):
    shutil.copy(BUILD / "lib/libPoolingRuntime.so", tmp_path)
    environment = os.environ | {"LD_LIBRARY_PATH": str(tmp_path)}
    process = call("pooling-opt", input=FROZEN, env=environment)
    assert process.returncode == 1
    assert f"cannot start the bytecode reader: {tmp_path}/pooling-read" in process.stderr.decode()


def test_bytecode_with_an_unregistered_dialect():
    allow = "--allow-unregistered-dialect"
    bytecode = call("pooling-opt", allow, "--emit-bytecode", input=b'"a.b"() : () -> ()').stdout
    assert b'"a.b"()' in call("pooling-opt", allow, input=bytecode).stdout
    assert b"dialect 'a' is unknown" in call("pooling-opt", input=bytecode).stderr
