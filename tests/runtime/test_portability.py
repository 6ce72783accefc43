"""What the host does for itself, because the C libraries differ."""

import re
import resource
import unittest

from harness import ROOT, SANITIZED, Case, at_least


class Portability(Case):
    def test_one_file_knows_the_platform(self):
        files = at_least(10, ROOT.glob("host/*.[ch]"))
        knowing = [
            path.name for path in files if re.search(r'__APPLE__|__linux|"/proc', path.read_text())
        ]
        self.assertEqual(knowing, ["os.c"])

    def test_no_name_or_code_comes_from_the_seed_of_lua(self):
        """Without address randomisation, two processes that start in one second share it."""
        files = at_least(100, ROOT.glob("stdlib/**/*.lua"))
        self.assertEqual([path.name for path in files if "math.random(" in path.read_text()], [])

    @unittest.skipIf(SANITIZED, "the sanitizers need descriptors of their own")
    def test_a_child_gets_no_descriptor_even_when_they_cannot_be_listed(self):
        """At the lowest limit at which glibc starts a child, none is left to open /dev/fd with."""
        code = "print(require('proc').run({'sh', '-c', 'test -e /dev/fd/3; echo $?'}).stdout)"
        inherit = ["-c", 'exec "$@" 3</dev/null', "sh", "luahook", "--allow-run=sh", "-e", code]
        seen = []
        for limit in range(6, 16):

            def restrict(limit=limit):
                resource.setrlimit(resource.RLIMIT_NOFILE, (limit, limit))

            answer = self.hook(*inherit, program="bash", preexec_fn=restrict)
            seen += [answer.stderr.strip()] if answer.status == 0 else []
        self.assertEqual(set(at_least(4, seen)), {"1"})

    @unittest.skipIf(SANITIZED, "the sanitizers replace the arena")
    def test_freed_blocks_of_many_sizes_do_not_pile_up(self):
        """Each round fills a third of the cap with strings of a size that no other round has."""
        code = """
            for size = 48, 480, 8 do
              local kept = {}
              for i = 1, 5e6 // (size + 40) do kept[i] = ("x"):rep(size) end
            end
            print(require("fs").read("/proc/self/status"))"""
        answer = self.lua(code, "--max-memory=16", "--timeout=100", "--allow-read=/proc")
        self.assertSilent(answer)
        self.assertLess(int(re.search(r"VmHWM:\s*(\d+)", answer.stderr)[1]), 3 * 16 * 1024)
