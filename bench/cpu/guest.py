"""A row through `--pooling-codegen` and then upstream's tools, as another stack would run it."""

import functools
import re
from collections.abc import Sequence

from workloads import Tensors, Workload

from . import BUILD, UnsupportedError, isa, tools, upstream
from .contestants import Contestant, Entry

_PASSES = (
    upstream.BUFFERIZE,
    "--canonicalize",
    "--cse",
    "--canonicalize",
    "--expand-strided-metadata",
    "--lower-affine",
    "--convert-vector-to-llvm",
    *upstream.TO_LLVM,
)
_HANDLE = "!transform.any_op"


def _with_destination(row: Workload) -> str:
    """The function writes its result into a memref."""
    tensor = row.tensor_type(row.output_shape)
    memref = tensor.replace("tensor", "memref")
    source = re.sub(r"\) -> .* \{", f", %out: {memref}) {{", row.mlir(function="pool"), count=1)
    store = "bufferization.materialize_in_destination %y in restrict writable %out"
    return re.sub(r"return .*", f"{store} : ({tensor}, {memref}) -> ()\nreturn", source)


def _tile(source: str, sizes: Sequence[int]) -> bytes:
    """Cuts the pool into an `scf.forall` whose shared output is the destination."""
    script = f"""
    module attributes {{transform.with_named_sequence}} {{
      {source}
      transform.named_sequence @__transform_main(%root: {_HANDLE} {{transform.readonly}}) {{
        %pool = transform.structured.match ops{{["pooling.max"]}} in %root
            : ({_HANDLE}) -> {_HANDLE}
        %tiled:2 = transform.structured.tile_using_forall %pool tile_sizes {list(sizes)}
            : ({_HANDLE}) -> ({_HANDLE}, {_HANDLE})
        transform.yield
      }}
    }}"""
    passes = "--transform-interpreter", "--symbol-privatize=exclude=pool", "--symbol-dce"
    return tools.run(
        BUILD / "bin/pooling-opt", *passes, "--eliminate-empty-tensors", stdin=script.encode()
    )


def _prepare(sizes: Sequence[int], row: Workload, inputs: Tensors, threads: int) -> Entry:
    if threads > 1 or (sizes and "stem" not in row.name):
        raise UnsupportedError
    source = _with_destination(row)
    module = _tile(source, sizes) if sizes else source.encode()
    pipeline = f"--pooling-codegen=features={isa.features() or ''}"
    vectors = tools.run(BUILD / "bin/pooling-opt", pipeline, stdin=module)
    return upstream.load(tools.llvm("mlir-opt", *_PASSES, stdin=vectors), row, inputs)


CONTESTANTS: dict[str, Contestant] = {
    "guest": functools.partial(_prepare, ()),
    "forall 1,8,0,0": functools.partial(_prepare, (1, 8, 0, 0)),
    "forall 1,0,8,0": functools.partial(_prepare, (1, 0, 8, 0)),
}
