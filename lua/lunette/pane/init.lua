-- The pane: its fields, its program and its input. The files beside this one add its other methods.
local check = require "lunette.check"
local core = require "lunette.core.mux"
local events = require "lunette.events"
local launch = require "lunette.launch"
local object = require "lunette.object"
local paths = require "lunette.paths"
local task = require "lunette.task"
local text = require "lunette.text"
local uv = require "luv"

local GRACE_MS = 2000
local PASTE_SLICE = 1 << 20

---A terminal and its program. After it closes, `id`, `name`, `exitCode`, `wait`, `waitFor` and the ways to read its
---text work for another minute.
---@class lunette.Pane: lunette.Object
---@field id string As in `"%3"`. It is never reused
---@field name? string As it was given
---@field pid? integer Of the program that was started in it
---@field cwd? string The directory that it is in now
---@field title string As its program set it
---@field foreground? string The name of the program in the foreground
---@field foregroundPid? integer
---@field foregroundCommand? string[] That program's command line
---@field launch lunette.Launch The `command`, `cwd`, `env` and `keep` that it was last started with
---@field running boolean It has a program that has not ended
---@field exited boolean Its program has ended
---@field exitCode? integer 128 plus the signal if one ended it
---@field atPrompt boolean A shell with our integration waits for a command
---@field echoes boolean False while a line editor or a password prompt has the terminal's echo off
---@field raw boolean Its program reads single keys, as a line editor does, and not whole lines
---@field unread integer Bytes of input that the program has not yet taken
---@field window lunette.Window
---@field session lunette.Session
---@field x integer Its first column in the window, from 1
---@field y integer Its first row
---@field cols integer
---@field rows integer
---@field active boolean It has its window's focus
---@field zoomed boolean
---@field floating boolean
---@field hidden boolean A float that is put away
---@field visible boolean Neither hidden nor behind a zoomed pane
---@field scrollback integer How many lines of history it keeps
---@field screen lunette.Screen
local Pane = {}

local getters = {}
object.expose(
  getters,
  "pane",
  core.paneState,
  "pid running exited atPrompt window cols rows floating hidden visible scrollback",
  { window = "window" }
)
getters.name = object.name

---@param self lunette.Pane
---@param what string
---@return string?
local function info(self, what)
  local value = core.paneInfo(object.id(self, "pane"), what)
  return value ~= "" and value or nil
end

for name, get in pairs {
  id = function(self)
    return "%" .. self[1]
  end,
  exitCode = function(self)
    return core.paneState(object.id(self, "pane", true), "exitCode")
  end,
  cwd = function(self)
    return info(self, "cwd") or self.launch.cwd
  end,
  title = function(self)
    return info(self, "title") or ""
  end,
  foreground = function(self)
    return info(self, "program")
  end,
  foregroundPid = function(self)
    return (core.paneTerminal(object.id(self, "pane")))
  end,
  echoes = function(self)
    return ({ core.paneTerminal(object.id(self, "pane")) })[2] == true
  end,
  raw = function(self)
    return ({ core.paneTerminal(object.id(self, "pane")) })[4] == true
  end,
  unread = function(self)
    return ({ core.paneTerminal(object.id(self, "pane")) })[3] or 0
  end,
  launch = function(self)
    return object.read("pane", object.id(self, "pane"), "launch") or {}
  end,
  session = function(self)
    return self.window.session
  end,
  x = function(self)
    return core.paneState(object.id(self, "pane"), "x") + 1
  end,
  y = function(self)
    return core.paneState(object.id(self, "pane"), "y") + 1
  end,
  active = function(self)
    return self.window.pane == self
  end,
  zoomed = function(self)
    return self.window.zoomed == self
  end,
  screen = function(self)
    return core.paneScreen(object.id(self, "pane", true))
  end,
} do
  getters[name] = get
end

