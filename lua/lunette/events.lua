-- Handlers of events, and the running of any user's function so that its failure harms nothing else.
local check = require "lunette.check"
local core = require "lunette.core.mux"
local scope = require "lunette.scope"
local task = require "lunette.task"

local FAILURES_MAX = 5

---What a handler gets. It has the objects that the event is about and those that hold them; the others are nil.
---@class lunette.Event
---@field event lunette.EventName its name
---@field pane lunette.Pane
---@field window lunette.Window
---@field session lunette.Session
---@field client lunette.Client

---@class lunette.ExitEvent: lunette.Event
---@field exitCode? integer if it is known

---@class lunette.CommandEvent: lunette.Event
---@field command string

---@class lunette.CommandFinishedEvent: lunette.CommandEvent, lunette.ExitEvent
---@field durationMs integer

---@class lunette.CwdEvent: lunette.Event
---@field cwd string

---@class lunette.TitleEvent: lunette.Event
---@field title string

---@class lunette.ForegroundEvent: lunette.Event
---@field foreground string

---@class lunette.SizeEvent: lunette.Event
---@field cols integer
---@field rows integer

---@class lunette.TextEvent: lunette.Event
---@field text string

---@class lunette.NotificationEvent: lunette.TitleEvent, lunette.TextEvent

---@class lunette.MessageEvent: lunette.TextEvent
---@field level "info"|"warn"|"error"
---@field traceback? string of an error

---@class lunette.KeysEvent: lunette.Event
---@field keys? string the sequence so far; nil once it has ended

---@class lunette.ModeEvent: lunette.Event
---@field mode string

---@class lunette.MouseEvent: lunette.Event
---@field mouse lunette.Mouse

---@class lunette.OptionEvent: lunette.Event
---@field option string

---@alias lunette.EventName
---| "serverStarted" # once, and not again after a reload, restart or crash: start things here
---| "serverRestored" # this server has taken over after a restart or a crash
---| "configReloaded" # a new config is in force
---| "optionChanged" # an option was set outside a config
---| "sessionCreated" # a session and its first pane exist
---| "sessionClosed" # its last window has gone
---| "windowCreated" # a window and its first pane exist
---| "windowClosed" # its last pane has gone
---| "windowFocused" # a client shows another window
---| "windowsChanged" # a session's windows were added to, removed or reordered
---| "layoutChanged" # a window's panes were added to, removed, moved, resized or zoomed
---| "renamed" # a session, window or pane has a new name
---| "activity" # there is output in a window that no client shows
---| "paneCreated" # a pane has its place
---| "paneStarted" # a program was started in a pane, by `respawn` too
---| "paneExited" # its program has ended and all its output is in
---| "paneClosed" # a pane has left its window for good
---| "paneFocused" # a pane has become the one that is typed into
---| "paneResized" # a pane has a new size
---| "foregroundChanged" # another program is in a pane's foreground
---| "promptShown" # a shell with our integration waits for a command
---| "commandStarted" # that shell runs a command
---| "commandFinished" # and it has ended
---| "cwdChanged" # a pane is in another directory
---| "titleChanged" # a program has set its title
---| "bell" # a program rang the bell
---| "notification" # a program asked for a desktop notification
---| "copied" # the program in a focused pane set the clipboard
---| "clientAttached" # a terminal has attached
---| "clientResumed" # a terminal has found this server after a restart or a crash
---| "clientDetached" # a terminal has left
---| "clientResized" # a terminal has a new size
---| "themeChanged" # a terminal has reported a new background colour
---| "modeChanged" # a client is in another key mode
---| "keysPending" # a client has begun, continued or ended a key sequence
---| "mouse" # a client's mouse did something that no grab took
---| "message" # `notify` was called, or an error is to be shown
---| "*" # every event

local events = {}

---@type table<string, table[]>
local handlers = {}
for name in
  ([[serverStarted serverRestored configReloaded optionChanged sessionCreated sessionClosed windowCreated
  windowClosed windowFocused windowsChanged layoutChanged renamed activity paneCreated paneStarted paneExited paneClosed
  paneFocused paneResized foregroundChanged promptShown commandStarted commandFinished cwdChanged titleChanged bell
  notification copied clientAttached clientResumed clientDetached clientResized themeChanged modeChanged keysPending mouse
  message *]]):gmatch("%S+")
do
  handlers[name] = {}
end

---While set, no handler runs: a config is only being checked.
events.silent = false

local reporting = false

---@param problem any what was raised
---@return string
function events.describe(problem)
  local ok, text = pcall(tostring, problem)
  return ok and text or "an error that cannot be shown"
