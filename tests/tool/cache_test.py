"""Tests `weft cache`."""

import json
import unittest

from fixture import SOURCES, ToolTest


class Cache(ToolTest):
    def state(self, *action):
        return json.loads(self.weft("cache", *action, "--json")[0])

    def test_only_wefts_files_are_counted_and_cleared(self):
        self.use_own_cache()
        self.assertEqual(self.state()["entries"], 0)
        self.weft("run", "--options=-g", SOURCES / "examples/saxpy.cl", "1", "1", "1")
        files = [path for path in self.cache.rglob("*") if path.is_file()]
        foreign = {self.cache / "notes", next(self.cache.iterdir()) / "my.weft"}
        size = sum(path.stat().st_size for path in files)
        for path in foreign:
            path.write_text("mine")
        state = self.state()
        self.assertEqual((state["folder"], state["entries"], state["bytes"]), (str(self.cache), len(files), size))
        self.assertIn(f"Entries: {len(files)}", self.weft("cache")[0])
        self.assertEqual(self.state("clear")["entries"], 0)
        self.assertEqual({path for path in self.cache.rglob("*") if path.is_file()}, foreign)

    def test_an_unknown_action_is_refused(self):
        self.assert_refused("cache", "polish", naming="polish")


if __name__ == "__main__":
    unittest.main()
