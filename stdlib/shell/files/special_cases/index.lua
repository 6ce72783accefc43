-- The programs whose use of files takes more than a record's `operands` to say. A record's `files`
-- names a function in this folder, and this says which file has it.

local index = {}
for _, file in ipairs({ "archive", "code", "git", "network", "scaffold", "search", "transfer" }) do
  for name in pairs(require("shell.files.special_cases." .. file)) do
    index[name] = file
  end
end
return index
