"""The build, on a copy of the sources."""

import re
import shutil

from harness import PATH, ROOT, Case, at_least


class Build(Case):
    def setUp(self):
        super().setUp()
        for folder in ["host", "stdlib", "scripts"]:
            shutil.copytree(ROOT / folder, self.project / folder)
        shutil.copy(ROOT / "Makefile", self.project)

    def embed(self):
        return self.tool("-s", "build/embedded.c", program="make", env={"PATH": PATH})

    def count(self):
        done = self.embed()
        self.assertEqual(done.status, 0, done)
        return int(
            re.search(r"embedded_count = (\d+)", (self.project / "build/embedded.c").read_text())[1]
        )

    def test_one_command_installs_and_guards_a_project(self):
        shutil.copytree(ROOT / "docs", self.project / "docs")
        env = {"HOME": str(self.home), "PATH": f"{self.home}/bin:/usr/bin:/bin"}
        env["LUAHOOK_MANAGED_SETTINGS"] = self.env["LUAHOOK_MANAGED_SETTINGS"]
        done = self.tool(
            "-sj2",
            "guard",
            "PROJECT=~/shop",
            f"PREFIX={self.home}",
            "CFLAGS=-O0",
            program="make",
            env=env,
        )
        self.assertEqual(done.status, 0, done)
        checked = self.tool(
            "doctor", program=self.home / "bin/luahook", cwd=self.home / "shop", env=env
        )
        self.assertIn("No problems found", checked.stdout)

    def test_the_tests_need_nothing_from_conda(self):
        stubs = {"dpkg-query": "echo install ok installed", "npm": "", "micromamba": "exit 9"}
        for name, code in stubs.items():
            self.write(f"bin/{name}", f"#!/bin/sh\n{code}\n", 0o755)
        shutil.copytree(ROOT / ".ci", self.project / ".ci")
        env = {"PATH": f"{self.project}/bin:{PATH}"}
        statuses = [
            self.tool("setup", goal, program=".ci/setup", env=env).status
            for goal in ["test", "guard", "test-extra"]
        ]
        self.assertEqual(statuses, [0, 0, 9])

    def test_a_removed_module_leaves_the_binary(self):
        before = self.count()
        (self.project / "stdlib/base/sha256.lua").unlink()
        self.assertEqual(self.count(), before - 1)

    def test_a_missing_module_of_an_index_fails_the_build(self):
        for name in [
            "stdlib/shell/programs/records/vaults.lua",
            "scripts/lib/guard-shell/rules/git.lua",
        ]:
            (self.project / name).unlink()
            done = self.embed()
            self.assertEqual((done.status, name in done.stderr), (2, True), done)
            shutil.copy(ROOT / name, self.project / name)

    def test_each_module_that_returns_its_table_is_declared_lazy(self):
        sources = [path for path in ROOT.glob("stdlib/**/*.lua") if "meta" not in path.parts]
        endings = [
            re.search(r"\nreturn \w+( .*)?\n\Z", path.read_text())
            for path in sources
            if path.name != "index.lua"
        ]
        self.assertEqual(
            {ending[1] for ending in at_least(100, filter(None, endings))}, {" ---@lazy"}
        )
