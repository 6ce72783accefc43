-- What the arguments of a service's client must be for it to be read-only, as in operand_checks.lua.

local AllowedPaths = require("shell.read_only.allowed_paths")
local jq_prints = require("shell.read_only.jq")
local operands = require("shell.read_only.operands")
local tables = require("base.tables")

local usual, each_matches, values = operands.usual, operands.each_matches, operands.values

---@type table<string, shell.Takes>
local M = {}

---Another host would be sent the request, and the user's token.
function M.github(reading)
  for _, repository in ipairs(values(reading, "-R")) do
    usual(repository:find("^[%w_-]+/[%w_.-]+$"), reading)
  end
  for _, operand in ipairs(reading.operands) do
    local path = operand:gsub("^https://github%.com/", "")
    local hosted = path:find("^[^/]*%..*/") or reading.subcommand[1] == "repo" and path:find("/.*/")
    usual(not hosted and not path:find("[:@]") and not path:find("^//"), reading)
  end
  for _, filter in ipairs(values(reading, "-q")) do
    AllowedPaths.need(jq_prints(filter), "its jq filter may read more than its input")
  end
end

function M.github_api(reading, ...)
  M.github(reading, ...)
  for _, method in ipairs(values(reading, "-X")) do
    usual(method == "GET", reading)
  end
  for _, header in ipairs(values(reading, "-H")) do
    usual(header:find("^Accept: ?[%w/.+-]+$"), reading)
  end
  local endpoint = reading.operands[1] or ""
  each_matches(reading, endpoint == "user" and "" or "^/?repos/", 1)
  for _, part in ipairs({ "secrets", "variables", "/hooks", "/contents/", "/../", "%" }) do
    usual(not endpoint:find(part, 1, true), reading)
  end
end

---Compose takes an address for a file, too.
function M.services(reading, proof, place)
  local compose = reading.outer --[[@as shell.Reading]]
  for _, name in ipairs(values(compose, "-f")) do
    usual(name:find("^[%w_./-]+%.ya?ml$") and not name:find("^[^./]+%.[^/]*/"), reading)
    proof.allowed:path(name, place)
  end
end

-- stylua: ignore
local RESOURCES = tables.set({
  "all", "po", "pod", "svc", "service", "deploy", "deployment", "rs", "replicaset", "sts", "statefulset",
  "ds", "daemonset", "job", "cj", "cronjob", "no", "node", "ns", "namespace", "ing", "ingress", "ev",
  "event", "ep", "endpoint", "pv", "pvc", "persistentvolume", "persistentvolumeclaim", "hpa", "crd",
  "sc", "storageclass", "storageclasses", "ingresses", "netpol", "networkpolicies", "pdb", "quota",
})
local OUTPUTS = tables.set({ "wide", "name", "json", "yaml", "jsonpath", "custom-columns" })

function M.resources(reading)
  for i, operand in ipairs(reading.operands) do
    local kinds = operand:match("^(.*)/") or i == 1 and operand or ""
    for kind in kinds:gmatch("[^,]+") do
      usual(RESOURCES[kind] or RESOURCES[kind:match("^(.*)s$")], reading)
    end
  end
  for _, output in ipairs(values(reading, "-o")) do
    usual(OUTPUTS[output:match("^[^=]*")], reading)
  end
end

return M ---@lazy
