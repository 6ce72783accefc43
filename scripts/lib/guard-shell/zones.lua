-- What kind of place a path is.

local path = require("path")
local scratch = require("scratch")

---@alias guard.Zone
---| "root"
---| "system" # a folder at the top of the system, such as /etc or /var/lib
---| "system-file" # something below one that packages own
---| "critical" # one of those without which the system does not start, or let anyone in
---| "home" # or a folder that holds it
---| "dotfile" # the user's own settings and keys
---| "project" # or a folder that holds it
---| "git" # the project's .git, or something in it
---| "nested-git" # another repository's, within the project
---| "inside" # the project
---| "temp-root" # or all of the user's caches
---| "temp" # or a cache, or a folder that the team calls disposable
---| "device"
---| "outside"

---@param names string[]
---@return table<string, true> # in lower case too, which is how a Mac compares
local function set(names)
  local members = {}
  for _, name in ipairs(names) do
    members[name], members[name:lower()] = true, true
  end
  return members
end

-- stylua: ignore start
local SYSTEM = set({
  "/bin", "/boot", "/dev", "/etc", "/home", "/lib", "/lib32", "/lib64", "/media", "/mnt", "/nix", "/opt",
  "/proc", "/root", "/run", "/sbin", "/snap", "/srv", "/sys", "/usr", "/var", "/usr/bin", "/usr/sbin",
  "/usr/lib", "/usr/lib64", "/usr/local", "/usr/share", "/var/lib", "/var/log",
  "/Applications", "/Library", "/System", "/Users", "/Volumes", "/private", "/opt/homebrew",
})
local OWNED = set({ "bin", "boot", "etc", "lib", "lib32", "lib64", "sbin", "usr", "System" })
local CRITICAL = set({
  "passwd", "shadow", "group", "gshadow", "sudoers", "sudoers.d", "fstab", "hosts", "resolv.conf", "pam.d",
  "master.passwd",
})
local DOTFILES = set({
  ".bash_history", ".zsh_history", ".bashrc", ".bash_profile", ".profile", ".zshrc", ".zprofile", ".zshenv",
  ".gitconfig", ".ssh", ".gnupg", ".aws", ".kube", "Library/Keychains",
})
local DISKS = set({
  "sd", "hd", "vd", "xvd", "nvme", "mmcblk", "disk", "rdisk", "md", "dm", "mapper", "loop", "nbd", "rbd", "mtd",
  "mtdblock", "dasd", "ada", "da", "block", "root", "mem", "kmem", "port", "zvol", "vg",
})

---Below home: the folders that hold every tool's cache, and the caches that lie elsewhere.
local CACHE_ROOTS = { ".cache", "Library/Caches" }
local CACHES = {
  ".npm/_cacache", ".npm/_npx", ".npm/_logs", ".yarn/cache", ".yarn/berry/cache", ".bun/install/cache",
  ".gradle/caches", ".cargo/registry", "go/pkg/mod", ".nuget/packages", ".composer/cache",
  "Library/Developer/Xcode/DerivedData",
}
-- stylua: ignore end

---What lies below the folder in `p`: "" for the folder itself, nil if `p` is elsewhere.
---@param p string
---@param folder string?
---@return string?
local function below(p, folder)
  if not folder or (p .. "/"):sub(1, #folder + 1) ~= folder .. "/" then return nil end
  return p:sub(#folder + 2)
end

---Whether `p` is the place, or a folder above it.
---@param p string
---@param place string?
---@param glob boolean?
---@return boolean
local function holds(p, place, glob)
  if not place then return false end
  return p == "/" or below(place, p) ~= nil or glob == true and path.matches(place, "/" .. p)
end

---@param p string
---@return boolean
local function is_device(p)
  local name = p:match("^/dev/(%l*)")
  return name ~= nil and (name == "" or DISKS[name] or DISKS[name:match("^x?[shv]d")]) == true
end

---@param rest string the way from the project's root
---@param glob boolean?
---@return guard.Zone
local function in_project(rest, glob)
  local first = rest:match("^[^/]*")
  if first == ".git" or glob and first:find("^%.") and path.matches("/.git", "//" .. first) then
    local routine = rest:find("%.lock$")
      or rest:find("^%.git/rebase%-%l+$")
      or rest:find("^%.git/hooks/[%l-]+$")
      or rest == ".git/info"
      or rest == ".git/info/exclude"
    return routine and "inside" or "git"
  end
  return rest:find("/%.git$") and "nested-git" or "inside"
end

---@param rest string the way from the home folder
---@return guard.Zone
local function in_home(rest)
  for _, root in ipairs(CACHE_ROOTS) do
    local inside = below(rest, path.fold(root))
    if inside then return inside == "" and "temp-root" or "temp" end
  end
  for _, cache in ipairs(CACHES) do
    if below(rest, path.fold(cache)) then return "temp" end
  end
  local own = DOTFILES[rest:match("^[^/]*")] or DOTFILES[rest:match("^[^/]*/[^/]*")]
  return own and rest ~= ".ssh/known_hosts" and "dotfile" or "outside"
end

---@param p string
---@return guard.Zone
local function in_system(p)
  local owned = OWNED[p:match("^/([^/]*)")] and not p:find("^/usr/local/")
  if p == "/proc/sysrq-trigger" or CRITICAL[p:match("^/etc/([^/]*)")] then return "critical" end
  if owned and (p:find("^/boot/") or p:find("/s?bin/")) then return "critical" end
  return owned and "system-file" or "outside"
end

---@return string?
local function home_folder()
  local value = os.getenv("HOME")
  local folder = value and value:find("^/.") and path.resolve(value)
  return folder and path.fold(folder) or nil
end

local home ---@type string? # resolved at the first path

---The most specific of the project, home, the temp folders and the disposable ones decides,
---since each may lie within another.
---@param p string absolute, with symlinks resolved
---@param glob boolean?
---@param remote boolean? on another machine, where the project and temp folders are unknown
---@param disposable string[] resolved
---@return guard.Zone
return function(p, glob, remote, disposable)
  home = home or home_folder()
  p = path.fold(p)
  if p == "/" then return "root" end
  if is_device(p) and p ~= "/dev" then return "device" end
  if SYSTEM[p] then return "system" end
  if holds(p, home, glob) then return "home" end
  if remote then return "temp" end

  local zone, depth = nil, 0 ---@type guard.Zone?, integer
  local function claim(folder, kind)
    if #folder > depth then
      zone, depth = kind, #folder
    end
  end
  local roots = path.roots()
  for _, root in ipairs(event.workspace_roots or {}) do -- Cursor's window may have several
    roots[#roots + 1] = path.resolve(root)
  end
  for _, root in ipairs(roots) do
    root = path.fold(root)
    if holds(p, root, glob) then return "project" end
    -- A project that holds the home folder is no place where deleting is routine.
    local rest = not holds(root, home) and not SYSTEM[root] and below(p, root)
    if rest then claim(root, in_project(rest, glob)) end
  end
  local rest = below(p, home)
  if rest then claim(home, in_home(rest)) end
  for _, temp in ipairs(scratch.folders()) do
    rest = not SYSTEM[temp] and below(p, temp) or nil
    if rest then claim(temp, rest == "" and "temp-root" or "temp") end
  end
  for _, folder in ipairs(disposable) do
    if below(p, path.fold(folder)) and zone ~= "git" then claim(folder, "temp") end
  end
  return zone or in_system(p)
end
