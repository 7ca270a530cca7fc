-- The public API.
local check = require "lunette.check"
local commands = require "lunette.commands"
local core = require "lunette.core.mux"
local events = require "lunette.events"
local keys = require "lunette.keys"
local object = require "lunette.object"
local paths = require "lunette.paths"
local scope = require "lunette.scope"
local session = require "lunette.session"
local target = require "lunette.target"
local task = require "lunette.task"
local uv = require "luv"
require "lunette.client"
require "lunette.pane.place"
require "lunette.pane.text"
require "lunette.pane.wait"
require "lunette.window"

---@class lunette: lunette.natives
---@field opt lunette.Options The options
---@field natives lunette.natives The primitives: shell, PTY, process trees and keys
---@field text lunette.text Styled text, patterns and fuzzy matching
---@field ui lunette.ui Pickers, prompts and floats
---@field status lunette.status The segments of the status line
---@field clipboard lunette.clipboard Paste buffers and the system's clipboard
---@field layout lunette.layout Bringing layouts up and down
---@field json lunette.json Encoding and decoding JSON
---@field uv table luv, on the server's loop. Its callbacks are tasks, and its handles end with the config that made them
local lunette = { opt = require("lunette.options").opt, text = require "lunette.text" }

---Binds a key, or a sequence of them. It replaces an earlier binding until it is cancelled.
---@param sequence string key IDs with spaces between; `prefix` stands for the option of that name
---@param fn fun(ctx: lunette.Context)
---@param options? lunette.BindOptions
---@return lunette.Handle
function lunette.bind(sequence, fn, options)
  return keys.bind(sequence, fn, options)
end

---Takes away the binding of these keys, and of every sequence that begins with them.
---@param sequence string
---@param options? { mode?: string }
---@return lunette.Handle
function lunette.unbind(sequence, options)
  return keys.unbind(sequence, options)
end

---Calls `fn`, which binds keys in `mode` and does not wait, when that mode is first entered or listed. Its bindings count
---as made now, so later ones replace them. A large mode then costs nothing at start.
---@param mode string
---@param fn function
---@return lunette.Handle
function lunette.bindLater(mode, fn)
  return keys.defer(mode, fn)
end

---The bindings in force, in the order that they were made.
---@return lunette.Binding[]
function lunette.bindings()
  return keys.list()
end

---Puts the current client in a key mode. There the mode's bindings come first, other keys reach no pane, and `escape` leaves.
---@param name? string nil is `"normal"`
function lunette.mode(name)
  local client = lunette.client()
  if not client then return check.fail("no client is attached") end
  client:setMode(name)
end

---Calls `fn`, as a task of its own, for each such event. After five failures in a row it is switched off.
---@param name lunette.EventName
---@param fn fun(event: lunette.Event)
---@return lunette.Handle
---@overload fun(name: "paneExited", fn: fun(event: lunette.ExitEvent)): lunette.Handle
---@overload fun(name: "commandStarted", fn: fun(event: lunette.CommandEvent)): lunette.Handle
---@overload fun(name: "commandFinished", fn: fun(event: lunette.CommandFinishedEvent)): lunette.Handle
---@overload fun(name: "cwdChanged", fn: fun(event: lunette.CwdEvent)): lunette.Handle
---@overload fun(name: "titleChanged", fn: fun(event: lunette.TitleEvent)): lunette.Handle
---@overload fun(name: "foregroundChanged", fn: fun(event: lunette.ForegroundEvent)): lunette.Handle
---@overload fun(name: "paneResized", fn: fun(event: lunette.SizeEvent)): lunette.Handle
---@overload fun(name: "clientResized", fn: fun(event: lunette.SizeEvent)): lunette.Handle
---@overload fun(name: "copied", fn: fun(event: lunette.TextEvent)): lunette.Handle
---@overload fun(name: "notification", fn: fun(event: lunette.NotificationEvent)): lunette.Handle
---@overload fun(name: "message", fn: fun(event: lunette.MessageEvent)): lunette.Handle
---@overload fun(name: "keysPending", fn: fun(event: lunette.KeysEvent)): lunette.Handle
---@overload fun(name: "modeChanged", fn: fun(event: lunette.ModeEvent)): lunette.Handle
---@overload fun(name: "mouse", fn: fun(event: lunette.MouseEvent)): lunette.Handle
---@overload fun(name: "optionChanged", fn: fun(event: lunette.OptionEvent)): lunette.Handle
function lunette.on(name, fn)
  return events.on(name, fn)
