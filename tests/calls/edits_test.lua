local json = require("json")
local t = require("testing")

local NOTEBOOK = json.encode({ cells = { { id = "one", source = { "a\n", "b" } } } })
local WORLD = {
  env = { HOME = "/home/dev", CLAUDE_PROJECT_DIR = "/p" },
  files = { a = "1\n2\n", b = "3\n", ["d/c"] = "4\n", ["n.ipynb"] = NOTEBOOK, ["/q/a"] = "5\n" },
}

---Each edit as `kind path <from +added -removed =after`, and a ? if the list is incomplete.
local SHOW = [[
  local edits, complete = require("tool").edits()
  local shown = {}
  for i, edit in ipairs(edits) do
    local after = require("path").inside(edit.path) and edit.after()
    shown[i] = ("%s %s%s +%s -%s%s"):format(edit.kind, edit.path, edit.from and " <" .. edit.from or "",
      table.concat(edit.added, ","), table.concat(edit.removed, ","), after and " =" .. after or "")
  end
  print((table.concat(shown, "; "):gsub("/p/", ""):gsub("\n", "/"):gsub("\0", "_")) .. (complete and "" or " ?"))
]]

local function expect(event, edits)
  local result = t.hook("-e", SHOW)(event, WORLD)
  t.equal(result.failure or result.stderr, edits .. "\n", json.encode(event.tool_input))
end

local function patch(body, fields)
  return t.tool(
    "apply_patch",
    { command = "*** Begin Patch\n" .. body .. "\n*** End Patch" },
    fields
  )
end

t.case("the edits of a patch", function()
  for body, edits in pairs({
    ["*** Delete File: a\n*** Add File: e\n+x"] = "delete a + -1,2; create e +x - =x/",
    ["*** Add File: a\n+1"] = "change a + -2 =1/",
    ["*** Update File: a\n*** Move to: b\n-1\n+x"] = "move b <a +x -1 =x/2/",
    ["*** Update File: a\n-1\n+x\n*** Update File: a\n-x\n+y"] = "change a +y -1 =y/2/",
    ["*** Delete File: a\n*** Add File: a\n+2"] = "change a + -1 =2/",
    ["*** Add File: e\n+x\n*** Delete File: e"] = "",
    ["*** Update File: a\n-  1 \n+x"] = "change a +x -1 =x/2/",
    ["*** Update File: a\n-9\n+x"] = "change a +x -9",
    ["*** Update File: a\nno mark"] = "change a + - =1/2/ ?",
  }) do
    expect(patch(body), edits)
  end
end)

t.case("the edits of a command", function()
  for command, edits in pairs({
    ["echo x > e; echo y >> e; : > a"] = "create e +x,y - =x/y/; change a + -1,2 =",
    ["cp a b; cp -n a d/c"] = "change b +1,2 -3 =1/2/",
    ["mv [ab] d/"] = "move d/a <a + - =1/2/; move d/b <b + - =3/",
    ["rm -rf d gone; touch a e; mkdir f; chmod +x b"] = "delete d + -; create e + - =",
    ['echo "x$y" >> b'] = "change b +x_ - ?",
    ["sed -i s/1/2/ a"] = "change a + - ?",
    ["{ echo x; echo y; } >> b"] = "change b +x,y - ?",
    ["cp /q/a b"] = "change b + - ?",
    ["cat a | sort"] = "",
    ["make"] = " ?",
  }) do
    expect(t.bash(command), edits)
  end
end)

t.case("an edit that does not apply, and a notebook, give the call's own lines", function()
  expect(t.edit("a", "9\n2", "x\n2"), "change a +x -9")
  expect(t.edit("a", "\n", "x"), "change a +x -")
  local cell = { notebook_path = "n.ipynb", cell_id = "one", new_source = "a\nc" }
  expect(t.tool("NotebookEdit", cell), "change n.ipynb +c -b")
  t.fails(t.hook("-e", SHOW)(t.tool("Write", { file_path = "a", content = 1 })), "must be a string")
end)

t.case("a file outside the grants is not read", function()
  expect(t.write("/q/a", "x\n"), "change /q/a +x -")
  local before = "print(require('tool').edits()[1].before())"
  t.fails(t.hook("-e", before)(t.write("/q/a"), WORLD), "--allow-read=/q/a")
  t.equal(t.hook("--allow-read=/q", "-e", before)(t.write("/q/a"), WORLD).stderr:sub(1, 2), "5\n")
end)

t.case("after the tool has run", function()
  local function reported(original) return { tool_response = { originalFile = original } } end
  expect(t.edit("a", "0", "1", reported("0\n2\n")), "change a +1 -0 =1/2/")
  expect(t.write("b", "3\n", reported(json.null)), "create b +3 - =3/")
  expect(patch("*** Update File: a\n-0\n+1", { tool_response = "Done" }), "change a +1 -0 =1/2/")
  expect(patch("*** Add File: b\n+3", { tool_response = "Done" }), "create b +3 - =3/")
end)
