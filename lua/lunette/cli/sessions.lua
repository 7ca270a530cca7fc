-- new, attach, detach, and lunette with no command.
local cli = require "lunette.cli"
local core = require "lunette.core.mux"
local lunette = require "lunette"
local object = require "lunette.object"
local paths = require "lunette.paths"
local target = require "lunette.target"

---@type table<string, lunette.CliCommand|function>
local commands = {}

---The client that shows the caller's own pane, if it is in one.
---@return lunette.Client?
local function ownClient()
  local pane = lunette.pane()
  return pane and (pane.window.client or object.latest(pane.session:clients()))
end

---Fails unless `attach` could work, so that a command can check before it changes anything.
---@param caller lunette.Caller
function commands.needTerminal(caller)
  if ownClient() then return end
  if lunette.pane() then
    caller:fail(1, "this pane has no client to switch; to start a session from it, add -d")
  end
  if not caller.context.terminal then
    caller:fail(1, "cannot attach: standard input and output are not a terminal (add -d to stay detached)")
  end
end

---Attaches the caller's terminal; or, from inside a pane, switches the client that shows it.
---@param caller lunette.Caller
---@param window lunette.Window
---@param readOnly? boolean
---@return lunette.Client
function commands.attachTo(caller, window, readOnly)
  commands.needTerminal(caller)
  local client = ownClient()
  if client then
    if readOnly then caller:fail(1, "--read-only cannot be used from inside a pane") end
    client:show(window)
    return client
  end
  client = object.wrap("client", core.callerAttach(caller.id, window[1], readOnly))
  if not client then caller:fail(1, "the terminal has gone") end
  caller:finish(0)
  object.write("client", client[1], "envBlock", caller.context.envBlock)
  core.emit("client", client[1], "clientAttached")
  return client
end

commands[""] = {
  run = function(_, caller)
    if lunette.pane() then
      caller:fail(1, "this is a pane of lunette already; `lunette new` starts another session")
    end
    commands.needTerminal(caller)
    local last = object.latest(lunette.sessions())
    local client = commands.attachTo(caller, (last or lunette.newSession()).window)
    if not last and lunette.uv.fs_stat(paths.state()) then require("lunette.cli.restore").offer(client) end
  end,
}

commands.new = {
  argv = true,
  options = function(parser)
    parser:option("-s --name", "The session's name.")
    parser:flag("-d --detached", "Do not attach.")
    parser:option("-c --cwd", "The directory to start in.")
    parser:option("-x --cols", "The pane's width."):convert(cli.integer(1, 2000))
    parser:option("-y --rows", "The pane's height."):convert(cli.integer(1, 1000))
  end,
  run = function(args, caller)
    if args.detached then
      caller.context.terminal = nil
    else
      commands.needTerminal(caller)
    end
    local session = lunette.newSession {
      name = args.name,
      cwd = args.cwd,
      cols = args.cols,
      rows = args.rows,
      command = args.argv,
    }
    local config = package.loaded["lunette.config"]
    if not args.detached then return commands.attachTo(caller, session.window) end
    if config and config.problem then caller:warn("config error: " .. config.problem) end
  end,
}

commands.attach = {
  target = true,
  options = function(parser)
    parser:argument("name", "A session, or any target; by default the session used last."):args("?")
    parser:flag("-r --read-only", "Watch, without typing or running anything.")
  end,
  run = function(args, caller)
    local name, last = args.name or args.target, object.latest(lunette.sessions())
    local pane, kind = last and last.pane, "there is no session"
    if name then
      pane, kind = target.find(name)
    end
    if not pane then return caller:fail(1, "%s", kind) end
    commands.attachTo(caller, pane.window, args.read_only)
    if kind == "pane" and not args.read_only then core.paneFocus(pane[1]) end
  end,
}

commands.detach = {
  target = true,
  run = function(args, caller)
    local session = cli.target(args, caller).session
    local clients = args.target and session:clients() or { ownClient() }
    if #clients == 0 then caller:fail(1, "no client is attached to %s", session) end
    for _, client in ipairs(clients) do
      client:detach()
    end
  end,
}

return commands
