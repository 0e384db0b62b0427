"""lit's configuration. Run it through `build/bin/pooling-lit`."""

import os
import platform
import shutil
from pathlib import Path

import lit.formats
import lit.util

build_dir = Path(lit_config.params["build_dir"])
llvm_lib_dir = Path(lit_config.params["llvm_lib_dir"])

config.name = "pooling"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir", ".test"]
config.excludes = ["Inputs", "conformance", "python", "unit"]
config.test_source_root = str(Path(__file__).parent)
config.test_exec_root = str(build_dir / "test")
config.environment["PATH"] = os.pathsep.join(
    [str(build_dir / "bin"), lit_config.params["llvm_tools_dir"], os.environ["PATH"]]
)
config.available_features.add(platform.machine())
if shutil.which("ptxas"):
    config.available_features.add("cuda-toolkit")
config.substitutions.append(("%llvm_lib_dir", str(llvm_lib_dir)))
config.substitutions.append(("%pooling_lib_dir", str(build_dir / "lib")))
if lit.util.pythonize_bool(lit_config.params["sanitized"]):
    config.available_features.add("sanitized")
