-- The programs that serve a folder over HTTP, hidden files and all.

---@param options string
---@param serves shell.Server
---@return shell.Program
local function server(options, serves)
  return { packaged = true, options = options, serves = serves }
end

---@type table<string, shell.Program>
return {
  ["http.server"] = server(
    "-b|--bind= -d|--directory= -p|--protocol=",
    { folder = "-d", address = "-b" }
  ),
  simplehttpserver = server("", {}),
  ["http-server"] = server(
    "-p|--port= -a= -c= -P|--proxy= -e|--ext= -C= -K=",
    { folder = 1, address = "-a" }
  ),
  serve = server("-l|--listen= -p= -c|--config=", { folder = 1, address = "-l" }),
  darkhttpd = server("--port= --addr=", { folder = 1, address = "--addr" }),
  httpd = server("-p= -h= -c=", { with = "-p", folder = "-h", address = "-p" }), -- BusyBox's
  caddy = {
    subcommands = {
      ["file-server"] = server(
        "-r|--root= -l|--listen= -d|--domain=",
        { folder = "-r", address = "-l" }
      ),
    },
  },
}
