"""Writes the signatures of `pooling.frameworks` from Descriptors.def.

In each framework's module it replaces all that follows the line MARKER.
"""

import re
import textwrap
from collections.abc import Iterable, Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TABLE = ROOT / "include/pooling/Frameworks/Descriptors.def"
MARKER = "# utils/generate_builders.py writes the rest from Descriptors.def.\n"
# A namespace, or a macro with the comment above it. A macro's further lines are indented by 5.
ENTRY = re.compile(r"^namespace (\w+)|((?:^ *///.*\n)*)^ *([A-Z]+)\((.*(?:\n {5}.*)*)\)$", re.M)
TYPES = {"int64_t": "int", "bool": "bool", "float": "float", "Sizes": "Sizes", "Size2D": "Sizes"}


class Table:
    """The entries of the file, by their C++ names with the namespace."""

    def __init__(self, text: str) -> None:
        self.enums: dict[str, tuple[str, dict[str, str]]] = {}
        self.structs: dict[str, tuple[str, dict[str, list[str]]]] = {}
        self.builders: list[list[str]] = []
        framework = ""
        fields: dict[str, list[str]] = {}
        for namespace, lines, macro, arguments in ENTRY.findall(text):
            framework = namespace or framework
            comment = lines.replace("///", "").strip()
            first, *rest = re.split(r",\s+(?![^(]*\))", arguments)
            if macro == "ENUM":
                cases = dict(re.findall(r'CASE\((\w+), (".*?")', arguments))
                self.enums[f"{framework}::{first}"] = "Code" if rest[0] == "true" else "str", cases
            elif macro in ("STRUCT", "DERIVED"):
                fields = dict(self.structs[f"{framework}::{rest[0]}"][1]) if rest else {}
                self.structs[f"{framework}::{first}"] = comment, fields
            elif macro == "FIELD":
                _name, keyword, default, role = rest
                fields[keyword] = [first, default, role]
            elif macro == "BUILDER":
                self.builders.append([first, *rest, comment])

    def translate(self, framework: str, cxx_type: str, default: str, rank: int) -> tuple[str, str]:
        """Returns a field's type and default in Python."""
        if inner := re.fullmatch(r"std::optional<(.*)>", cxx_type):
            return f"{self.enums[f'{framework}::{inner[1]}'][0]} | None", "None"
        name = cxx_type if "::" in cxx_type else f"{framework}::{cxx_type}"
        enumerator = default.rpartition("::")[2]
        if name in self.enums:
            return self.enums[name][0], self.enums[name][1][enumerator]
        if name in self.structs:
            return cxx_type, f"field(default_factory={cxx_type})"
        if cxx_type == "Format":
            layout = "NC{}" if enumerator.startswith("NC") else "N{}C"
            return "str", f'"{layout.format("DHW"[-rank:])}"'
        if TYPES[cxx_type] != "Sizes":
            return TYPES[cxx_type], default.capitalize()
        sizes = [0, 0] if cxx_type == "Size2D" else [*map(int, re.findall(r"\d+", default))]
        return "Sizes", repr(tuple(sizes * (rank if "spatialRank" in default else 1)))

    def parameters(self, struct: str, builder: str, rank: int, separator: str) -> list[str]:
        """Returns the parameters of a struct, with `separator` before the keyword-only ones."""
        positional: list[str] = []
        keywords: list[str] = []
        for keyword, (cxx_type, cxx_default, role) in self.structs[struct][1].items():
            if cxx_type == "Quantizations":
                sides = ("input", "output")
                keywords += [f"{side}_quantization: Quantization | None = None" for side in sides]
                continue
            if role == "JsonOnly" or ("(" in role and role != f"PositionalIn({builder})"):
                continue
            annotation, default = self.translate(struct.split("::")[0], cxx_type, cxx_default, rank)
            if role == "KeywordOrNone":
                annotation, default = f"{annotation} | None", "None"
            text = f"{keyword}{'_' * (keyword == 'global')}: {annotation}"
            text += "" if role.startswith("Required") else f" = {default}"
            (keywords if "Keyword" in role else positional).append(text)
        return positional + ([separator, *keywords] if keywords else [])

    def definitions(self, framework: str) -> Iterator[str]:
        """Yields a class for each struct that is a parameter, and a function for each builder."""
        builders = [builder for builder in self.builders if builder[0] == framework]
        for struct, (comment, _) in self.structs.items():
            namespace, name = struct.split("::")
            if namespace == framework and all(name != builder[2] for builder in builders):
                fields = "\n    ".join(self.parameters(struct, "", 2, "_: KW_ONLY"))
                yield f"@dataclass(frozen=True)\nclass {name}:\n{document(comment)}\n\n    {fields}"
        for _, name, struct, _, rank, tensor, comment in builders:
            parameters = self.parameters(f"{framework}::{struct}", name, int(rank), "*")
            signature = fill(f"{parameter}," for parameter in [f"{tensor}: Shaped", *parameters])
            body = f'    return build("{framework}.{name}", locals())'
            yield f"def {name}(\n{signature}\n) -> str:\n{document(comment)}\n{body}"


def fill(words: Iterable[str]) -> str:
    """Puts as many of `words`, which may hold spaces, on each indented line as fit."""
    text = " ".join(word.replace(" ", "\0") for word in words)
    lines = textwrap.fill(text, 96, break_on_hyphens=False)
    return textwrap.indent(lines, " " * 4).replace("\0", " ")


def document(comment: str) -> str:
    return fill(f'"""{comment}"""'.split())


def generate() -> Iterator[tuple[Path, str]]:
    """Yields each module and the text that it should have."""
    table = Table(TABLE.read_text())
    for framework in sorted({builder[0] for builder in table.builders}):
        module = ROOT / f"python/pooling/frameworks/{framework}.py"
        by_hand, _ = module.read_text().split(MARKER)
        definitions = "\n\n\n".join(table.definitions(framework))
        yield module, f"{by_hand}{MARKER}# fmt: off\n{definitions}\n"


if __name__ == "__main__":
    for path, contents in generate():
        path.write_text(contents)
