-- Sends what a client types to a grab, to a binding, or on to its pane.
local check = require "lunette.check"
local core = require "lunette.core.mux"
local events = require "lunette.events"
local keys = require "lunette.keys"
local object = require "lunette.object"
local options = require "lunette.options"
local scope = require "lunette.scope"
local task = require "lunette.task"
local uv = require "luv"

local PASTE_MAX = 1 << 20

---@class lunette.Mouse
---@field action "press"|"release"|"drag"|"move"
---@field button "none"|"left"|"middle"|"right"|"wheelUp"|"wheelDown"|"wheelLeft"|"wheelRight"|"back"|"forward"|"extra1"|"extra2"
---@field x integer column, from 1
---@field y integer row, from 1
---@field shift? boolean
---@field alt? boolean
---@field ctrl? boolean

---Takes a client's input before bindings and panes do. A function that returns `false` passes its input on.
---@class lunette.Grab
---@field key? fun(key: string, text: string): boolean? gets the key's ID, and what it types or `""`
---@field paste? fun(text: string): boolean? gets at most 1 MiB, and one that long cannot be passed on. Without it, a grab that has `key` drops pastes
---@field mouse? fun(mouse: lunette.Mouse): boolean?

local input = {}

input.ACTIONS = { [0] = "press", "release", "drag", "move" }
input.BUTTONS = {
  [0] = "none",
  "left",
  "middle",
  "right",
  "wheelUp",
  "wheelDown",
  "wheelLeft",
  "wheelRight",
  "back",
  "forward",
  "extra1",
  "extra2",
}

---@class lunette.InputState
---@field grabs table[]
---@field mode string
---@field readOnly boolean
---@field pending? lunette.KeyNode the sequence so far
---@field repeating? lunette.KeyNode
---@field repeatUntil? integer
---@field paste? string

---@type table<lunette.Client, lunette.InputState>
local states = setmetatable({}, { __mode = "k" })

---@param client lunette.Client
---@return lunette.InputState
function input.state(client)
  if not states[client] then
    states[client] = { grabs = {}, mode = "normal", readOnly = client.closed or client.readOnly }
  end
  return states[client]
end

---@param client lunette.Client
---@param mode string
function input.setMode(client, mode)
  local state = input.state(client)
  if mode == state.mode then return end
  keys.checkMode(mode)
  state.mode, state.repeating = mode, nil
  events.emit("modeChanged", { client = client, mode = mode })
end

---@param client lunette.Client
---@param grab lunette.Grab
---@return lunette.Handle
function input.grab(client, grab)
  grab = check.fields(grab, { key = "function", paste = "function", mouse = "function" }, "the grab")
  local entry = { grab = grab, what = "a grab of the keyboard" }
  function entry.fn(kind, ...)
    return grab[kind](...)
  end
  return scope.append(input.state(client).grabs, entry)
end

---@param client lunette.Client
function input.forget(client)
  local grabs = input.state(client).grabs
  for i = #grabs, 1, -1 do
    grabs[i].handle:cancel()
  end
end

---@param client lunette.Client
---@param kind "key"|"paste"|"mouse"
---@return boolean taken
local function offer(client, kind, ...)
  local grabs = input.state(client).grabs
  for i = #grabs, 1, -1 do
    local entry = grabs[i]
    if entry and entry.grab[kind] and events.call(entry, client, kind, ...) ~= false then return true end
  end
  return false
end

---@param client lunette.Client
---@param node? lunette.KeyNode
local function setPending(client, node)
  local state = input.state(client)
  if state.pending == node then return end
  state.pending = node
  events.emit("keysPending", { client = client, keys = node and node.keys })
end

---@param binding lunette.Binding
---@param ctx lunette.Context
---@return boolean
local function applies(binding, ctx)
  if input.state(ctx.client).readOnly and not binding.readOnly then return false end
  if not binding.when then return true end
  binding.test = binding.test
    or { fn = binding.when, handle = binding.handle, what = "the condition of " .. binding.keys }
  return events.call(binding.test, ctx.client, ctx) and true or false
end

---Takes one step from `node` by the first of a key's readings that leads anywhere.
---@param client lunette.Client
---@param node? lunette.KeyNode
---@param repeating boolean only bindings that repeat count
---@param key? string
---@return boolean taken
local function follow(client, node, repeating, key, ...)
  if not node or not key then return false end
  local child = node.next[key]
  if not child then return follow(client, node, repeating, ...) end
  local ctx = client:context()
  ctx.key = key
  for _, binding in ipairs(child.bindings) do
    if (binding.repeats or not repeating) and applies(binding, ctx) then
      if binding.repeats then
        local state = input.state(client)
        state.repeating, state.repeatUntil = node, uv.now() + options.values.repeatMs
      end
      setPending(client, nil)
      task.start({ context = scope.contextOf(binding.handle, client) }, binding.fn, ctx)
      return true
    end
  end
  if repeating or not next(child.next) then return follow(client, node, repeating, ...) end
  setPending(client, child)
  return true
end

---@param id integer
---@param text string
---@param ... string the key's readings
---@return boolean taken
function input.key(id, text, ...)
  if not core.status("client", id) then return true end
  local client = object.wrap("client", id)
  local state = input.state(client)
  if state.pending then
    if ... and not follow(client, state.pending, false, ...) then setPending(client, nil) end
    return true
  end
  local repeating = state.repeating
  state.repeating = nil
  if repeating and uv.now() <= state.repeatUntil and follow(client, repeating, true, ...) then return true end
  if state.grabs[1] and offer(client, "key", ... or "", text) then return true end
  local root = keys.root(state.mode)
  if not root then input.setMode(client, "normal") end -- a reload took the mode away
  if follow(client, root, false, ...) then return true end
  if state.mode == "normal" then return false end
  if ... == "escape" then
    input.setMode(client, "normal")
  else
    follow(client, keys.root("normal"), false, ...)
  end
  return true
end

---@param id integer
---@param part "begin"|"part"|"end"
---@param text string
---@return boolean taken
function input.paste(id, part, text)
  if not core.status("client", id) then return true end
  local client = object.wrap("client", id)
  local state = input.state(client)
  if part == "begin" then
    setPending(client, nil)
    state.paste = nil
    for _, entry in ipairs(state.grabs) do
      state.paste = (entry.grab.paste or entry.grab.key) and "" or state.paste
    end
    return state.paste ~= nil
  elseif part == "part" then
    state.paste = state.paste .. text:sub(1, PASTE_MAX - #state.paste)
  elseif not offer(client, "paste", state.paste) and not client.readOnly then
    for _, entry in ipairs(state.grabs) do
      if entry.grab.key and not entry.grab.paste then return true end
    end
    if #state.paste < PASTE_MAX then
      client.pane:paste(state.paste)
    else
      local problem = "that paste was too long to pass on from here, and nothing was typed; paste it again"
      events.emit("message", { client = client, level = "warn", text = problem })
    end
  end
  return true
end

---@param id integer
---@param action integer
---@param button integer
---@param x integer
---@param y integer
---@param mods integer
function input.mouse(id, action, button, x, y, mods)
  if not core.status("client", id) then return end
  local client = object.wrap("client", id)
  local mouse =
    { action = input.ACTIONS[action], button = input.BUTTONS[button] or "none", x = x + 1, y = y + 1 }
  mouse.shift, mouse.alt, mouse.ctrl = mods & 1 ~= 0, mods & 2 ~= 0, mods & 4 ~= 0
  if offer(client, "mouse", mouse) or client.readOnly then return end
  local event = client:context() --[[@as table]]
  event.mouse = mouse
  events.emit("mouse", event)
end

return input
