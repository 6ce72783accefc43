-- How VS Code's tools change a file. Its patches are Codex's.

---@type agents.Editing
return {}
