-- Denies shell commands that destroy work for good, asks where one is risky or cannot be
-- known, and is silent otherwise. The rules are in lib/guard-shell/, a file for each family.
--
--   use("guard-shell", {
--     rules = { ["git.force-push"] = "ask" },
--     add = { { id = "team.publish", match = "npm publish", why = "CI publishes" } },
--   })

local tool = require("tool")

local settings = ... and require("guard-shell.settings")(...)

---What brings a family in: one of its programs, with one of its words if it lists any.
---Most commands bring in none.
-- stylua: ignore
local FAMILIES = {
  "files: rm unlink rimraf shred srm wipe mv cp tee dd truncate chmod chown chgrp rsync ",
  "files: find : -delete ",
  "git: git : reset clean checkout restore switch push stash branch reflog gc prune worktree rm \z
    filter-branch filter-repo update-ref read-tree checkout-index submodule commit merge rebase \z
    am pull cherry-pick config -c ",
  "devices: mkfs mke mkswap mkdosfs mkntfs newfs wipefs blkdiscard badblocks hdparm nvme ddrescue \z
    fdisk sfdisk cfdisk gdisk sgdisk parted cryptsetup mdadm dmsetup lvremove lvreduce vgremove \z
    pvremove pvcreate zfs zpool btrfs diskutil ",
  "system: shutdown reboot poweroff halt init crontab userdel deluser pwsh powershell ",
  "system: systemctl kill : poweroff reboot halt -1 ",
  "code: python node deno bun ruby perl php lua awk gawk : -c -e -E -p -r --eval eval | ",
  "databases: psql mysql mariadb sqlite duckdb sqlcmd clickhouse cqlsh cockroach snowsql mongo \z
    mongosh redis valkey dropdb mysqladmin ",
  "databases: prisma rails rake supabase : reset db:drop db:reset ",
  "infrastructure: terraform tofu terragrunt pulumi cdk kubectl oc helm aws gcloud gsutil bq az \z
    doctl fly flyctl heroku rclone ",
  "infrastructure: docker podman gh : prune rm remove down delete api ",
}

---@param command shell.Command
---@param words string
---@return boolean
local function mentions(command, words)
  for _, word in ipairs(command.words) do
    if not word.known or words:find(" " .. word.text .. " ", 1, true) then return true end
  end
  return words:find("|", 1, true) ~= nil and (command.stdin or command.name:find("awk")) ~= nil
end

---@param command shell.Command
---@return string[]
local function families_of(command)
  if not command.name or command.recursive then return { "code" } end
  local names = {}
  local program = " " .. command.name:match("^%a*") .. " " -- python3.12, mkfs.ext4, redis-cli
  for _, row in ipairs(FAMILIES) do
    if row:find(program, 1, true) and program ~= "  " then
      local name, programs, words = row:match("^(%l+):([^:]*):?(.*)")
      local wanted = programs:find(program, 1, true) and (words == "" or mentions(command, words))
      names[#names + 1] = wanted and name or nil
    end
  end
  for _, redirect in ipairs(names[1] ~= "files" and command.redirects or {}) do
    local file = redirect.writes and redirect.file.text
    if file and file ~= "/dev/null" and (file:find("^[/.]") or not command.cwd or command.cwd ~= os.getenv("CLAUDE_PROJECT_DIR")) then
      names[#names + 1] = "files"
      break
    end
  end
  return names
end

on({ "PreToolUse", "PreSkillShellCommand" }, function()
  local commands, _, message = tool.commands()
  local judge ---@type guard.Judge?
  local function begin()
    judge = judge or require("guard-shell.judge").new(settings, families_of)
    return judge
  end

  if event.tool_name == "PowerShell" then begin():unreadable("code.powershell") end
  if message then begin():unreadable("code.unparsed", message) end
  for _, command in ipairs(commands) do
    if settings or families_of(command)[1] then begin():consider(command) end
  end
  if judge then judge:pronounce() end
end)
