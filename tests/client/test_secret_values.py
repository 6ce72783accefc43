"""A password with no format, which stands only in .env, and the real client."""

from driver import ClientCase, call, run

PASSWORD = "-".join(["plum", "tractor", "41", "lake"])  # not random: only its value gives it away
MASK = "[masked by luahook: value of SMTP_PASSWORD]"


class SecretValues(ClientCase):
    def setUp(self):
        super().setUp()
        self.write(".env", f"APP_NAME=corner-shop\nSMTP_PASSWORD={PASSWORD}\n")

    def guard(self):
        self.assertEqual(self.tool("init").status, 0)
        self.assertEqual(self.tool("init", "--remove", "policy.lua").status, 0)

    def test_without_the_guard_it_reaches_the_model(self):
        self.drive(run("grep -r = ."))
        self.assertTrue(self.model_saw(PASSWORD))

    def test_it_is_masked_and_the_rest_arrives(self):
        self.guard()
        self.drive(
            run("grep -rn -e SMTP -e APP_NAME ."),
            run("set -a; . ./.env; env"),
            run('. ./.env; echo "login $SMTP_PASSWORD refused" >&2'),
            call("Grep", pattern="SMTP", path=".env", output_mode="content"),
        )
        self.assertEqual((len(self.requests), self.model_saw(PASSWORD)), (5, False))
        for text in [
            f".env:2:SMTP_PASSWORD={MASK}",
            ".env:1:APP_NAME=corner-shop",
            "SHELL=/bin/bash",
            f"login {MASK} refused",
        ]:
            self.assertTrue(self.model_saw(text), text)

    def test_a_long_output_is_masked_in_its_preview(self):
        self.guard()
        self.drive(run("grep -r SMTP .; seq 100000"))
        self.assertEqual((self.model_saw(MASK), self.model_saw(PASSWORD)), (True, False))

    def test_a_failing_command_ends_the_turn(self):
        self.guard()
        self.drive(run('. ./.env; echo "login $SMTP_PASSWORD refused"; exit 3'), run("touch made"))
        self.assertEqual(
            (len(self.requests), self.model_saw(PASSWORD), self.made()), (1, False, [])
        )

    def test_the_model_does_not_hear_of_the_options(self):
        self.guard()
        self.drive(call("Write", file_path=str(self.project / "made"), content=PASSWORD))
        self.assertEqual(
            (self.model_saw("guard-secrets refused"), self.model_saw("exempt_values"), self.made()),
            (True, False, []),
        )