end

---Adds a command to the palette, and to the command line as `lunette NAME [ARG...]`, which prints what it returns.
---@param name string
---@param fn fun(ctx: lunette.Context, ...: string): any
---@param options? { desc?: string }
---@return lunette.Handle
function lunette.command(name, fn, options)
  return commands.add(name, fn, options)
end

---The commands in force, in the order that they were added.
---@return lunette.NamedCommand[]
function lunette.commands()
  return (commands.list())
end

---The open sessions, oldest first.
---@return lunette.Session[]
function lunette.sessions()
  return object.wrapAll("session")
end

---Finds a session by its exact name.
---@param name string
---@return lunette.Session?
function lunette.session(name)
  return session.find(tostring(check.value(name, "string|integer", "name")))
end

---The open panes of every session.
---@return lunette.Pane[]
function lunette.panes()
  return object.wrapAll("pane")
end

---The terminals that are attached.
---@return lunette.Client[]
function lunette.clients()
  return object.wrapAll("client")
end

---@return lunette.Pane? own the pane that a script was started from
local function callersPane()
  local env = task.context().env
  return env and env.LUNETTE_SOCKET == paths.setup.socket and target.find(env.LUNETTE_PANE or "") or nil
end

---Finds a pane by `%ID`, or the active one of `SESSION` or `SESSION:WINDOW`. With no target it is the pane that the script
---was started from, or else that of the client which the running task acts for.
---@param name? string
---@return lunette.Pane? pane
---@return string? problem
function lunette.pane(name)
  if name == nil then
    local client = task.context().client
    local pane = callersPane() or client and not client.closed and client.pane
    return pane or nil, not pane and "not started from a pane" or nil
  end
  local pane, problem = target.find(check.value(name, "string", "the target"))
  return pane, not pane and problem or nil
end

---The client that the running task acts for: the one whose key or event started it, the one that shows the script's own
---pane, or else the one used last.
---@return lunette.Client?
function lunette.client()
  local client, pane = task.context().client, callersPane()
  if client and not client.closed then return client end
  return pane and (pane.window.client or object.latest(pane.session:clients()))
    or object.latest(lunette.clients())
end

---Starts a session, from a whole layout or with one pane.
---@param layout? lunette.Layout|lunette.NewSession
---@return lunette.Session
function lunette.newSession(layout)
  if type(layout) == "table" and (rawget(layout, "windows") or rawget(layout, "panes")) then
    return lunette.layout.start(layout --[[@as lunette.Layout]])
  end
  return session.create(layout --[[@as lunette.NewSession]])
end

---Waits. With 0 it lets the server take one turn.
---@param ms number
function lunette.sleep(ms)
  task.sleep(check.value(ms, "number", "ms"))
end

---A function that runs beside the others. As a to-be-closed variable, it is cancelled at the end of its block.
---@class lunette.Spawned
---@field cancel fun(self: lunette.Spawned) Ends it at its next wait, and the command that it waits for.
---@field wait fun(self: lunette.Spawned): any Returns what it returned, or raises its error.

---@param context table
---@param fn function
---@return lunette.Spawned
local function spawn(context, fn, ...)
  check.value(fn, "function", "the task")
  local key, awaited = {}, false
  local running, results
  local function report()
    if not awaited then events.report(results[2], results[3], context) end
  end
  local function onDone(ok, ...)
    results = table.pack(ok, ...)
    if not (ok or running and running.cancelled) then task.after(0, report) end -- `wait` may be next
    events.signal(key)
  end
  running = task.start({ context = context, onDone = onDone }, fn, ...)
  local spawned = {
    cancel = function()
      task.cancel(running)
    end,
    wait = function()
      awaited = true
      if not results then events.await(key) end
      if not results[1] then error(results[2], 0) end
      return table.unpack(results, 2, results.n)
    end,
  }
  return setmetatable(spawned, { __name = "Handle", __close = spawned.cancel })
end

---Runs `fn` at once, until it first waits, and from then on beside its caller. A reload ends those that the config started
---as it loaded, and interrupting a script ends the script's.
---@param fn function
---@param ... any its arguments
---@return lunette.Spawned
function lunette.spawn(fn, ...)
  return spawn(task.context(), fn, ...)
end

