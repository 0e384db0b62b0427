"""The seeded random cases of the other tests, on the first OpenCL device.

`--opencl-cases` sets their number. `--targets opencl` runs the other tests themselves, with a
program for each case, and so repeats one that fails here.
"""

import pytest

import test_every_attribute
import test_properties
from batches import check_together
from random_groups import draw_groups
from random_modules import draw_module

CASES_PER_PROGRAM = 16
FAMILIES = {
    "test_random_case": test_properties.draw_case,
    "test_random_module": draw_module,
    "test_random_op": test_every_attribute.draw_case,
    "test_random_groups": draw_groups,
}


def pytest_generate_tests(metafunc):
    if "seeds" not in metafunc.fixturenames:
        return
    option = metafunc.config.option
    end = option.first_seed - (-option.opencl_cases // len(FAMILIES))
    starts = range(option.first_seed, end, CASES_PER_PROGRAM)
    batches = [range(start, min(start + CASES_PER_PROGRAM, end)) for start in starts]
    metafunc.parametrize("seeds", batches, ids=lambda seeds: f"{seeds[0]}-{seeds[-1]}")


@pytest.mark.usefixtures("opencl_device")
@pytest.mark.parametrize("family", FAMILIES)
def test_random_cases(family, seeds):
    check_together({f"{family}[{seed}]": FAMILIES[family](seed) for seed in seeds})


@pytest.mark.usefixtures("opencl_device")
def test_a_loop_inside_one_whose_length_differs_between_work_items():
    """PoCL ran the inner one in step, and so gave each work-item the first one's outer loop."""
    check_together({"adaptive": test_every_attribute.draw_case(1100)})
