-- The other agents give a tool's output as text, and the dialect gives each tool's a shape.

local json = require("base.json")

local M = {}

---A tool's output in the shape that the dialect gives it, where text alone can fill that.
---@param event table
---@param text any
---@return any
function M.shaped(event, text)
  local name = tostring(event.tool_name)
  if type(text) ~= "string" then return text end
  if name == "Bash" then return { stdout = text, stderr = "", interrupted = false } end
  if name:find("^mcp__") then return json.array({ { type = "text", text = text } }) end
  if name ~= "Read" then return text end
  return { type = "text", file = { filePath = event.tool_input.file_path, content = text } }
end

---@param result any
---@return any # a list of blocks, if it is an MCP server's result
function M.blocks(result)
  if json.type(result) ~= "object" or json.type(result.content) ~= "array" then return result end
  local list, structured = json.copy(result.content), result.structuredContent
  if structured ~= nil and structured ~= json.null then
    list[#list + 1] = { type = "text", text = json.encode(structured) }
  end
  return list
end

---A tool's output as text again.
---@param response any
---@return string
function M.text(response)
  if type(response) == "string" then return response end
  if json.type(response) == "array" then
    local texts = {}
    for i, block in ipairs(response) do
      texts[i] = M.text(block)
    end
    return table.concat(texts, "\n")
  end
  if type(response) ~= "table" then return json.encode(response) end
  if type(response.stdout) == "string" and type(response.stderr) == "string" then
    return response.stdout .. (response.stderr ~= "" and "\n" or "") .. response.stderr
  end
  local text = type(response.file) == "table" and response.file.content or response.text
  return type(text) == "string" and text or json.encode(response)
end

return M ---@lazy