---As `spawn`, but the task and all that it registers outlive reloads and the script that started it.
---@param fn function
---@param ... any its arguments
---@return lunette.Spawned
function lunette.persist(fn, ...)
  local own = task.context()
  local context = { scope = scope.permanent, client = own.client, env = own.env, envBlock = own.envBlock }
  context.cwd, context.enter = own.cwd, own.enter
  return spawn(context, fn, ...)
end

---Waits until `begin` calls the function that it is given, and returns what that was called with.
---@param begin fun(wake: fun(...)): function? may return a function to call if the task is cancelled first
---@return any ...
function lunette.await(begin)
  return task.await(check.value(begin, "function", "begin"))
end

---Calls `fn` every `ms`, counted from the end of the call before.
---@param ms number
---@param fn function
---@return lunette.Handle
function lunette.every(ms, fn)
  check.value(fn, "function", "the handler")
  if check.value(ms, "number", "ms") < 1 then check.fail("ms must be at least 1") end
  local entry = { what = "a timer" }
  local stopTimer, tick
  local function schedule()
    if entry.handle.scope.handles[entry.handle] then stopTimer = task.after(ms, tick) end
  end
  function entry.fn()
    local _ <close> = task.finally(schedule)
    fn()
  end
  function tick()
    if not scope.isActive(entry) then return schedule() end
    events.call(entry)
  end
  entry.handle = scope.register(function()
    stopTimer()
  end)
  schedule()
  return entry.handle
end

---Calls `fn` once changes to a file, or under a folder, have settled, and never while it is still running. Under a folder,
---it leaves out symlinked folders, and names that begin with a dot or end with `~`.
---@param path string
---@param fn fun(changed: string[]) gets absolute paths, sorted
---@param options? { ignore?: string } a pattern for paths from the folder down
---@return lunette.Handle
function lunette.watch(path, fn, options)
  return require("lunette.watch")(path, fn, options)
end

---Shows a message, on the client that the running task acts for or else on all. An error stays until it is dismissed.
---@param message string
---@param options? { level?: "info"|"warn"|"error", client?: lunette.Client }
function lunette.notify(message, options)
  local event = check.fields(options, { level = { "info", "warn", "error" }, client = "table" })
  event.text, event.level =
    tostring(check.value(message, "string|number", "the message")), event.level or "info"
  event.client = event.client or task.context().client
  events.emit("message", event)
end

---Reads a copy of what `set` stored.
---@param name string
---@return any
function lunette.get(name)
  return object.read("server", 0, "user " .. check.value(name, "string", "name"))
end

---Stores plain data on the server, where it survives reloads, restarts and crashes. nil removes it.
---@param name string
---@param value any
function lunette.set(name, value)
  object.write("server", 0, "user " .. check.value(name, "string", "name"), value)
end

---Writes a line to the server's log.
---@param message string
function lunette.log(message)
  require("lunette.log").write(tostring(message))
end

---Runs the config again as in a fresh start. With an error, the old one stays in force.
---@return boolean? ok
---@return string? problem
function lunette.reload()
  return require("lunette.config").reload()
end

---@class lunette.Info
---@field version string
---@field serverPid integer
---@field keeperPid integer
---@field socket string
---@field config string the path of the config file
---@field log string the path of the log
---@field binary string

---The server's version, processes and paths.
---@return lunette.Info
function lunette.info()
  local setup = paths.setup
  return {
    version = setup.version,
    serverPid = math.tointeger(uv.os_getpid()),
    keeperPid = core.keeperPid(),
    socket = setup.socket,
    config = paths.configFile(),
    log = require("lunette.log").path(),
    binary = setup.binary,
  }
end

---Ends the server, and hangs up on every pane.
function lunette.quit()
  local caller = task.context().caller
  core.quit(caller and caller.id or 0)
end

local LAZY =
  { natives = true, ui = true, status = true, clipboard = true, layout = true, json = true, uv = true }

setmetatable(lunette, {
  __index = function(_, name)
    local value = LAZY[name] and require("lunette." .. name) or require("lunette.natives")[name]
    if value == nil then
      check.unknown("field", name, check.merge(lunette, LAZY, require "lunette.natives"))
    end
    rawset(lunette, name, value)
    return value
  end,
})

---@type lunette
local sealed = setmetatable({}, {
  __index = lunette,
  __newindex = function(_, name)
    check.fail(
      "cannot assign to lunette.%s; options are set one by one, as in lunette.opt.mouse = false",
      name
    )
  end,
  __pairs = function()
    return next, check.merge(lunette)
  end,
})

return sealed
