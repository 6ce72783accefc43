-- The commands here are strings for the parser. None is ever run.

local shell = require("shell")
local t = require("testing")

local function commands(text) return assert(shell.commands(text, { cwd = "/p" })) end

local function last(text) return table.remove(commands(text)) end

---The uses of all of a text's commands, as "ACTION PATH", with ? for what is unknown.
local function uses(text)
  local list = {}
  for _, command in ipairs(commands(text)) do
    for _, use in ipairs((shell.files(command))) do
      local marks = (use.tree and " tree" or "") .. (use.remote and " remote" or "")
      local names = use.selects and " {" .. table.concat(use.selects, " ") .. "}" or ""
      list[#list + 1] = use.action
        .. " "
        .. use.path:gsub("^/p/", ""):gsub("^.*/%.ssh", "~/.ssh"):gsub("\0", "?")
        .. marks
        .. names
    end
  end
  return table.concat(list, ", ")
end

t.case("a program has one name", function()
  for name, program in pairs({
    ["python3.12"] = "python",
    ["/usr/bin/python3"] = "python",
    ["lua5.4"] = "lua",
    grm = "rm",
    RM = "rm",
    ["git.exe"] = "git",
    mawk = "awk",
    sqlite3 = "sqlite",
    ["partclone.ext4"] = "partclone",
    ["python-config"] = "python-config",
    Rscript = "Rscript",
    gimp = "gimp",
  }) do
    t.equal({ last(name).program, last(name).name }, { program, name:match("[^/]*$") })
  end
  t.equal(last("$x").program, nil)
end)

t.case("arguments are read as the program reads them", function()
  local push = shell.arguments(last("git -C x --namespace n -C y push -f origin main"))
  t.equal(
    { push.subcommand, push.operands, push.place },
    { { "push" }, { "origin", "main" }, "/p/x/y" }
  )
  t.equal({ push.flags["--force"], push.flags["--namespace"] }, { true, "n" })
  t.equal(shell.arguments(last("git -C x switch main")).flags["-C"], nil)

  for text, subcommand in pairs({
    ["aws --profile p ec2 --region r terminate-instances"] = "ec2 terminate-instances",
    ["docker --context c compose -f a.yml down"] = "compose down",
    ["git stash drop 1"] = "stash drop",
    ["git stash -m drop"] = "stash",
    ["helm del app"] = "uninstall",
    ["kubectl --new-option value delete ns x"] = "delete",
    ["ls push"] = "",
  }) do
    t.equal(table.concat(shell.arguments(commands(text)[1]).subcommand, " "), subcommand, text)
  end
end)

t.case("only a program that takes abbreviations has them", function()
  t.equal(shell.arguments(last("git reset --h")).flags["--hard"], true)
  t.equal(shell.arguments(last("rm --rec x")).flags["-r"], true)
  t.equal(last("docker exec --detach db ls").argv, { "ls" })
  t.equal(shell.arguments(last("rsync --del-x a b")).flags["--delete"], nil)
  t.equal(shell.arguments(last("terraform apply --destroy")).flags["-destroy"], true)
end)

t.case("a runner's command is listed", function()
  for _, runner in ipairs({
    "rtk",
    "rtk proxy",
    "pnpm",
    "pnpm --filter api",
    "yarn run",
    "yarn workspace api",
    "bun",
    "bunx --bun",
    "npm -w api exec --",
    "node node_modules/.bin/",
    "doppler run -p app --",
    "infisical run --env dev --",
    "op run --",
    "dotenv -e .env.test --",
    "dotenv run",
    "railway run -s api",
    "uv run --cache-dir .c --frozen",
    "uv run --new-option value",
    "uv tool run",
    "nix develop .#ci -c",
    "docker container exec -it db",
    "kubectl --as admin exec db -c main --",
    "kubectl exec db",
  }) do
    local argv = last(runner:gsub("[^/]$", "%0 ") .. "prisma migrate reset").argv
    t.equal({ argv[1]:match("[^/]*$"), argv[2], argv[3] }, { "prisma", "migrate", "reset" }, runner)
  end
  t.equal(last("python3 -m alembic downgrade base").program, "alembic")
  t.equal(last("git -c alias.x='!rm -r' x a").argv, { "rm", "-r", "a" })
  for _, own in ipairs({ "pnpm rm -r x", "yarn build", "pnpm run rimraf", "python3 rm.py" }) do
    t.equal(#commands(own), 1, own)
  end
end)

t.case("what a command does to files", function()
  for text, expected in pairs({
    ["fold -s a"] = "read a",
    ["sed -r s/a/b/"] = "",
    ["sed -i .bak s/a/b/ a"] = "edit a",
    ["grep -q x a; wc -l b; . c"] = "test a, test b, load c",
    ["grep -rl --include=*.pem x"] = "test /p {*.pem}, test /p tree",
    ["jq --arg a .env --slurpfile b c .x d"] = "read c, read d",
    ["yq e .env a.yaml; yq b.yaml"] = "read a.yaml, read b.yaml",
    ["cp -t d a; install a /x/b -m 755"] = "copy a, create d/a, copy a, create /x/b",
    ["scp a h:/etc/"] = "copy a, create /etc/a remote",
    ["rsync --delete a/ b"] = "copy a, create b, remove b tree",
    ["rsync -n --delete a/ b"] = "",
    ["zip -r x.zip a -x b c"] = "append x.zip, copy a",
    ["tar czf x.tgz -C a b"] = "write x.tgz, copy a/b",
    ["gzip -dc a.gz >> b"] = "append b, read a.gz",
    ["dd if=a of=b bs=1M"] = "read a, write b",
    ["chmod -R -x a; chown me b"] = "mode a tree, mode b",
    ["git -C a --namespace n show HEAD:b"] = "read a/b",
    ["git diff --stat -- a ':!b'"] = "test a",
    ["find a -exec echo -delete ';'"] = "",
    ["find a -name .git -prune -o -name '*.o' -delete"] = "remove a tree {*.o}",
    ["find . ! '(' -name a -o -name b ')' | xargs cat"] = "read /p {}",
    ["cat $(find a -name .env | head -1)"] = "read a {.env}",
    ["fd -e key . a -x cat"] = "read a {*.key}",
  }) do
    t.equal(uses(text), expected, text)
  end
end)

t.case("the files that code in another language names", function()
  for text, expected in pairs({
    ["python3 - <<'E'\np = '.env'\nprint(open(p).read())\nE"] = "read .env",
    [ [[python3 -c "Path('a').write_text('x'); open('b', mode='a')"]] ] = "write a, append b",
    [ [[python3 -c "d = Path('a') / 'b'; shutil.rmtree(d / name)"]] ] = "remove a/b/? tree",
    [ [[python3 -c "open(os.path.join('a', f'{x}.key'))"]] ] = "read a/?.key",
    [ [[python3 -c "print('open(\".env\")') # open('b')"]] ] = "",
    [ [[node -e "const f = 'a'; require('fs').writeFileSync(f + '.json', '')"]] ] = "write a.json",
    [ [[python3 -c "(Path.home() / '.ssh' / 'id').read_text(); open(file=base + '/.env')"]] ] = "read ~/.ssh/id, read ?/.env",
    [ [[node -e "fs.readFileSync(path.join(__dirname, 'a')); page.open('http://a/b.key')"]] ] = "read a",
    [ [[awk '{ getline l < "a"; if ($1 > "m") print l > "b" }']] ] = "read a, write b",
    [ [[ruby -e 'puts File.read("a")']] ] = "read a",
    [ [[perl -e 'open(my $f, ">", "a"); open F, "<b"']] ] = "write a, read b",
    [ [[php -r 'echo file_get_contents("a");']] ] = "read a",
  }) do
    t.equal(uses(text), expected, text)
  end
end)

t.case("the commands that it runs", function()
  for _, text in ipairs({
    [[python3 -c 'import os; os.system("""git reset --hard""")']],
    'python3 -c \'import subprocess; subprocess.run(\n["git", "reset", "--hard"])\'',
    [[python3 -c 'c = "git reset " + "--hard"; os.system(c)']],
    [[node -e 'require("child_process").spawn("git", ["reset", "--hard"])']],
    [[python3 -c 'import subprocess; c = ["git", "reset", "--hard"]; subprocess.run(args=c)']],
    [[python3 -c 'import subprocess; subprocess.run("git reset --hard".split())']],
    [[perl -e 'print qx(git reset --hard)']],
    [[ruby -e 'x = `git reset --hard`']],
    [[mawk 'BEGIN { "git reset --hard" | getline }']],
    [[lua5.4 -e 'os.execute("git reset --hard")']],
  }) do
    t.equal(last(text).argv, { "git", "reset", "--hard" }, text)
  end
  t.equal(#commands([[python3 -c 'db.execute("select count(*) from t"); run("it is")']]), 1)
  t.equal(last([[python3 -c 'os.system("rm -r (")']]).name, nil)
  t.equal(last([[git -c alias.x='!rm "' x]]).name, nil)
end)
