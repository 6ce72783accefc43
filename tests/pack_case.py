"""A pack in a local repository, and projects that use it."""

import json

RULE = """
local rules, tool = require("rules"), require("tool")
on("PreToolUse", function()
  for _, command in ipairs(tool.commands()) do
    if command.program == "touch" and command.argv[2]:find("%s") then
      rules.report("team.touch", { why = "The team says no." })
    end
  end
end)
"""


class Packs:
    """For a Case."""

    def publish(self, files, config=None):
        """Commits files to the pack; None removes one. Gives its folder."""
        source = self.scratch / "team.git"
        source.mkdir(exist_ok=True)
        if config is not None:
            files = files | {"luahook.json": json.dumps(config)}
        for name, text in files.items():
            (source / name).unlink() if text is None else self.write(source / name, text)
        for command in ["init -qb main", "add -A", "commit -qm Change --allow-empty"]:
            self.git(*command.split(), cwd=source)
        return source

    def publish_rule(self, pattern, **config):
        return self.publish({"rule.lua": RULE % pattern}, {"scripts": {"rule.lua": {}}} | config)

    def pack(self, *arguments, status=0, **options):
        done = self.tool("pack", *arguments, **options)
        self.assertEqual(done.status, status, done)
        return done.stdout + done.stderr

    def move_to(self, folder):
        self.project, self.env["CLAUDE_PROJECT_DIR"] = folder, str(folder)
        folder.mkdir(exist_ok=True)
