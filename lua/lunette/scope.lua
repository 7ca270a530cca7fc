-- Who owns each registration. A config is loaded into a scope that is not yet active, so that one with an error
-- leaves no trace, and a reload cancels all that the old one owned.
local task = require "lunette.task"

---@class lunette.Scope
---@field handles table<lunette.Handle, true>
---@field active boolean
---@field over? boolean what is registered in it now goes to the current config
---@field script? table the context of the script that it is for
---@field options? table<string, any> set while it was not active

---What every registration returns. As a to-be-closed variable, it is cancelled at the end of its block.
---@class lunette.Handle
---@field package undo? function
---@field package script? table
---@field package serial integer
---@field scope lunette.Scope not for users
local Handle = { __name = "Handle" }
Handle.__index = Handle

local scope = {}

---Counts every change to what is registered and active, for those who cache it.
scope.version = 0

---@param active boolean
---@return lunette.Scope
function scope.new(active)
  return { handles = {}, active = active }
end

scope.permanent = scope.new(true)
scope.config = scope.new(true)

---Takes the registration back. Calling it again does nothing.
function Handle:cancel()
  local undo = self.undo
  self.undo, self.scope.handles[self] = nil, nil
  scope.version = scope.version + 1
  if undo then undo() end
end
Handle.__close = Handle.cancel

---@return lunette.Scope
function scope.current()
  local own = task.context().scope
  return own and not own.over and own or scope.config
end

---@param undo function
---@param owner? lunette.Scope
---@return lunette.Handle
function scope.register(undo, owner)
  owner = owner or scope.current()
  local handle = setmetatable(
    { undo = undo, scope = owner, script = scope.current().script, serial = scope.version },
    Handle
  )
  handle.scope.handles[handle] = true
  scope.version = scope.version + 1
  return handle
end

---The context in which to call what was registered. A script's handlers print to its caller while it runs, and keep its
---directory afterwards.
---@param handle lunette.Handle
---@param client? lunette.Client
---@return table
function scope.contextOf(handle, client)
  local script = handle.script
  if not script then return { scope = handle.scope, client = client } end
  if not script.caller.finished then return setmetatable({ client = client }, { __index = script }) end
  return { scope = handle.scope, client = client, cwd = script.cwd, enter = script.enter }
end

---Puts `entry` at the end of `list` until its handle, which becomes `entry.handle`, is cancelled.
---@param list table[]
---@param entry table
---@param after? function called once it has been taken out
---@param owner? lunette.Scope
---@return lunette.Handle
function scope.append(list, entry, after, owner)
  list[#list + 1] = entry
  entry.handle = scope.register(function()
    for i = #list, 1, -1 do
      if list[i] == entry then
        table.remove(list, i)
        break
      end
    end
    if after then after() end
  end, owner)
  return entry.handle
end

---@param entry { handle: lunette.Handle }
---@return boolean
function scope.isActive(entry)
  return entry.handle.undo ~= nil and entry.handle.scope.active
end

---The active entries of `list` by their `name`, where a later one replaces an earlier one in its place.
---@generic T: table
---@param list T[]
---@return T[] entries
---@return table<string, T> byName
function scope.named(list)
  local entries, byName, places = {}, {}, {}
  for _, entry in ipairs(list) do
    if scope.isActive(entry) then
      places[entry.name] = places[entry.name] or #entries + 1
      entries[places[entry.name]], byName[entry.name] = entry, entry
    end
  end
  return entries, byName
end

---@param owner lunette.Scope
function scope.cancel(owner)
  owner.over = true
  local handles = {}
  for handle in pairs(owner.handles) do
    handles[#handles + 1] = handle
  end
  -- The latest first, which each list finds at its end.
  table.sort(handles, function(a, b)
    return a.serial > b.serial
  end)
  for _, handle in ipairs(handles) do
    handle:cancel()
  end
end

---Ends a scope, and leaves what it registered to the current config.
---@param owner lunette.Scope
function scope.bequeath(owner)
  owner.over = true
  for handle in pairs(owner.handles) do
    handle.scope, scope.config.handles[handle] = scope.config, true
  end
  owner.handles = {}
end

---@param owner lunette.Scope
function scope.replaceConfig(owner)
  local old = scope.config
  scope.config, owner.active = owner, true
  scope.version = scope.version + 1
  scope.cancel(old)
end

return scope
