"""Groups of pools that share one nest, on each target against the interpreter."""

from random_groups import draw_groups, with_little_scratch


def test_random_groups(rare_seed, compiled_targets):
    draw_groups(rare_seed).check(compiled_targets, threads=1 + rare_seed % 2)


def test_random_groups_in_small_boxes(rare_seed, compiled_targets):
    case = draw_groups(10**6 + rare_seed)
    for target in {"cpu", "cuda-emulator"} & set(compiled_targets):
        with_little_scratch(case, rare_seed, target != "cpu").check([target], threads=2)
