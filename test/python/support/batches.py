"""Runs many functions as one OpenCL program, since most of a driver's time goes into starting."""

import re

import pooling
from harness import as_tuple

# Symbols and the aliases of attributes, but not a dialect's `#pooling_codegen.schedule`.
_NAME = re.compile(r"[@#][A-Za-z_]\w*\b(?![.<])")


def merge(sources):
    """Returns one module, in which the `@main` of source `i` is `@main_i`."""
    return "\n".join(_NAME.sub(rf"\g<0>_{i}", source) for i, source in enumerate(sources))


def check_together(cases, lower=lambda source: source):
    """Checks each `Case` of a dictionary on `opencl`, and reports all that fail by their keys."""
    source = merge(case.source for case in cases.values())
    executable = pooling.compile(lower(source), target="opencl")
    failures = []
    for i, (name, case) in enumerate(cases.items()):
        try:
            case.compare(as_tuple(executable[f"main_{i}"](*case.inputs)))
        except (AssertionError, pooling.Error) as error:
            failures.append(f"{name}: {error}\n{case.source}")
    assert not failures, "\n".join(failures)
