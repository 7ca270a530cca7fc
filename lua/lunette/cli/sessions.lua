-- new, attach, detach, ls, and lunette with no command.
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

---@generic T
---@param list T[]
---@param describe fun(item: T): any
---@return any[]
local function map(list, describe)
  local described = {}
  for i, item in ipairs(list) do
    described[i] = describe(item)
  end
  return described
end

---@param pane lunette.Pane
---@return table
local function describePane(pane)
  local null = lunette.json.null
  return {
    id = pane.id,
    name = pane.name or null,
    pid = pane.pid or null,
    cols = pane.cols,
    rows = pane.rows,
    cwd = pane.cwd or null,
    exitCode = pane.exitCode or null,
    active = pane.active,
    floating = pane.floating,
    foreground = pane.foreground or null,
  }
end

---@param session lunette.Session
---@return table
local function describeSession(session)
  local windows = map(session:windows(), function(window)
    return {
      name = window.name,
      index = window.index,
      active = session.window == window,
      panes = map(window:panes(), describePane),
    }
  end)
  return { name = session.name, clients = #session:clients(), windows = windows }
end

---@param session lunette.Session
local function listSession(session)
  local lines = { session.name .. (#session:clients() > 0 and " (attached)" or "") }
  for _, window in ipairs(session:windows()) do
    lines[#lines + 1] = ("  %d:%s%s"):format(
      window.index,
      window.name,
      session.window == window and " *" or ""
    )
    for _, pane in ipairs(window:panes()) do
      local state = pane.exited and ("exited " .. (pane.exitCode or "")) or pane.foreground or "empty"
      lines[#lines + 1] = ("    %-5s %4dx%-3d %-12s %s"):format(
        pane.id,
        pane.cols,
        pane.rows,
        state,
        pane.cwd or ""
      )
    end
  end
  print(table.concat(
    map(lines, function(line)
      return lunette.text.new(line):string()
    end),
    "\n"
  ))
end

commands.ls = {
  options = function(parser)
    parser:flag("--json", "As JSON.")
  end,
  run = function(args)
    local sessions = lunette.sessions()
    if args.json then
      return print(#sessions == 0 and "[]" or lunette.json.encode(map(sessions, describeSession)))
    end
    map(sessions, listSession)
  end,
}

return commands
