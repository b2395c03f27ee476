"""Writes random structs, unions and vectors as C++, each with a table row that has its text in OpenCL C.

Usage: generate_types.py SEED COUNT OUTPUT. The host's compiler fills in every size and offset. See layout_test.cpp.
"""

import random
import sys
from dataclasses import dataclass
from pathlib import Path

SCALAR_BYTES = {"char": 1, "uchar": 1, "short": 2, "half": 2, "int": 4, "float": 4, "long": 8, "ulong": 8, "double": 8}
MOST_BYTES = 1000  # Padding at most doubles this, so every type fits among a kernel's arguments.


@dataclass
class Leaf:
    """A scalar inside a type, and the way to it in each language."""

    host: str
    kernel: str
    size: int

    def within(self, path: str) -> "Leaf":
        return Leaf(path + self.host, path + self.kernel, self.size)


@dataclass
class Type:
    """The text has `@` where the host's names have `cl_`."""

    text: str
    leaves: list[Leaf]
    unpadded_bytes: int


def vector(chance: random.Random) -> Type:
    name, size = chance.choice(list(SCALAR_BYTES.items()))
    width = chance.choice([1, 1, 1, 2, 3, 4, 8, 16])
    if width == 1:
        return Type(f"@{name}", [Leaf("", "", size)], size)
    lanes = sorted({0, chance.randrange(width), width - 1})
    return Type(f"@{name}{width}", [Leaf(f".s[{lane}]", f".s{lane:x}", size) for lane in lanes], size * width)


def record(chance: random.Random, depth: int) -> Type:
    keyword = chance.choice(["struct", "struct", "union"])
    members, leaves, size = "", [], 0
    for name in "abcde"[: chance.randint(1, 5)]:
        member = record(chance, depth - 1) if depth > 0 and chance.random() < 0.3 else vector(chance)
        count = chance.choice([0, 0, 0, 2, 3])
        members += f"{member.text} {name}{f'[{count}]' if count else ''}; "
        leaves += [leaf.within(f".{name}[{count - 1}]" if count else f".{name}") for leaf in member.leaves]
        size += member.unpadded_bytes * max(count, 1)
    return Type(f"{keyword} {{ {members}}}", leaves, size) if size <= MOST_BYTES else record(chance, depth)


def main(seed: int, count: int, output: Path) -> None:
    chance = random.Random(seed)
    definitions, rows = "", ""
    for index in range(count):
        made = vector(chance) if index % 4 == 0 else record(chance, 2)
        holder = f"Holder{index}"
        definitions += f"struct {holder} {{ {made.text.replace('@', 'cl_')} value; }};\n"
        leaves = ", ".join(
            f'{{"value{leaf.kernel}", offsetof({holder}, value{leaf.host}), {leaf.size}}}' for leaf in made.leaves
        )
        rows += f'  {{"{made.text.replace("@", "")}", sizeof({holder}), alignof({holder}), {{{leaves}}}}},\n'
    output.write_text(f"{definitions}\nconst HostType host_types[] = {{\n{rows}}};\n")


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3]))
