local t = require("testing")

local HASH = ("a"):rep(40) .. "\n"

---The project, on a branch; lib/ is another repository, on main, and ../tree a worktree on topic.
local function world(branch, config)
  return {
    env = { HOME = "/home/dev", CLAUDE_PROJECT_DIR = "/p" },
    files = {
      [".git/HEAD"] = branch and "ref: refs/heads/" .. branch .. "\n" or HASH,
      [".git/config"] = config or "",
      [".git/refs/heads/main"] = HASH,
      [".git/refs/heads/old/idea"] = HASH,
      [".git/packed-refs"] = HASH:sub(1, -2) .. " refs/heads/topic\n",
      [".git/worktrees/tree/HEAD"] = "ref: refs/heads/topic\n",
      [".git/worktrees/tree/commondir"] = "../..\n",
      ["/tree/.git"] = "gitdir: /p/.git/worktrees/tree\n",
      ["lib/.git/HEAD"] = "ref: refs/heads/main\n",
      ["/tmp/fixture/.git/HEAD"] = "ref: refs/heads/main\n",
      ["README.md"] = "",
      ["good.txt"] = "\u{FEFF}fix: a\r\n",
      ["bad.txt"] = "stuff\n",
    },
  }
end

local function guard(options)
  return t.hook("-e", ("use('guard-git', { %s })"):format(options or ""))
end

local function expect(verdict, hook, within, commands, reason)
  for _, command in ipairs(commands) do
    t[verdict](hook(t.bash(command), within), reason)
  end
end

t.case("guard-git: a program that is unknown", function()
  expect("asks", guard(), world("main"), { "$GIT commit -m x", '"$(pick)" push' }, "is Git")
  expect("silent", guard(), world("main"), { "$GIT status", "$PYTHON -m pytest" })
end)

t.case("guard-git: on a protected branch", function()
  expect("denies", guard(), world("main"), {
    "git commit -m x",
    "git add . && git -c user.name=x commit --amend --no-edit",
    "cd src && env A=1 /usr/bin/git commit",
    "bash -c 'git commit -m x'",
    "git push",
    "git push -u origin",
    "git push origin HEAD",
    "git push origin $(git branch --show-current)",
    "git merge topic",
    "git pull origin topic",
    "git cherry-pick abc",
    "git revert HEAD",
    "git commit -m x && git switch -c y",
    "git switch -c topic; git commit -m x",
    "git switch nonesuch; git commit -m x",
    "git branch y && git commit -m x",
    "git checkout README.md && git commit -m x",
    "git checkout topic -- a && git commit -m x",
    "git switch -c y && git switch - && git commit -m x",
    "git -C /tree switch -c y && git commit -m x",
    "git init && git commit -m x",
  }, "main: that branch is protected")
  expect("silent", guard(), world("main"), {
    "git status && git log -1 && git pull && git pull origin main",
    "gh pr checkout 12 && git commit -m x && git push",
    "git switch -c x && git commit -m x && git push -u origin HEAD",
    "git checkout -b x origin/main; git commit -m x; git push",
    "git checkout -b topic || git checkout topic; git commit -m x",
    "git fetch && git switch theirs && git commit -m x",
    "git checkout old/idea\ngit commit -m x",
    'git switch -c "fix/$id" && git commit -m x',
    "git switch --detach && git commit -m x",
    "git branch -m y && git commit -m x",
    "git worktree add -b x ../w && cd ../w && git commit -m x",
    "git -C /tree commit -m x; cd /tree && git push",
    "git push origin topic; git push origin main:topic; git push --tags; git push origin tag main",
    "git push -n; git commit --dry-run; git commit --help",
    "git merge --ff-only origin/main; git merge --abort; git cherry-pick -n abc",
    "echo git commit; git log --grep commit",
    "cd /tmp/fixture && git commit -m x && git push origin main",
    "cd $(mktemp -d) && git init -b main && git commit -m x",
    "mkdir new && cd new && git init && git commit -m x",
    "ssh host git commit -m x",
  })
end)

