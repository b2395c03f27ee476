"""Generates random struct, union and vector types as C++, and a table with each type's definition in OpenCL C.

Usage: generate_types.py SEED COUNT OUTPUT. The C++ compiler computes the sizes and offsets. See layout_test.cpp.
"""

import random
import sys
from dataclasses import dataclass
from pathlib import Path

SCALAR_BYTES = {"char": 1, "uchar": 1, "short": 2, "half": 2, "int": 4, "float": 4, "long": 8, "ulong": 8, "double": 8}
MAX_BYTES = 1000  # Padding at most doubles this, so every type can be passed as a kernel argument.


@dataclass
class Leaf:
    """A scalar inside a type, with the member path that selects it in C++ (host) and in OpenCL C (kernel)."""

    host: str
    kernel: str
    size: int

    def within(self, path: str) -> "Leaf":
        return Leaf(path + self.host, path + self.kernel, self.size)


@dataclass
class Type:
    """A generated type. In `text`, `@` stands for the prefix `cl_` in C++, and for nothing in OpenCL C."""

    text: str
    leaves: list[Leaf]
    unpadded_bytes: int


def vector(rng: random.Random) -> Type:
    name, size = rng.choice(list(SCALAR_BYTES.items()))
    width = rng.choice([1, 1, 1, 2, 3, 4, 8, 16])
    if width == 1:
        return Type(f"@{name}", [Leaf("", "", size)], size)
    lanes = sorted({0, rng.randrange(width), width - 1})
    return Type(f"@{name}{width}", [Leaf(f".s[{lane}]", f".s{lane:x}", size) for lane in lanes], size * width)


def record(rng: random.Random, depth: int) -> Type:
    keyword = rng.choice(["struct", "struct", "union"])
    members, leaves, size = "", [], 0
    for name in "abcde"[: rng.randint(1, 5)]:
        member = record(rng, depth - 1) if depth > 0 and rng.random() < 0.3 else vector(rng)
        count = rng.choice([0, 0, 0, 2, 3])
        members += f"{member.text} {name}{f'[{count}]' if count else ''}; "
        leaves += [leaf.within(f".{name}[{count - 1}]" if count else f".{name}") for leaf in member.leaves]
        size += member.unpadded_bytes * max(count, 1)
    return Type(f"{keyword} {{ {members}}}", leaves, size) if size <= MAX_BYTES else record(rng, depth)


def main(seed: int, count: int, output: Path) -> None:
    rng = random.Random(seed)
    definitions, rows = "", ""
    for index in range(count):
        made = vector(rng) if index % 4 == 0 else record(rng, 2)
        holder = f"Holder{index}"
        definitions += f"struct {holder} {{ {made.text.replace('@', 'cl_')} value; }};\n"
        leaves = ", ".join(
            f'{{"value{leaf.kernel}", offsetof({holder}, value{leaf.host}), {leaf.size}}}' for leaf in made.leaves
        )
        rows += f'  {{"{made.text.replace("@", "")}", sizeof({holder}), alignof({holder}), {{{leaves}}}}},\n'
    output.write_text(f"{definitions}\nconst HostType host_types[] = {{\n{rows}}};\n")


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3]))