end

---Logs an error and has it shown: to the caller of the script that it arose in, or else on screen.
---@param message any
---@param traceback? string
---@param context? table of the task that failed
function events.report(message, traceback, context)
  local text = events.describe(message)
  local whole = text .. ((traceback or "") ~= "" and "\n" .. traceback or "")
  require("lunette.log").write(whole)
  if context and context.caller and not context.caller.finished then return context.caller:warn(whole) end
  if reporting then return end -- a handler of messages has itself failed
  reporting = true
  local _ <close> = task.finally(function()
    reporting = false
  end)
  local client = (context or task.context()).client
  events.emit("message", { text = text, level = "error", traceback = traceback, client = client })
end

---Runs `entry.fn` as a task of its own. One that fails several times in a row is switched off.
---@param entry { fn: function, handle: lunette.Handle, what: string, failures?: integer }
---@param client? lunette.Client on whose behalf
---@return any result if it returned without waiting
function events.call(entry, client, ...)
  local context = scope.contextOf(entry.handle, client)
  local result, running
  running = task.start({
    context = context,
    onDone = function(ok, value, traceback)
      if running and running.cancelled then return end
      entry.failures = ok and 0 or (entry.failures or 0) + 1
      if ok then
        result = value
      elseif entry.failures == 1 then
        events.report(value, traceback, context)
      elseif entry.failures == FAILURES_MAX then
        entry.handle:cancel()
        local text = ("%s keeps failing and is switched off: %s"):format(entry.what, events.describe(value))
        events.report(text, traceback, context)
      end
    end,
  }, entry.fn, ...)
  return result
end

---@type table<function, table>
local callbacks = setmetatable({}, { __mode = "k" })

---Runs a user's function that luv or the collector calls.
---@param fn function
function events.callback(fn, ...)
  local entry = callbacks[fn]
  if not entry then
    entry = { fn = fn, what = "a callback", handle = {} }
    function entry.handle.cancel()
      entry.off = true
    end
    callbacks[fn] = entry
  end
  if not entry.off then events.call(entry, nil, ...) end
end

---Calls each active entry of `list`, which the calls may change.
---@param list table[]
---@param client? lunette.Client
function events.callAll(list, client, ...)
  if #list == 0 then return end
  for _, entry in ipairs(table.move(list, 1, #list, 1, {})) do
    if scope.isActive(entry) then events.call(entry, client, ...) end
  end
end

---@param name string
---@param event table
function events.emit(name, event)
  if events.silent then return end
  event.event = name
  events.callAll(handlers[name], event.client, event)
  events.callAll(handlers["*"], event.client, event)
end

---@param name lunette.EventName
---@param fn fun(event: lunette.Event)
---@param owner? lunette.Scope
---@return lunette.Handle
function events.on(name, fn, owner)
  if not handlers[name] then check.unknown("event", name, handlers) end
  check.value(fn, "function", "the handler")
  return scope.append(handlers[name], { fn = fn, what = "a handler of " .. name }, nil, owner)
end

---@type table<string|table, table<function, true>>
local taps = {}

---For lunette's own waits: calls `fn` directly on each `signal` of `key`, whatever is reloaded.
---@param key string|table
---@param fn function
---@return function cancel
function events.tap(key, fn)
  taps[key] = taps[key] or {}
  taps[key][fn] = true
  return function()
    if not taps[key] then return end
    taps[key][fn] = nil
    if not next(taps[key]) then taps[key] = nil end
  end
end

---@param key string|table
function events.signal(key, ...)
  if not taps[key] then return end
  for fn in pairs(check.merge(taps[key])) do
    if taps[key] and taps[key][fn] then fn(...) end
  end
end

---Waits for the next `signal` of `key` and returns its values, or nothing after `timeoutMs`.
---@param key string|table
---@param timeoutMs? number
---@return any ...
function events.await(key, timeoutMs)
  local undo = task.finally(false, false)
  local _ <close> = undo
  return task.await(function(wake)
    undo[1], undo[2] = events.tap(key, wake), timeoutMs and task.after(timeoutMs, wake)
  end)
end

local deferred = {}

---Calls `fn` once the input and the events that have come are dealt with, in time for the next frame.
---@param fn function
function events.beforeFrame(fn)
  if not deferred[1] then core.emit("server", 0, "beforeFrame") end
  deferred[#deferred + 1] = fn
end

function events.runDeferred()
  local due = deferred
  deferred = {}
  for _, fn in ipairs(due) do
    task.start({ context = {} }, fn)
  end
end

return events
