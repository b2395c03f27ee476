"""Runs the MPI example under Open MPI on one host."""

import os
import re
import subprocess
import unittest

from fixture import SOURCES, ToolTest


class Mpi(ToolTest):
    def setUp(self):
        super().setUp()
        self.use_own_cache()
        self.environment |= {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1", "WEFT_LOG": "info"}
        flags = ["-O1", "-Wall", "-Wextra", "-Werror", "-ffp-contract=off", "-lOpenCL", "-o", self.folder / "stencil"]
        subprocess.run(["mpicc", SOURCES / "examples/mpi_stencil.c", *flags], check=True)

    def mpirun(self, ranks, binding):
        """Returns each rank's compute units, and whether any started a compiler."""
        local_only = ["--mca", "btl", "self,vader", "--mca", "oob_tcp_if_include", "lo", "--oversubscribe"]
        command = ["mpirun", *local_only, "-n", str(ranks), "--bind-to", binding, "./stencil"]
        output, errors = self.weft("exec", *command)
        self.assertIn(f"all {ranks * 512 * 128} values match", output)
        return [int(units) for units in re.findall(r"has (\d+) compute units", output)], "weft: starting" in errors

    def test_ranks_keep_to_their_binding(self):
        self.assertEqual(self.mpirun(2, "hwthread:overload-allowed")[0], [1, 1])
        if len(os.sched_getaffinity(0)) > 1:
            self.assertGreater(self.mpirun(1, "none")[0][0], 1)

    def test_ranks_fill_one_cache_at_once_and_all_use_it_later(self):
        self.assertTrue(self.mpirun(5, "none")[1])
        self.assertFalse(self.mpirun(5, "none")[1])
        self.assertEqual({path.suffix for path in self.cache.glob("*/*")}, {".weft"})


if __name__ == "__main__":
    unittest.main()
