const event = JSON.parse(require("fs").readFileSync(0, "utf8"));
if ((event.tool_input.command ?? "").includes("reset --hard")) {
  console.error("No hard resets.");
  process.exit(2);
}
