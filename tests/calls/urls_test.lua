local t = require("testing")

local WORLD = {
  env = { HOME = "/home/dev", CLAUDE_PROJECT_DIR = "/p" },
  files = {
    [".git/HEAD"] = "ref: refs/heads/main\n",
    [".git/config"] = '[remote "origin"]\n\turl = https://me:word@a.test/r.git\n\z
      [remote "fork"]\n\turl = git@b.test:r.git\n',
  },
}
local hook = t.hook(
  "-e",
  [[
  local urls, complete, unclear = require("tool").urls()
  local shown = {}
  for i, url in ipairs(urls) do
    shown[i] = ("%s %s %s %s"):format(url.scheme, url.host, url.port, url.path):gsub("\0", "_")
  end
  print(table.concat(shown, ", ") .. (unclear[1] and "!" or complete and "" or "?"))
]]
)

local function expect(event, urls)
  local result = hook(event, WORLD)
  t.equal(result.failure or result.stderr, urls .. "\n", event.tool_input.command)
end

t.case("the parts of a URL", function()
  for url, parts in pairs({
    ["https://A.Test./x/y?q=1#f"] = "https a.test 443 /x/y",
    ["http://a.test:8080"] = "http a.test 8080 /",
    ["http://[::1]:3000/"] = "http ::1 3000 /",
    ["https://good.test@a.test/"] = "https a.test 443 /",
    ["https://a.test#@good.test"] = "https a.test 443 /",
    ["https://a.test?@good.test"] = "https a.test 443 /",
    ["https://a.test\\@good.test/"] = "!",
    ["https://a%2etest/"] = "!",
    ["https:a.test"] = "!",
    ["https:///a.test"] = "!",
    ["https://a@b@c.test"] = "!",
  }) do
    expect(t.tool("WebFetch", { url = url }), parts)
  end
end)

t.case("the URLs of a command", function()
  for command, urls in pairs({
    ["curl -sSL -H 'Referer: https://no.test' -o out https://a.test/x b.test"] = "https a.test 443 /x, http b.test 80 /",
    ["curl --url https://a.test -x proxy.test:3128"] = "https a.test 443 /, http proxy.test 3128 /",
    ['U=https://a.test; sudo wget -qO- "$U/$page" | cat'] = "https a.test 443 /_",
    ['curl "https://me:$word@a.test/"'] = "https a.test 443 /",
    ['curl "$url"'] = "!",
    ['curl "https://a.test$rest"'] = "!",
    ['curl "https://$user@a.test"'] = "!",
    ["curl 'https://{a,b}.test/'"] = "!",
    ["https_proxy=b.test:1 curl https://a.test"] = "https a.test 443 /, http b.test 1 /",
    ["ssh -o HostName=b.test a.test"] = "ssh a.test 22 /!",
    ["nc a.test smtp"] = "tcp a.test nil /",
    ["curl -K list"] = "!",
    ["cat list | xargs curl"] = "!",
    ["curl --connect-to ::b.test: https://a.test"] = "https a.test 443 /!",
    ["curl file:///etc/hosts; curl --version"] = "",
    ["http POST :3000/a x=1"] = "http localhost 3000 /a",
    ["git clone git@a.test:me/r.git"] = "ssh a.test 22 /me/r.git",
    ["git push origin main; git fetch fork"] = "https a.test 443 /r.git, ssh b.test 22 /r.git",
    ["ssh -p 2222 me@a.test ls"] = "ssh a.test 2222 /",
    ["scp f a.test:/srv; rsync -a d/ e/"] = "ssh a.test 22 /srv",
    ["nc -w 3 a.test 25; echo > /dev/tcp/b.test/80"] = "tcp a.test 25 /, tcp b.test 80 /",
    ["pip install git+https://a.test/r"] = "https a.test 443 /r?",
    ["python3 -c \"urlopen('https://a.test/x')\""] = "https a.test 443 /x?",
    ["python3 -c \"print('https://a.test/x')\""] = "?",
    ["echo https://a.test; grep https://a.test f; git status"] = "",
    ["git commit -m https://a.test"] = "?",
    ["make"] = "?",
    ["curl 'a.test"] = "!",
    ['"$fetch" https://a.test'] = "https a.test 443 /?",
  }) do
    expect(t.bash(command), urls)
  end
end)

t.case("the URLs of the other tools", function()
  local several = { url = "http://a.test", urls = { "http://a.test", "http://b.test" } }
  expect(t.tool("WebFetch", several), "http a.test 80 /, http b.test 80 /")
  expect(t.tool("Monitor", { ws = { url = "wss://a.test/s" } }), "wss a.test 443 /s")
  expect(t.tool("mcp__browser__open", { url = "https://a.test" }), "https a.test 443 /?")
  expect(t.write("a", "https://a.test"), "")
  t.fails(hook(t.tool("WebFetch", { url = 1 }), WORLD), "url must be a string")
end)
