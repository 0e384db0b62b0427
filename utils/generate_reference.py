"""Writes the op, schedule, pass and transform references from their TableGen definitions.

`ninja -C build pooling-docs` runs this to bring docs/reference up to date.
"""

import argparse
import re
import subprocess
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[1] / "include"
DEFINITIONS = INCLUDE / "pooling"
NOTICE = "<!-- Generated from TableGen by `ninja -C build pooling-docs`. -->"

# The folder of each Passes.td, in the order of the pipelines.
PASS_GROUPS = {
    "Dialect/Transforms": "Pooling ops",
    "Conversion": "Conversions",
    "Codegen": "Schedules and tiling",
    "Codegen/Scatter": "Scatters",
    "Codegen/Standalone": "Code around pools",
    "Codegen/ABI": "The C ABI",
    "Codegen/CPU": "CPU",
    "Codegen/GPU": "Any GPU",
    "Codegen/GPU/OpenCL": "OpenCL devices",
    "Codegen/GPU/NVVM": "NVIDIA GPUs",
    "Codegen/GPU/ROCDL": "AMD GPUs",
}


def describe(llvm: Path, source: Path, *flags: str) -> str:
    """The Markdown of mlir-tblgen, without what only MLIR's own site can show."""
    command = [llvm / "bin/mlir-tblgen", "-I", llvm / "include", "-I", INCLUDE, source]
    text = subprocess.check_output([*map(str, command), *flags], text=True)
    text = re.sub(r"^(<!--.*-->|\[TOC\])$| +$", "", text, flags=re.MULTILINE)
    return re.sub(r"\n{3,}", "\n\n", text).strip()


def describe_passes(llvm: Path) -> list[str]:
    sections = ["# Passes", "`pooling-opt` has these, besides all of upstream's."]
    for source in DEFINITIONS.rglob("Passes.td"):
        if source.parent.relative_to(DEFINITIONS).as_posix() not in PASS_GROUPS:
            raise SystemExit(f"{source} has no entry in PASS_GROUPS of {__file__}")
    for folder, title in PASS_GROUPS.items():
        source = DEFINITIONS / folder / "Passes.td"
        sections += [f"## {title}", describe(llvm, source, "-gen-pass-doc")]
    return sections


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("llvm", type=Path, help="where LLVM and MLIR are installed")
    parser.add_argument("output", type=Path, help="the folder to write to")
    options = parser.parse_args()

    ops = DEFINITIONS / "Dialect/IR/PoolingOps.td"
    schedule = DEFINITIONS / "Codegen/Dialect/CodegenOps.td"
    transforms = DEFINITIONS / "Pipelines/TransformOps.td"
    pages = {
        "ops.md": [describe(options.llvm, ops, "-gen-dialect-doc", "-dialect=pooling")],
        "schedule.md": [
            "# Schedules, targets and tiles",
            "## Attributes",
            describe(options.llvm, schedule, "-gen-attrdef-doc"),
            "## Op",
            describe(options.llvm, schedule, "-gen-op-doc"),
            "## Enums",
            describe(options.llvm, schedule, "-gen-enum-doc"),
        ],
        "passes.md": describe_passes(options.llvm),
        "transform.md": [
            "# Transform ops",
            "## Ops",
            describe(options.llvm, transforms, "-gen-op-doc"),
        ],
    }
    options.output.mkdir(parents=True, exist_ok=True)
    for name, sections in pages.items():
        (options.output / name).write_text("\n\n".join([NOTICE, *sections]) + "\n")


if __name__ == "__main__":
    main()
