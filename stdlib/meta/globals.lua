---@meta
-- The globals of a luahook script.

---The fields that every event has.
---@class luahook.Common
---@field hook_event_name luahook.EventName
---@field session_id string
---@field transcript_path string
---@field cwd string follows the agent's `cd`
---@field permission_mode string?
---@field agent_id string? in a subagent
---@field agent_type string?
---@field prompt_id string?
---@field scratchpad_dir string?
---@field model string?
---@field effort { level: string }?
---@field context_window table?

---Each tool has its own fields. These are the most common.
---@class luahook.ToolInput
---@field command string Bash; the patch of apply_patch
---@field file_path string Read, Write and Edit; absolute
---@field content string Write
---@field old_string string Edit
---@field new_string string Edit
---@field pattern string Grep and Glob
---@field url string WebFetch
---@field [string] any

---This script's own copy of the event.
---@type luahook.Event
event = nil

---Calls `handler` immediately if the event is one of `events` and the matcher matches.
---@param events luahook.EventName|luahook.EventName[]
---@param matcher string exact names joined by `|`, or a regex
---@param handler fun(event: luahook.Event)
---@overload fun(events: luahook.EventName|luahook.EventName[], handler: fun(event: luahook.Event))
function on(events, matcher, handler) end

---Runs a ready-made script, or your own by a path relative to this one. It receives `options` as
---`...`.
---@param name luahook.ReadyMade|string
---@param options table?
function use(name, options) end

---Refuses the action, and does not return. On Stop it keeps the agent working. After a tool has run
---it is feedback, and ends only this script.
---@param reason string
function deny(reason) end

---Asks the user to approve the action.
---@param reason string
function ask(reason) end

---Skips the permission prompt, unless a script decides otherwise or fails.
---@param reason string?
function allow(reason) end

---Defers the call to the program that runs `claude -p`.
function defer() end

---Stops the agent, and denies the action if the event allows that. Does not return.
---@param reason string
function halt(reason) end

---Sets fields of `tool_input`, or replaces it with the result of a function that receives a copy.
---@param changes table|fun(copy: table): table
function rewrite_input(changes) end

---Like `rewrite_input`, but for `tool_response`, which must keep its structure.
---@param changes table|string|fun(copy: any): any
function rewrite_output(changes) end

---Adds text to what the model sees.
---@param text string
function add_context(text) end

---Shows the user a message.
---@param text string
function tell_user(text) end

---@class luahook.Notification
---@field title string?
---@field body string?
---@field bell boolean?
---@field window_title string?
---@field progress number|"done"|"error"|"busy"|"paused"|nil
---@field protocol "osc9"|"osc99"|"osc777"|"bell"|nil default: chosen for the terminal
---@field sequence string? a raw escape sequence; it is an error if the agent would not accept all of it

---Sends a notification through the user's terminal.
---@param what string|luahook.Notification
function terminal_notify(what) end

---Sets the event's less common output fields, such as `watchPaths`.
---@param fields table<string, any>
function respond(fields) end

---Sets a variable for the agent's later Bash commands. Needs `--allow-export`.
---@param name string
---@param value string|number|nil nil unsets
function export_env(name, value) end

---Sets what happens on a failure, until this script returns.
---@param mode "halt"|"deny"|"ask"|"warn"
function on_failure(mode) end
