"""doctor reports a setting exactly if it keeps the real client from running the hooks."""

import os

import others
from switch_cases import Switches


class RealSwitches(Switches):
    switch = None

    def tool(self, *arguments, **options):
        """Sets the switch at the last moment, since `drive` writes the user's settings."""
        if options.get("program") != self.program:
            return super().tool(*arguments, **options)
        self.set_switch(self.switch)
        self.assertDoctorKnows(self.switch)
        options |= {
            "cwd": self.project / self.switch.start,
            "env": options["env"] | self.switch.env,
        }
        return self.run_client(*arguments, **options)

    def run_client(self, *arguments, **options):
        return super().tool(*arguments, **options)

    def test_doctor_agrees_with_the_client(self):
        for switch in self.each_switch():
            self.switch = switch
            with self.subTest(switch):
                done = self.drive()
                self.assertTrue(self.requests or done.status == 55, done)  # Gemini's "untrusted"
                self.assertEqual(self.model_saw("hooks-ran"), not self.switch.report, done)


class Codex(RealSwitches, others.Codex):
    agent = "codex"


class Copilot(RealSwitches, others.Copilot):
    agent = "copilot"
    cache = None

    def client_environment(self, calls):
        """The cases share the folder that the client unpacks itself into."""
        self.cache = self.cache or self.scratch / "cache"
        return super().client_environment(calls) | {"XDG_CACHE_HOME": str(self.cache)}


class Gemini(RealSwitches, others.Gemini):
    agent = "gemini"

    def run_client(self, *arguments, program, env, **options):
        """The client reads system settings only where root alone can write, which /tmp is not. So
        it gets the scratch ones at /mnt, in a mount namespace of its own."""
        system = self.home / "system"
        if not system.exists():
            return super().run_client(*arguments, program=program, env=env, **options)
        if os.stat("/").st_uid != 0:
            self.skipTest("system settings need root")
        mount = ["--mount", "sh", "-c", 'mount --bind "$0" /mnt && exec "$@"', system, program]
        env = env | {"GEMINI_CLI_SYSTEM_SETTINGS_PATH": "/mnt/settings.json"}
        return super().run_client(*mount, *arguments, program="unshare", env=env, **options)
