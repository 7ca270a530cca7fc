-- One switch that cancels any number of tasks.

---@class lunette.AbortSignal
---@field aborted boolean
---@field cancels table<function, true> of the tasks that hold it; not for users
local Signal = { __name = "AbortSignal" }

---@class lunette.AbortController
---@field signal lunette.AbortSignal goes in the options of a task
local Controller = { __name = "AbortController" }
Controller.__index = Controller

---@return lunette.AbortController
function Controller.new()
  return setmetatable({ signal = setmetatable({ aborted = false, cancels = {} }, Signal) }, Controller)
end

---Cancels every task that holds the signal, and every one that is given it later.
function Controller:abort()
  if getmetatable(self) ~= Controller then error("abort is a method: call it as controller:abort()", 0) end
  local signal = self.signal
  local cancels = signal.cancels
  signal.aborted, signal.cancels = true, {}
  for cancel in pairs(cancels) do
    cancel()
  end
end

return { Controller = Controller, Signal = Signal }
