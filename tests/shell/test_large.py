"""Work that is too large to judge."""

from harness import Case, bash


class Large(Case):
    def test_a_glob_with_too_many_matches_is_asked_about(self):
        for i in range(250):
            self.write(f"d/{i}.png", "")
            (self.project / f"link{i}").symlink_to("d")
        for command, decision in {"cat link1?/*": None, "cat link*/*": "ask"}.items():
            event = bash(command, cwd=str(self.project))
            answer = self.lua('use("protect-files")', "--timeout=300", event=event)
            if decision:
                self.assertEqual(answer.decision, decision, answer)
                self.assertIn("too many files to check", answer.stdout)
            else:
                self.assertSilent(answer)

    def test_a_long_text_is_asked_about_once_half_the_time_is_gone(self):
        wait = 'repeat until require("tool").late() local t = os.clock() '
        wait += 'repeat until os.clock() > t + 0.05 use("protect-files")'
        event = bash("true\n" * 600, cwd=str(self.project))
        for before, reason in {
            "": "too large",
            'require("tool").commands() ': "600 commands",
        }.items():
            answer = self.lua(before + wait, "--timeout=4", event=event)
            self.assertEqual(answer.decision, "ask", answer)
            self.assertIn(reason, answer.stdout)
