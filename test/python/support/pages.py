"""Runs the commands of a page of the docs.

- A `sh` block must succeed.
- In a `console` block, each `$ command` must also print what follows it. Spacing is free, and
  `...` stands for any text.
- These blocks share one shell. The `python` blocks then run as one program.
"""

import doctest
import re
import subprocess
from dataclasses import dataclass

SEPARATOR = "\x1e"
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
PROMPT = re.compile(r"^\$ ((?:.*[\\|]\n)*.*\n)", re.MULTILINE)
# GNU ld warns of each obsolete function that the sanitizers' runtime intercepts.
SANITIZER_WARNING = re.compile(r"[^\x1e\n]*libclang_rt\.asan.*: warning: the use of .*\n")


@dataclass
class Command:
    text: str
    output: str = "..."


def read_commands(page):
    commands, program = [], ""
    for language, text in BLOCK.findall(page):
        if language == "sh":
            commands.append(Command(text))
        elif language == "console":
            before, *parts = PROMPT.split(text)
            assert not before, f"no command prints {before!r}"
            commands += map(Command, parts[::2], parts[1::2])
        elif language == "python":
            program += text
    if program:
        commands.append(Command(f"python - <<'END_OF_PROGRAM'\n{program}END_OF_PROGRAM\n"))
    return commands


def run_page(page, folder, environment):
    """Runs the commands in the text `page`, and fails at the first that does not do as it says."""
    commands = read_commands(page)
    assert commands, "the page has no commands"
    script = "".join(f"printf {SEPARATOR}\n{command.text}" for command in commands)
    process = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script],
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    outputs = SANITIZER_WARNING.sub("", process.stdout).split(SEPARATOR)[1:]
    assert process.returncode == 0, f"{commands[len(outputs) - 1].text}failed:\n{outputs[-1]}"
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    for command, output in zip(commands, outputs, strict=True):
        is_right = doctest.OutputChecker().check_output(command.output, output, flags)
        assert is_right, f"{command.text}printed:\n{output}\nbut the page shows:\n{command.output}"
