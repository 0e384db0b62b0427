"""What can be checked of the packages without building again. utils/packages does the rest."""

import re
import shutil
import tomllib

import pytest

from harness import BUILD, ROOT


def test_debian_package(installed, tmp_path):
    script = f"""
        cpack --config {BUILD}/CPackConfig.cmake -B . >&2
        dpkg-deb --extract pooling_*.deb root
        dpkg-deb --field pooling_*.deb Depends
    """
    depends = re.findall(r"lib[\w+-]+", installed.run(script, tmp_path))
    assert {"libc6", "libgomp1", "libllvm22", "libmlir-22", "libstdc++6"} <= set(depends)

    def files(prefix):
        return {path.relative_to(prefix) for path in prefix.rglob("*") if path.is_file()}

    expected = {path for path in files(installed.prefix) if "site-packages" not in path.parts}
    assert files(tmp_path / "root/usr") == expected
    # Bytecode also needs the installed reader.
    encode = f"root/usr/bin/pooling-opt {ROOT}/examples/tutorial.mlir --emit-bytecode"
    run = f"{encode} | root/usr/bin/pooling-run -"
    output = installed.run(f"{run} --input 'dense<2.0> : tensor<1x2x16xf32>'", tmp_path)
    assert output == "dense<2.000000e+00> : tensor<1x2x8xf32>\n"


def test_wheel_starts_every_tool(installed, tmp_path):
    scripts = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["scripts"]
    assert set(scripts) == {tool.name for tool in (installed.prefix / "bin").iterdir()}
    shutil.copy(ROOT / "python/_pooling_tools.py", tmp_path)
    (tmp_path / "pooling").symlink_to(installed.prefix)
    for name, entry_point in scripts.items():
        module, function = entry_point.split(":")
        start = f"python -c 'import {module}; {module}.{function}()'"
        with pytest.raises(AssertionError, match=f"{name}: Unknown command line argument '--odd'"):
            installed.run(f"{start} --odd", tmp_path)
