"""The pages of docs/embedding, whose commands run the examples against the installed project."""

import os

import pytest

from harness import ROOT
from installation import copy_examples
from pages import run_page

# The commands of packages.md build the project again and again, so utils/packages runs those.
PAGES = sorted(page for page in (ROOT / "docs/embedding").glob("*.md") if page.stem != "packages")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_page(page, installed, tmp_path):
    copy_examples(tmp_path)
    run_page(page.read_text(), tmp_path, installed.environment)


@pytest.mark.parametrize(
    ("page", "complaint"),
    [
        ("```sh\nfalse | cat\ntrue\n```", "failed"),
        ("```console\n$ echo one\ntwo\n```", "the page shows"),
        ("```console\n$ echo one\n```", "the page shows"),
        ("```python\nraise ValueError\n```", "ValueError"),
        ("```mlir\nmodule {}\n```", "no commands"),
    ],
)
def test_a_wrong_page_fails(page, complaint, tmp_path):
    with pytest.raises(AssertionError, match=complaint):
        run_page(page, tmp_path, os.environ)
