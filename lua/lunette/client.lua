-- The client: one attached terminal, and what Lua draws over its panes.
local check = require "lunette.check"
local core = require "lunette.core.mux"
local events = require "lunette.events"
local input = require "lunette.input"
local launch = require "lunette.launch"
local object = require "lunette.object"
local options = require "lunette.options"
local scope = require "lunette.scope"
local task = require "lunette.task"
local text = require "lunette.text"

---@class lunette.Client: lunette.Object
---@field id integer Never reused
---@field session lunette.Session
---@field window lunette.Window Each client has its own
---@field pane lunette.Pane The one that it types into
---@field cols integer
---@field rows integer
---@field top integer How many rows lie above its window
---@field bottom integer The last row that is not the status line
---@field readOnly boolean
---@field focused boolean Its terminal has the desktop's focus
---@field background? "light"|"dark" Once its terminal has said
---@field env table<string, string> Of the process that attached
---@field mode string Its key mode
---@field pendingKeys? string The start of a key sequence, such as `"prefix"`
local Client = {}

---@class lunette.OverlayContent
---@field x? integer its first column on the terminal, from 1
---@field y? integer its first row
---@field cols? integer each line is cut or padded to this; by default to the terminal's edge
---@field lines lunette.Content[]
---@field z? integer higher is in front; 0 by default. Among equals the later overlay is
---@field cursor? { x: integer, y: integer, shape?: integer }|false shows the cursor here, from the overlay's corner; `false` hides it

---Rows of text over a client's panes. They stay until cancelled.
---@class lunette.Overlay: lunette.Handle
---@field draw fun(self: lunette.Overlay, content: lunette.OverlayContent) Replaces what it shows. Only changed rows are sent.

local client = {}

local getters = {}
object.expose(
  getters,
  "client",
  core.clientState,
  "session window pane cols rows top readOnly focused",
  { session = "session", window = "window", pane = "pane" }
)

function getters.id(self)
  return self[1]
end

function getters.bottom(self)
  return math.max(1, self.rows - (options.values.status == "bottom" and 1 or 0))
end

function getters.background(self)
  local rgb = core.clientState(object.id(self, "client"), "background")
  return rgb and (2 * (rgb >> 16) + 7 * (rgb >> 8 & 255) + (rgb & 255) > 1280 and "light" or "dark")
end

function getters.env(self)
  return launch.parseEnv(object.read("client", object.id(self, "client"), "envBlock") or "")
end

function getters.mode(self)
  return input.state(self).mode
end

function getters.pendingKeys(self)
  local pending = input.state(self).pending
  return pending and pending.keys
end

object.define("client", Client, getters, function(self)
  return tostring(self[1])
end)

---Lets old shells of the client's session reach its SSH agent.
---@param self lunette.Client
function client.lendAgent(self)
  local agent = not self.readOnly and launch.agentIn(object.read("client", self[1], "envBlock") or "")
  if agent then launch.linkAgent(launch.inheritance(self.session[1]).token, agent) end
end

---Where the client is, as a binding gets it.
---@return lunette.Context
function Client:context()
  local session, window, pane = core.clientState(object.id(self, "client"), "session", "window", "pane")
  return {
    client = self,
    session = object.wrap("session", session),
    window = object.wrap("window", window),
    pane = object.wrap("pane", pane),
  }
end

---Runs `fn` as a task of its own, as if the config had bound it to a key and this client had pressed that.
---@param fn fun(ctx: lunette.Context)
function Client:perform(fn)
  task.start({ context = { client = self } }, check.value(fn, "function", "the action"), self:context())
end

---Switches the client to a window, or to a session's current one.
---@param target lunette.Window|lunette.Session
function Client:show(target)
  local window = type(target) == "table" and rawget(target, 2) == "session" and target.window or target
  core.clientShow(self[1], object.id(window, "window"))
end

function Client:detach()
  core.clientDetach(object.id(self, "client"), ("[detached from %s]\n"):format(self.session.name))
end

---Stops the client as a job of the shell that started it.
function Client:suspend()
  core.clientSend(object.id(self, "client"), "suspend")
end

---@param mode? string one that has bindings; nil is `"normal"`
function Client:setMode(mode)
  object.id(self, "client")
  input.setMode(self, check.value(mode, "string?", "mode") or "normal")
end

---Takes the client's input until the handle is cancelled. The latest grab comes first.
---@param grab lunette.Grab
---@return lunette.Handle
function Client:grab(grab)
  object.id(self, "client")
  return input.grab(self, grab)
end

local lastOverlay = 0
local CONTENT =
  { x = "integer", y = "integer", cols = "integer", lines = "table", z = "integer", cursor = "table|boolean" }

---@param value? integer
---@return integer
local function fromZero(value)
  return math.max(0, math.min((value or 1) - 1, 30000))
end

---Draws over the panes, on this client alone. Cancel what it returns to take that away.
---@param content? lunette.OverlayContent
---@return lunette.Overlay
function Client:overlay(content)
  local id, number, shown = object.id(self, "client"), lastOverlay + 1, true
  lastOverlay = number
  local untap
  local overlay = scope.register(function()
    shown = false
    untap()
    if not self.closed then core.clientOverlay(id, number, 0, 0, 0, 1, {}) end
  end) --[[@as lunette.Overlay]]
  untap = events.tap("detached " .. id, function()
    overlay:cancel()
  end)
  function overlay.draw(_, new)
    new = check.fields(new, CONTENT, "the content")
    if not shown or self.closed then return end
    local lines, cursor = {}, new.cursor
    for i, line in ipairs(new.lines or lines) do
      lines[i] = text.new(line)
    end
    local at = cursor or {}
    core.clientOverlay(
      id,
      number,
      new.z or 0,
      fromZero(new.x),
      fromZero(new.y),
      fromZero(new.cols or 30000) + 1,
      lines,
      cursor ~= nil and fromZero(at.x) or nil,
      fromZero(at.y),
      at.shape or 0,
      cursor ~= false
    )
  end
  if content then overlay:draw(content) end
  return overlay
end

---Sets the clipboard of the client's terminal, by OSC 52.
---@param copied string
function Client:copy(copied)
  core.clientSend(object.id(self, "client"), "copy", core.base64(check.value(copied, "string", "the text")))
end

---Runs a program with the client's environment, and so on its desktop, and waits for it. Its output is dropped, and it
---outlives the server.
---@param command string|string[] a line for `sh`, or a program and its arguments
---@param stdin? string
---@return integer? exitCode nil if it could not be started
---@return string? problem
function Client:run(command, stdin)
  command, stdin = launch.checkCommand(command, "the command"), check.value(stdin, "string?", "stdin")
  return require("lunette.desktop").run(self.env, command, stdin or "")
end

---Paints its whole terminal again, after something else has written there.
function Client:redraw()
  core.clientSend(object.id(self, "client"), "redraw")
end

function Client:bell()
  core.clientSend(object.id(self, "client"), "bell")
end

---Asks the client's terminal for a desktop notification.
---@param title string
---@param body string
function Client:alert(title, body)
  core.clientSend(object.id(self, "client"), "notify", text.new(title):string(), text.new(body):string())
end

---Sets the title of the client's terminal.
---@param title string
function Client:setTitle(title)
  core.clientTitle(object.id(self, "client"), text.new(title):sub(1, 256))
end

return client
