"""Checks the manual: its console examples print what it shows, its flags and settings exist, and its links resolve."""

import re
import shutil
import subprocess
import unittest

from fixture import BUILD, SOURCES, TOOL, ToolTest

PAGES = {page: page.read_text() for page in [SOURCES / "README.md", *sorted(SOURCES.glob("docs/*.md"))]}


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", PAGES.get(page, ""))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Manual(ToolTest):
    def shell(self, command, shell="bash"):
        return subprocess.run(
            [shell, "-c", command], cwd=self.folder, env=self.environment, stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT, text=True, timeout=120,
        ).stdout  # fmt: skip

    def setUp(self):
        super().setUp()
        self.use_own_cache()
        self.environment |= {"PATH": f"{TOOL.parent}:{self.environment['PATH']}", "XDG_CACHE_HOME": str(self.folder)}

    def test_each_session_prints_what_is_shown(self):
        """In a `console` block, `...` stands for any text."""
        shutil.copytree(SOURCES / "examples", self.folder / "examples")
        (self.folder / "build").symlink_to(BUILD)
        blocks = [block for text in PAGES.values() for block in re.findall(r"(?s)```console\n(.*?)```", text)]
        steps = [step.split("\n", 1) for block in blocks for step in re.split(r"(?m)^\$ ", block)[1:]]
        self.assertGreater(len(steps), 10)
        for command, shown in steps:
            with self.subTest(command):
                pattern = ".*".join(r"\s+".join(map(re.escape, part.split())) for part in shown.split("..."))
                self.assertRegex(self.shell(command).strip(), rf"(?s)\A{pattern}\Z")

    def test_each_command_and_flag_that_is_shown_exists(self):
        shown = [
            line
            for text in PAGES.values()
            for line in re.findall(r"(?m)(?:^|[`/]|\$ |sudo )weft ([a-z]+[^`#|\n]*)", text)
        ]
        self.assertGreater(len(shown), 40)
        for line in shown:
            command, *words = line.split()
            usage, _ = self.weft(command, "--help")
            self.assertIn(f"Usage: weft {command}", usage)
            self.assertIn("Examples:", usage)
            for word in words:
                if command in ("exec", "profile") and not word.startswith("-"):
                    break
                if word.startswith("--"):
                    self.assertIn(word.split("=")[0], usage, line)

    def test_the_settings_are_those_that_the_driver_reads(self):
        read = re.findall(r'read\("(WEFT_\w+)"', (SOURCES / "lib/support/settings.cpp").read_text())
        self.assertCountEqual(re.findall(r"(?m)^\| `(WEFT_\w+)`", PAGES[SOURCES / "docs/settings.md"]), read)

    def test_links(self):
        for page, text in PAGES.items():
            for file, anchor in re.findall(r"\]\((?!http)([^#)]*)#?([^)]*)\)", re.sub(r"(?s)```.*?```", "", text)):
                target = (page.parent / file).resolve() if file else page
                self.assertTrue(target.exists(), f"{page.name}: {file}")
                self.assertIn(anchor, anchors(target) | {""}, page.name)

    def test_completion(self):
        ask = "source <(weft completion bash); COMP_WORDS=({}); COMP_CWORD={}; _weft; echo ${{COMPREPLY[*]}}"
        self.assertEqual(self.shell(ask.format("weft do", 1)), "doctor\n")
        self.assertEqual(self.shell(ask.format("weft run --gl", 2)), "--global\n")
        self.assertEqual(self.shell(ask.format("weft doctor --", 2)), "--help --json\n")
        self.assertIn("_weft", self.shell("source <(weft completion zsh); echo $_comps[weft]", "zsh"))


if __name__ == "__main__":
    unittest.main()
