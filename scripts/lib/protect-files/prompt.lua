-- What protect-files says about a prompt that mentions a file, which the agent then attaches.

local fs = require("fs")
local path = require("path")
local places = require("protect-files.places")
local secrets = require("protect-files.secrets")
local decisions = require("protect-files.decisions")

local REFUSAL = "attach %s: it contains secrets. Send the prompt without the @ before its name."

---@param text string what follows an `@`
---@return string # the name, quoted or bare, without a range of lines or the sentence's marks
local function name_in(text)
  local bare = text:gsub("\\ ", "\0"):match("^[^%s#]*"):gsub("\0", " "):gsub(":[%d-]+$", "")
  return text:match('^"([^"#]+)[^"]*"') or bare:match("^.*[^.,;:!?)%]\"'`]") or ""
end

---@param call protect.Call
---@param named string absolute
---@return protect.Place[]
local function places_of(call, named)
  return places.of(call, { path = named, resolved = path.resolve(named) })
end

---@param call protect.Call
local function judge(call)
  local folder, home = path.join(path.project(), event.cwd or "."), os.getenv("HOME")
  for _, attachment in ipairs(event.attachments or {}) do -- Cursor lists them
    for _, place in ipairs(places_of(call, path.join(folder, attachment.file_path or "."))) do
      if place.kind and not secrets.is_certificate(place) then
        decisions.refuse(
          call,
          "protect.secret-attach",
          place.path,
          "attach %s: it contains secrets. Send the prompt without it."
        )
      end
    end
  end
  local prompt, seen = event.prompt, {}
  for position in (" " .. prompt):gmatch("[%s(\"'`[]()@") do
    local at = position --[[@as integer]]
    local name = name_in(prompt:sub(at, at + 255))
    local named = path.join(folder, home and name:find("^~/") and home .. name:sub(2) or name)
    for _, place in ipairs(seen[name] and {} or places_of(call, named)) do
      -- Pasted code has its own uses for the sign, as in @user.key.
      local meant = place.stored or path.basename(place.path):find("^%.") or fs.stat(place.path)
      if place.kind and meant and not secrets.is_certificate(place) then
        decisions.refuse(call, "protect.secret-attach", place.path, REFUSAL)
      end
    end
    seen[name] = true
  end
end

return { judge = judge }