function getters.foregroundCommand(self)
  local words = {}
  for word in (info(self, "argv") or ""):gmatch("(%Z*)%z") do
    words[#words + 1] = word
  end
  return words[1] and words
end

object.define("pane", Pane, getters, getters.id)

---@param ok? boolean
local function accepted(ok)
  if not ok then check.fail("the pane's program has 64 MiB of input unread; nothing more was sent") end
end

---Sends bytes to the program as they are. It never blocks.
---@param bytes string
function Pane:write(bytes)
  accepted(core.paneWrite(object.id(self, "pane"), check.value(bytes, "string", "the text")))
end

---Presses keys, each encoded as the program asked. If one is unknown, none is sent.
---@param ... string|string[] key IDs, such as `"ctrl+c"`; one string may hold several, with spaces between
function Pane:sendKeys(...)
  local id, ids = object.id(self, "pane"), {}
  local list = type(...) == "table" and ... or { ... }
  ---@cast list string[]
  for _, given in ipairs(list) do
    for key in (check.value(given, "string", "a key") == " " and "space" or given):gmatch("[^ ]+") do
      require("lunette.keys").canonical(key)
      ids[#ids + 1] = key
    end
  end
  for _, key in ipairs(ids) do
    accepted(core.paneKey(id, key))
  end
end

---Sends text as a terminal pastes it: in brackets if the program asked, which the text cannot close. With over
---1 MiB it may wait.
---@param pasted string
function Pane:paste(pasted)
  check.value(pasted, "string", "the text")
  local bracketed, from = self.screen.bracketedPaste, 1
  local parts = { bracketed and "\27[200~" or "" }
  while from <= #pasted do
    if from > 1 then require("lunette.task").sleep(0) end
    local part = pasted:sub(from, from + PASTE_SLICE - 1)
    -- What may be the start of a line end or of a bracket goes with the next slice.
    local cut = from + #part <= #pasted and part:find("[\r\27][^\r\27]*$", -5)
    part = cut and part:sub(1, cut - 1) or part
    from, part = from + #part, part:gsub("\r?\n", "\r")
    parts[#parts + 1] = bracketed and part:gsub("\27(%[20[01]~)", "\u{241b}%1") or part
  end
  parts[#parts + 1] = bracketed and "\27[201~" or ""
  self:write(table.concat(parts))
end

---Reports the mouse, if the program asked for this kind of report.
---@param mouse lunette.Mouse with `x` and `y` from the pane's corner
function Pane:sendMouse(mouse)
  local input = require "lunette.input"
  check.value(check.value(mouse, "table", "the mouse").x, "integer", "x")
  check.value(mouse.y, "integer", "y")
  ---@return integer
  local function code(names, field)
    for number, name in pairs(names) do
      if name == mouse[field] then return number end
    end
    return check.fail("unknown mouse %s '%s'", field, mouse[field]) --[[@as integer]]
  end
  local x, y = math.max(1, math.min(mouse.x, self.cols)), math.max(1, math.min(mouse.y, self.rows))
  local mods = (mouse.shift and 1 or 0) | (mouse.alt and 2 or 0) | (mouse.ctrl and 4 or 0)
  core.paneMouse(self[1], code(input.ACTIONS, "action"), code(input.BUTTONS, "button"), x - 1, y - 1, mods)
end

---Hangs up, as closing a terminal does, and removes the pane. What was started with `nohup` runs on.
function Pane:close()
  core.paneClose(object.id(self, "pane"))
end

---@param signal any
---@return integer
local function signalNumber(signal)
  if type(signal) ~= "string" then return check.range(signal, 1, 64, "signal") end
  local number = uv.constants["SIG" .. signal:upper():gsub("^SIG", "")]
  if not number then check.fail("unknown signal '%s'", signal) end
  return number
end

---Sends a signal to the program in the foreground. Without one, it is `close`.
---@param signal? integer|string as in `15` or `"TERM"`
function Pane:kill(signal)
  if signal == nil then return self:close() end
  core.paneSignal(object.id(self, "pane"), signalNumber(signal))
end

---Ends everything that was ever started in the pane, daemons too: TERM, and KILL for what is left after two seconds.
---It returns when they are gone, and the pane then closes unless its `keep` is `"always"`.
---@param signal? integer|string only sends this, and returns at once
---@return integer count of the processes that were signalled
function Pane:killTree(signal)
  local id = object.id(self, "pane", true)
  local processes, token = require "lunette.processes", object.read("pane", id, "token")
  ---@return integer
  local function send(number)
    return token and processes.signal(id, "LUNETTE_TOKEN=" .. token, number) or 0
  end
  if signal ~= nil then return send(signalNumber(signal)) end
  if not self.closed then object.write("pane", id, "killed", true) end
  local shell = not self.closed and (self.atPrompt or not self.launch.command) and self.running and self.pid
  local count, finished = send(uv.constants.SIGTERM), false
  if shell then uv.kill(shell, "sighup") end -- an interactive shell ignores TERM
  -- A task of its own, since the caller may be among those that it ends.
  task.start({ context = {} }, function()
    processes.finish(send, count, GRACE_MS)
    finished = true
    events.signal("killed " .. id)
  end)
  if not finished then events.await("killed " .. id) end
  return count
end

---Starts the pane's command again, or another. A program that still runs there is hung up on.
---@param spec? lunette.Launch only `command`, `cwd`, `env` and `keep`; those not given stay as they were
function Pane:respawn(spec)
  local id, before = object.id(self, "pane"), self.launch
  local from = launch.inheritance(self.session[1])
  spec = check.merge(before, launch.check(spec)) --[[@as lunette.Launch]]
  spec.cwd = paths.resolve(spec.cwd or from.cwd, task.context().cwd or before.cwd or from.cwd)
  launch.start(id, spec, from)
  if spec.process == false then return end
  self:setBanner()
  core.emit("pane", id, "paneStarted")
end

---@param name? string nil removes it
function Pane:rename(name)
  object.rename(self, name and object.checkName(name, "a pane's name"))
end

---Shows a line under the pane's text that is no part of it, such as why it waits.
---@param content? lunette.Content
function Pane:setBanner(content)
  core.paneDecorate(object.id(self, "pane"), "banner", text.new(content or ""))
end

---Shows a title in the border of a float.
---@param content? lunette.Content
function Pane:setLabel(content)
  core.paneDecorate(object.id(self, "pane"), "label", text.new(content or ""))
end

return Pane
