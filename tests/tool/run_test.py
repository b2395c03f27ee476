"""Tests `weft run`. NumPy and Pillow make its inputs and read its outputs."""

import json
import os
import unittest

import numpy as np
from fixture import SOURCES, ToolTest
from PIL import Image

SAXPY = SOURCES / "examples/saxpy.cl"


class Run(ToolTest):
    def setUp(self):
        super().setUp()
        self.use_own_cache()

    def results(self, *arguments):
        return json.loads(self.weft("run", "--json", *arguments)[0])["results"]

    def copier(self, type):
        body = "size_t i = get_global_linear_id(); to[i] = from[i];"
        source = f"typedef {type} T; kernel void copy(global const T* from, global T* to) {{ {body} }}"
        return self.write("copy.cl", source), "--options=-cl-std=CL3.0"

    def test_it_prints_the_results_the_device_and_the_time(self):
        output, errors = self.weft("run", SAXPY, "a=2", "x=1,2,3", "y=10,20,30.5")
        self.assertRegex(output, r"\Ay = 12 24 36.5\nsaxpy ran on .+ in [\d.]+ [num]?s\n\Z")
        self.assertEqual(errors, "")

    def test_arguments_bind_by_name_or_position_and_repeats_reset_the_inputs(self):
        self.assertEqual(self.results(SAXPY, "y=1,1,1", "-2", "range:3", "--repeat", "3"), {"y": [1, -1, -3]})

    def test_random_buffers_are_uniform_repeatable_and_differ_between_arguments(self):
        for type, low, high in ("half", 0, 1), ("float", 0, 1), ("double", 0, 1), ("short", -32768, 32768):
            copied = self.results(*self.copier(type), "random:4000", "zeros:4000")["to"]
            counts = np.histogram(copied, bins=4, range=(low, high))[0]
            self.assertTrue(all(900 < count < 1100 for count in counts) and max(copied) < high, (type, counts))
            self.assertEqual(self.results(*self.copier(type), "random:4000", "zeros:4000")["to"], copied)
        self.assertNotIn(0, self.results(SAXPY, "-1", "random:9", "random:9")["y"])

    def test_every_type_keeps_its_minimum_and_maximum(self):
        for type, dtype in {
            "char": "i1",
            "uchar": "u1",
            "short": "i2",
            "uint": "u4",
            "long": "i8",
            "ulong": "u8",
        }.items():
            extremes = [np.iinfo(dtype).min, np.iinfo(dtype).max]
            given = f"from={extremes[0]},{extremes[1]}"
            self.assertEqual(self.results(*self.copier(type), given, "to=zeros:2"), {"to": extremes})
            self.assert_refused("run", *self.copier(type), f"from={extremes[0] - 2049}", "to=0", naming="does not fit")
        self.assertEqual(self.results(*self.copier("double"), "from=0.1,-inf", "to=0,0"), {"to": [0.1, "-inf"]})

    def test_npy_files_of_any_order_and_type_are_converted(self):
        array = np.arange(24).reshape(2, 3, 4)
        for stored in array.astype(">i2"), np.asfortranarray(array.astype("f8")), array.astype("f2"), array > 5:
            np.save(self.folder / "in é.npy", stored)
            self.weft("run", *self.copier("float"), "in é.npy", "zeros:4x3x2", "--save", "to=out.npy")
            saved = np.load(self.folder / "out.npy")
            self.assertEqual(saved.dtype, np.float32)
            np.testing.assert_array_equal(saved, stored)

    def test_vectors_of_three_are_padded_only_in_raw_files(self):
        self.weft("run", *self.copier("int3"), "1,2,3,4,5,6", "zeros:2", "--save", "to=out.npy", "--save", "from=out")
        self.assertEqual(np.load(self.folder / "out.npy").tolist(), [[1, 2, 3], [4, 5, 6]])
        self.assertEqual(np.fromfile(self.folder / "out", "i4").tolist(), [1, 2, 3, 0, 4, 5, 6, 0])
        self.assertEqual(self.results(*self.copier("int3"), "out", "zeros:2"), {"to": [1, 2, 3, 4, 5, 6]})

    def test_png_files_feed_buffers_and_images(self):
        pixels = np.random.default_rng(1).integers(0, 256, (5, 7, 4), np.uint8)
        Image.fromarray(pixels).save(self.folder / "in.PNG")
        flip = """kernel void flip(read_only image2d_t from, write_only image2d_t to, sampler_t how) {
                    int x = get_global_id(0), y = get_global_id(1);
                    write_imagef(to, (int2)(x, y), read_imagef(from, how, (int2)(6 - x, y))); }"""
        for kernel, more, expected in (
            (lambda: self.copier("uchar4"), [], pixels),
            (lambda: self.copier("float3"), [], pixels[:, :, :3]),
            (lambda: [self.write("flip.cl", flip)], ["nearest,edge"], pixels[:, ::-1]),
        ):
            self.weft("run", *kernel(), "in.PNG", "zeros:7x5", *more, "--save", "to=out.png")
            np.testing.assert_array_equal(np.asarray(Image.open(self.folder / "out.png")), expected)

    def test_local_arguments_structs_and_headers_beside_the_source(self):
        (self.folder / 'a "b"').mkdir()
        self.write('a "b"/pair.h', "typedef struct { int a, b; } Pair;")
        source = """#include "pair.h"
            kernel void other() {}
            kernel void turn(global int* x, local int* row, Pair add) {
              row[get_local_id(0)] = x[get_global_id(0)];
              barrier(CLK_LOCAL_MEM_FENCE);
              x[get_global_id(0)] = row[1 - get_local_id(0)] * add.a + add.b; }"""
        np.array([10, 1], "i4").tofile(self.folder / "pair.bin")
        words = self.write('a "b"/turn.cl', source), "range:4", "2", "pair.bin", "--local", "2"
        self.assertEqual(self.results(*words, "--kernel", "turn"), {"x": [11, 1, 31, 21]})
        self.assert_refused("run", *words, naming="other, turn")

    def test_sources_in_any_encoding_and_line_ending(self):
        text = "// é\n" + SAXPY.read_text()
        for encoding, newline in ("utf-16", "\r\n"), ("utf-8-sig", "\r\n"), ("cp1252", "\r"):
            (self.folder / "saved.cl").write_text(text, encoding, newline=newline)
            self.assertEqual(self.results("saved.cl", "2", "1,2", "10,20"), {"y": [12, 24]})

    def test_pipes_are_waited_for_and_links_are_written_through(self):
        os.mkfifo(self.folder / "pipe.cl")
        (self.folder / "link").symlink_to(self.write("real", ""))
        process = self.start("run", "pipe.cl", "1", "1,2", "0,0", "--save", "y=link", "--save", "x=/dev/stdout")
        self.write("pipe.cl", SAXPY.read_text())
        with process:
            self.assertTrue(process.stdout.buffer.read().startswith(np.array([1, 2], "f4").tobytes()))
        self.assertEqual(process.returncode, 0)
        self.assertEqual(np.fromfile(self.folder / "real", "f4").tolist(), [1, 2])

    def test_structs_need_a_global_size_and_atomics_are_plain_numbers(self):
        self.assert_refused("run", *self.copier("struct { int a[4]; }"), "zeros:16", "zeros:16", naming="--global")
        counter = self.write("count.cl", "kernel void k(global atomic_uint* n) { atomic_fetch_add(n, 300); }")
        self.assertEqual(self.results(counter, "--options=-cl-std=CL3.0", "zeros:2"), {"n": [600, 0]})

    def test_a_zero_keeps_its_sign(self):
        self.assertTrue(np.signbit(self.results(*self.copier("float"), "from=-0", "to=1")["to"][0]))

    def test_bad_input_is_named_and_leaves_no_file(self):
        np.save(self.folder / "complex.npy", np.zeros(3, complex))
        np.save(self.folder / "short.npy", np.zeros(3))
        (self.folder / "short.npy").write_bytes((self.folder / "short.npy").read_bytes()[:-1])
        for name in "text.npy", "text.png", "odd":
            self.write(name, "seven b")
        before = set(self.folder.iterdir())
        good = SAXPY, "--save", "y=out.npy", "a=1", "y=1,2,3"
        for words, naming in (
            (["none.cl"], "none.cl"),
            (good, "x: the argument needs a value"),
            ([*good, "z=1"], "z: there is no such"),
            ([*good, "a=2"], "twice"),
            ([*good, "1", "2"], "too many"),
            ([*good, "x=1,two"], "'two' is not a number"),
            ([*good, "x=1,,2"], "is missing"),
            ([SAXPY, "2.0f", "1", "1"], "'2.0f' is not a number"),
            ([*good, "x=zeros:0"], "x: '0'"),
            ([*good, "x=zeros:4611686018427387904"], "too large"),
            *(
                ([*good, f"x={name}"], name)
                for name in ("complex.npy", "short.npy", "text.npy", "text.png", "odd", "absent")
            ),
            ([*good, "x=1,2,3", "--global", "3x"], "--global"),
            ([*good, "x=1,2,3", "--local", "2"], "--local"),
            ([*good, "x=1,2,3", "--options=-frobnicate"], "-frobnicate"),
            ([*good, "x=1,2,3", "--save", "y=flat.png"], "flat.png"),
            ([*good, "x=1,2,3", "--save", "x=no/folder"], "no/folder"),
        ):
            with self.subTest(words):
                self.assert_refused("run", *words, naming=naming)
        self.assert_refused("run", *good, "--device", "gpu", naming="--device", code=3)
        self.assertEqual(set(self.folder.iterdir()) - {self.cache}, before)

    def test_the_log_of_a_failed_build_names_the_file(self):
        _, errors = self.weft("run", self.write("bad.cl", "\nkernel void k() { misspelt; }"), code=2)
        self.assertRegex(errors, r"\Abad.cl:2:\d+: error: .*misspelt")


if __name__ == "__main__":
    unittest.main()
