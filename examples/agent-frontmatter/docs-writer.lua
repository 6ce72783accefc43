-- Runs only for the agent whose frontmatter names it: agents/docs-writer.md.

use("protect-files", { confine = { ["docs-writer"] = { "docs" } } })
