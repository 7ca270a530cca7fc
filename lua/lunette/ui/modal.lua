-- An overlay that has a client's input until it gives an answer.
local check = require "lunette.check"
local events = require "lunette.events"
local lunette = require "lunette"
local object = require "lunette.object"
local task = require "lunette.task"
local ui = require "lunette.ui"

local Z = 300
local ESCAPES = { escape = true, ["ctrl+c"] = true, ["ctrl+g"] = true }

---What a modal shows and does. It is drawn again after each input, once for all that came together.
---@class lunette.View
---@field draw fun(): lunette.OverlayContent
---@field key fun(key: string, text: string) gets all but the keys that escape
---@field paste? fun(text: string)
---@field mouse? fun(mouse: lunette.Mouse)
---@field start? function

---@class lunette.Modal
---@field client lunette.Client
---@field job? lunette.Coroutine what `work` started last
---@field package context table
---@field package draw function
---@field package wake function
---@field package over? boolean
local Modal = {}
Modal.__index = Modal

local modal = {}

---A read-only client is asked only what it asked for itself, or what is meant for it by name.
---@param given? lunette.Client
---@return lunette.Client
function modal.client(given)
  if given then return object.id(given, "client") and given end
  local client, writable = lunette.client(), {}
  if client and (not client.readOnly or client == task.context().client) then return client end
  for _, other in ipairs(lunette.clients()) do
    writable[#writable + 1] = not other.readOnly and other or nil
  end
  return object.latest(writable) or check.fail("no client is attached that can answer") --[[@as lunette.Client]]
end

---@param client? lunette.Client
---@return lunette.Modal
function modal.new(client)
  client = modal.client(client)
  return setmetatable({ client = client, context = check.merge(task.context(), { client = client }) }, Modal)
end

---Closes it, and lets `run` return these values.
function Modal:answer(...)
  self.wake(true, ...)
end

---Runs `fn` as a task for its client, where an error ends the modal.
---@package
---@param fn function
---@return lunette.Coroutine
function Modal:call(fn, ...)
  local started
  started = task.start({
    context = self.context,
    onDone = function(ok, problem, traceback)
      if ok or started and started.cancelled then return end
      if self.over then return events.report(problem, traceback) end
      self.wake(false, problem)
    end,
  }, fn, ...)
  return started
end

function Modal:redraw()
  ui.redraw(self.client, self.draw)
end

---Runs `fn`, which may wait, in place of the work before it, and then draws.
---@param fn function
function Modal:work(fn)
  if self.job then task.cancel(self.job) end
  self.job = self:call(function()
    fn()
    self:redraw()
  end)
end

---Makes a registration that outlasts a reload.
---@param register function
---@return any handle
local function lasting(register, ...)
  return lunette.persist(register, ...):wait()
end

---Shows the view until it answers. Escape and detaching return nothing.
---@param view lunette.View
---@return any ...
function Modal:run(view)
  local client = self.client
  ---@param handler? function
  local function input(handler)
    return function(...)
      if handler then self:call(handler, ...) end
      self:redraw()
    end
  end
  local function escape()
    self:answer()
  end
  local overlay <close> = lasting(client.overlay, client)
  function self.draw()
    if self.over then return end
    self:call(function()
      overlay:draw(check.merge(view.draw(), { z = Z }))
    end)
  end
  local _grab <close> = lasting(client.grab, client, {
    key = input(function(key, typed)
      if ESCAPES[key] then return escape() end
      view.key(key, typed)
    end),
    paste = input(view.paste),
    mouse = input(view.mouse),
  })
  local _resize <close> = lasting(lunette.on, "clientResized", input())
  local _theme <close> = lasting(lunette.on, "themeChanged", input())
  local _end <close> = task.finally(events.tap("detached " .. client.id, escape), function()
    self.over = true
    if self.job then task.cancel(self.job) end
  end)
  local results = table.pack(task.await(function(wake)
    self.wake = wake
    input(view.start)()
  end))
  if not results[1] then error(results[2], 0) end
  return table.unpack(results, 2, results.n)
end

return modal