t.case("guard-git: on another branch", function()
  expect("denies", guard(), world("topic"), {
    "git push origin main",
    "git push origin +HEAD:refs/heads/main",
    "git push origin topic main",
    "git push -o ci.skip origin :main",
    "git push --delete origin main",
    "git push --all",
    "git push origin 'refs/heads/*:refs/heads/*'",
    "git checkout main && git merge topic",
    "git -C lib commit -m x",
    "git --git-dir=lib/.git commit -m x",
    "GIT_DIR=/p/lib/.git git commit -m x",
    "git worktree add ../w main && git -C ../w commit -m x",
    "git -c push.default=matching push",
    "for b in topic main; do git push origin $b; done",
  }, "main")
  expect("silent", guard(), world("topic"), {
    "git commit -m 'git push origin main' && git push",
    "git push origin domain main-2 feature/main",
    "git merge main; git rebase main",
    'git push -u origin "$(git rev-parse --abbrev-ref HEAD)"',
  })
  expect("asks", guard(), world("topic"), {
    'git push origin "$branch"',
    'cd "$dir" && git commit -m x',
    "git switch - && git commit -m x",
    "git commit -m 'x",
  }, "guard-git cannot")
  t.silent(guard()(t.bash("git commit -m x"), world(nil)))
  t.asks(guard()(t.bash("git commit -m x"), world(".invalid")), "cannot tell")
end)

t.case("guard-git: Git's settings", function()
  local config =
    '[alias]\n\tup = "push origin" # short\n\tsave = !git add -A && git commit\n\tloop = loop\n\z
    [push]\r\n\tdefault = upstream\r\n[branch "topic"]\n\tmerge = refs/heads/main\n'
  expect(
    "denies",
    guard(),
    world("topic", config),
    { "git up main", "git up topic", "git push" },
    "push to main"
  )
  t.denies(guard()(t.bash("git save -m x"), world("main", config)), "commit on main")
  expect("silent", guard(), world("topic", config), { "git up topic:topic", "git loop" })
  t.asks(guard()(t.bash('git up "$b"'), world("topic", config)), "cannot tell")
  t.fails(
    t.hook("-e", "require('git').config('http.extraheader')")(t.bash("ls")),
    "may contain a credential"
  )
end)

t.case("guard-git: the team's branches", function()
  local hook = guard("protected = { 'release/*' }, branches = '^(feat|fix)/'")
  local result = hook(t.bash("git push origin release/1.2"), world("main"))
  t.denies(result, "release/1.2")
  t.contains(result.message, "`protected` option")
  expect("denies", hook, world("main"), {
    "git switch -c stuff",
    "git -C . checkout -B stuff",
    "git branch stuff main",
    "git branch -m stuff",
    "git worktree add ../stuff",
  }, "branch name 'stuff'")
  expect("silent", hook, world("main"), {
    "git commit -m x",
    "git switch -c feat/a; git switch -c release/2",
    'git switch -c "fix/$id"',
    "git switch topic; git branch -f topic; git branch -d stuff; git branch --contains abc",
  })
  t.asks(hook(t.bash('git switch -c "$name"'), world("main")), "branch name")
  t.fails(guard("branches = '('")(t.bash("ls")), "the option branches")
end)

t.case("guard-git: messages", function()
  local hook = guard("messages = [[^(feat|fix): .]]")
  expect("silent", hook, world("topic"), {
    "git commit -am 'fix: a' -m body",
    "git commit --message='feat: a'",
    "git commit -m \"$(cat <<'EOF'\nfix: it's (a)\n\nBody\nEOF\n)\"",
    "git commit -F - <<E\nfix: a\nE",
    "git commit -F good.txt",
    "echo 'fix: a' > /tmp/m && git commit -F /tmp/m",
    'git commit -m "fix: $what"',
    "git commit --amend --no-edit; git commit --fixup HEAD",
  })
  expect("denies", hook, world("topic"), {
    "git commit -mstuff",
    "git commit -m stuff -m 'fix: a'",
    "git commit -m \"$(cat <<'EOF'\nstuff\n\nfix: a\nEOF\n)\"",
    "git commit -F bad.txt",
    "echo stuff > good.txt; git commit -F good.txt",
  }, "commit message 'stuff'")
  expect(
    "asks",
    hook,
    world("topic"),
    { 'git commit -m "$m"', "git commit -F /var/m" },
    "cannot tell"
  )
end)
