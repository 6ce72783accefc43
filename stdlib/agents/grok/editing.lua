-- How Grok's tools change a file. Nothing about that is documented.

---@type agents.Editing
return {}
