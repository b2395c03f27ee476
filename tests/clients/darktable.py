"""darktable develops a generated raw image with OpenCL and without, and the two exports must agree."""

import re
import struct

import cv2
import numpy as np
from platforms import verdict

WIDTH, HEIGHT = 768, 512
BYTE, TEXT, SHORT, LONG, FRACTION = 1, 2, 3, 4, 10


def mosaic():
    """Returns the raw pixels of a scene with gradients and edges, sampled through a Bayer filter."""
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    scene = np.stack([x / WIDTH, 0.5 + 0.4 * np.sin(x / 40) * np.cos(y / 30), y / HEIGHT]) * (0.3 + 0.4 * (x // 96 % 2))
    return (np.choose(y % 2 + x % 2, scene) * 65535).astype("<u2").tobytes()


def raw_file():
    """Returns a DNG file: the TIFF header, the pixels, the values that do not fit in their tags, and the tags."""
    pixels = mosaic()
    identity = [part for one in (1, 0, 0, 0, 1, 0, 0, 0, 1) for part in (one, 1)]
    tags = {
        254: (LONG, [0]), 256: (LONG, [WIDTH]), 257: (LONG, [HEIGHT]), 258: (SHORT, [16]), 259: (SHORT, [1]),
        262: (SHORT, [32803]), 271: (TEXT, b"Weft\0"), 272: (TEXT, b"Loom\0"), 273: (LONG, [8]), 277: (SHORT, [1]),
        278: (LONG, [HEIGHT]), 279: (LONG, [len(pixels)]), 33421: (SHORT, [2, 2]), 33422: (BYTE, [0, 1, 1, 2]),
        50706: (BYTE, [1, 4, 0, 0]), 50708: (TEXT, b"Weft Loom\0"), 50721: (FRACTION, identity),
        50728: (FRACTION, [1] * 6), 50778: (SHORT, [21]),
    }  # fmt: skip
    body, directory = pixels, struct.pack("<H", len(tags))
    for tag, (kind, values) in tags.items():
        data = struct.pack(f"<{len(values)}{ {SHORT: 'H', LONG: 'I', FRACTION: 'i'}.get(kind, 'B') }", *values)
        directory += struct.pack("<HHI", tag, kind, len(values) // (2 if kind == FRACTION else 1))
        directory += data.ljust(4, b"\0") if len(data) <= 4 else struct.pack("<I", 8 + len(body))
        body += data.ljust(len(data) + len(data) % 2, b"\0")
    return b"II*\0" + struct.pack("<I", 8 + len(body)) + body + directory + bytes(4)


def export(session, name, *options):
    command = ["darktable-cli", "scene.dng", name, "--core", "--configdir", "settings", "-d", "opencl", "-d", "perf"]
    succeeded, output = session.run(*command, *options)
    return cv2.imread(str(session.folder / name)).astype(int) if succeeded else None, output


def develop(session):
    (session.folder / "scene.dng").write_bytes(raw_file())
    # darktable disables a CPU device on first sight, in the eighth number of the device's setting. That is reset here.
    export(session, "first.png", "--conf", "opencl=TRUE")
    settings = session.folder / "settings/darktablerc"
    settings.write_text(re.sub(r"(?m)^(cldevice_v4_\w+=(?:\S+ ){7})1", r"\g<1>0", settings.read_text()))
    expected, _ = export(session, "plain.png", "--disable-opencl")
    result, output = export(session, "opencl.png", "--conf", "opencl=TRUE")
    if expected is None or result is None:
        return verdict("export", False)
    difference = np.abs(result - expected)
    print(f"largest difference: {difference.max()}, mean: {difference.mean()}", file=session.log)
    used_opencl = "on GPU" in output and "falling back" not in output.lower()
    return verdict("export", used_opencl and expected.std() > 10 and difference.mean() < 0.5)


def parts():
    return {"export": develop}
