"""Finds the mistakes that can be planted in the kernels' source, and plants them behind a switch."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

# Not kernels' own code: number types, loops, and the frame round a user's plug-in.
LEFT_OUT = ("simd/", "launch/", "plugins/entry.cl", "plugins/interface.cl")
KINDS = ("sign", "constant", "dropped term", "index", "lane")

TOKEN = re.compile(r"\d+\.?\d*(?:e[-+]?\d+)?[fuU]?|\w+|->|\+\+|--|<<|>>|&&|\|\||[-+*/|&^<>=!]=|\S")
FUNCTION = re.compile(
    r"^(?:KERNEL\((\w+)\)|(?:INLINE|OUTLINE) [^(;]*?(\w+)\([^{;]*\))\n\{\n", re.MULTILINE
)
HEADER = re.compile(r"if|for|while|switch|FOR_\w+")
OPPOSITES = {"+": "-", "-": "+", "+=": "-=", "-=": "+=", "<": ">", ">": "<"}
OPPOSITES |= {"vec3_add": "vec3_sub", "vec3_sub": "vec3_add"}
NEXT_PART = {"x": "y", "y": "z", "z": "x"}
OTHER_INDEX = {"0": "1", "1": "0", "2": "1", "3": "2"}


@dataclass(frozen=True)
class Mutant:
    """An expression, from `start` to `end` in a file, and a wrong one to put in its place."""

    file: str
    function: str
    kind: str
    line: int
    start: int
    end: int
    right: str
    wrong: str


@dataclass
class Function:
    is_kernel: bool
    names: set[str]
    mutants: list[Mutant] = field(default_factory=list)


class Body:
    """The tokens of a function's body."""

    def __init__(self, text: str, start: int, end: int) -> None:
        self.text = text
        self.found = list(TOKEN.finditer(text, start, end))
        self.words = [each.group() for each in self.found]
        self.partner: dict[int, int] = {}
        opened = []
        for i, word in enumerate(self.words):
            if word in "([{":
                opened.append(i)
            elif word in ")]}":
                self.partner[i] = opened.pop()
                self.partner[self.partner[i]] = i

    def follows_operand(self, i: int) -> bool:
        last = self.words[i - 1]
        return last != "return" and (last in ")]" or last[-1].isalnum())

    def first_of_expression(self, i: int) -> int:
        while self.words[i - 1] not in (*";,{}([", "=", "return", "else"):
            i -= 1
            if self.words[i] == ")" and HEADER.fullmatch(self.words[self.partner[i] - 1]):
                return i + 1
            if self.words[i] in ")]":
                i = self.partner[i]
        return i

    def last_of_expression(self, i: int) -> int:
        while self.words[i + 1] not in ";,{})]":
            i = self.partner[i + 1] if self.words[i + 1] in "([" else i + 1
        return i

    def source(self, first: int, last: int) -> str:
        return self.text[self.found[first].start() : self.found[last].end()]

    def is_address(self, i: int) -> bool:
        """A wrong sign there would only crash."""
        first = self.first_of_expression(i)
        before = self.source(first, i)
        return self.words[first - 1] == "[" or bool(re.search(r"arrays->\w+\s+[-+]", before))

    def edits(self, i: int) -> Iterator[tuple[str, int, str]]:
        """Each mistake at a token: its kind, the last token that it replaces, and its text."""
        word, before, after = self.words[i], self.words[i - 1], self.words[i + 1]
        is_sum = word in ("+", "-", "+=", "-=")
        if is_sum and self.is_address(i):
            return
        if word in OPPOSITES:
            yield "sign", i, OPPOSITES[word]
        if is_sum and self.follows_operand(i):
            yield "dropped term", i, f"{word} 0 *"
        if word in ("vec3_madd", "madd4", "vec3_add", "vec3_sub") and after == "(":
            kept = self.source(i + 2, self.last_of_expression(i + 1))
            yield "dropped term", self.partner[i + 1], f"({kept})"
        if re.fullmatch(r"\d[\d.e+-]*f", word) and float(word[:-1]) != 0:
            yield "constant", i, f"(0.9f * {word})"
        if before == "." and word in NEXT_PART:
            yield "index", i, NEXT_PART[word]
        if (before, after) == ("[", "]") and word in OTHER_INDEX:
            yield "index", i, OTHER_INDEX[word]
        if (before, word, after) == ("[", "k", "]"):
            yield "index", i, "max(k - 1, 0)"
        if word == "lane" and before in "[+" and after in "])":
            yield "lane", i, "(lane == LANES - 1 ? lane - 1 : lane)"
        if word == "bits_of":
            call = self.source(i, self.partner[i + 1])
            yield "lane", self.partner[i + 1], f"({call} & ~(1u << (LANES - 1)))"

    def mutants(self, file: str, function: str) -> Iterator[Mutant]:
        for i in range(1, len(self.words) - 1):
            for kind, last, text in self.edits(i):
                start = self.found[self.first_of_expression(i)].start()
                end = self.found[self.last_of_expression(last)].end()
                wrong = self.text[start : self.found[i].start()] + text
                wrong += self.text[self.found[last].end() : end]
                line = self.text.count("\n", 0, start) + 1
                right = " ".join(self.text[start:end].split())
                yield Mutant(file, function, kind, line, start, end, right, " ".join(wrong.split()))


def blank_comments(text: str) -> str:
    return re.sub(
        r"/\*.*?\*/", lambda found: re.sub(r".", " ", found.group()), text, flags=re.DOTALL
    )


def read_functions(kernels: Path) -> dict[str, Function]:
    functions = {}
    for path in sorted([*kernels.rglob("*.cl"), *kernels.rglob("*.h")]):
        file = path.relative_to(kernels).as_posix()
        text = "" if file.startswith(LEFT_OUT) else blank_comments(path.read_text())
        for found in FUNCTION.finditer(text):
            name = found.group(1) or found.group(2)
            start, end = found.end() - 2, text.index("\n}\n", found.end() - 1) + 2
            names = set(re.findall(r"\w+", text[start:end]))
            functions[name] = Function(bool(found.group(1)), names)
            if "\n#" not in text[start:end]:
                functions[name].mutants = list(Body(text, start, end).mutants(file, name))
    return functions


def called_by(kernel: str, functions: dict[str, Function]) -> list[str]:
    """The kernel itself too."""
    reached = [kernel]
    for name in reached:
        callees = sorted(functions[name].names & functions.keys() - set(reached))
        reached += [each for each in callees if not functions[each].is_kernel]
    return reached


def plant(kernels: Path, mutants: list[Mutant], switch: str, folder: Path) -> None:
    """Writes the changed files. Mutant i is on where the expression `switch` is i + 1."""
    for file in {mutant.file for mutant in mutants}:
        text = (kernels / file).read_text()
        own = [(i + 1, mutant) for i, mutant in enumerate(mutants) if mutant.file == file]
        for number, mutant in sorted(own, key=lambda pair: -pair[1].start):
            both = (
                f"({switch} == {number} ? ({mutant.wrong}) : ({text[mutant.start : mutant.end]}))"
            )
            text = text[: mutant.start] + both + text[mutant.end :]
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).write_text(text)
