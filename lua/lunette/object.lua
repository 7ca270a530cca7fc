-- What the handles of sessions, windows, panes and clients share. There is one handle for each object, so `==` works.
local check = require "lunette.check"
local core = require "lunette.core.mux"

---@alias lunette.Kind "pane"|"window"|"session"|"client"

---@class lunette.Object
---@field closed boolean Once it is, most other fields and methods raise
---@field lastUsed integer Higher for whichever had the focus later
---@field [1] integer
---@field [2] lunette.Kind
---@field [3]? string the name that it had last
local Object = {}

local object = {}

local classes = {}
local handles = { pane = {}, window = {}, session = {}, client = {} }

---@param kind lunette.Kind
---@param id? integer
---@return any handle nil for nil or 0
function object.wrap(kind, id)
  if not id or id == 0 then return nil end
  local handle = handles[kind][id]
  if not handle then
    handle = setmetatable({ id, kind }, classes[kind])
    if select(2, core.status(kind, id)) then handles[kind][id] = handle end
  end
  return handle
end

---@param kind lunette.Kind
---@param ids? integer[] all that are open by default
---@return any[]
function object.wrapAll(kind, ids)
  local list = {}
  for i, id in ipairs(ids or core.list(kind)) do
    list[i] = object.wrap(kind, id)
  end
  return list
end

---@param kind lunette.Kind
---@param id integer
function object.forget(kind, id)
  handles[kind][id] = nil
end

---The id of an open object of this kind, or an error.
---@param handle any
---@param kind lunette.Kind
---@param readable? boolean a pane that closed within the last minute will do
---@return integer
function object.id(handle, kind, readable)
  if getmetatable(handle) ~= classes[kind] then
    check.fail("expected a %s, not %s (methods are called with a colon)", kind, type(handle))
  end
  local open, exists = core.status(kind, handle[1])
  if not (open or readable and exists) then check.fail("%s is closed", handle) end
  return handle[1]
end

---How a caller names an object: a session by its name, and the others by their ids.
---@param value any
---@return string|integer? target nil if it is no object
function object.target(value)
  local kind = type(value) == "table" and rawget(value, 2)
  if not classes[kind] or getmetatable(value) ~= classes[kind] then return nil end
  return kind == "session" and value.name or value.id
end

---Of `objects`, the one that had the focus last.
---@generic T: lunette.Object
---@param objects T[]
---@return T?
function object.latest(objects)
  local best
  for _, candidate in ipairs(objects) do
    if not best or candidate.lastUsed > best.lastUsed then best = candidate end
  end
  return best
end

---@param value any
---@param depth integer
---@return string source
local function serialize(value, depth)
  if type(value) ~= "table" then
    return ("%q"):format(check.value(value, "string|number|boolean", "a stored value"))
  end
  if depth > 32 or getmetatable(value) then
    check.fail("a stored table must be plain data, without cycles")
  end
  local parts = {}
  for key, item in pairs(value) do
    parts[#parts + 1] = ("[%s]=%s,"):format(serialize(key, depth + 1), serialize(item, depth + 1))
  end
  return "{" .. table.concat(parts) .. "}"
end

---@param kind lunette.Kind|"server"
---@param id integer
---@param name string
---@return any
function object.read(kind, id, name)
  local stored = core.get(kind, id, name)
  if not stored then return nil end
  if stored:byte() == 61 then return stored:sub(2) end
  local chunk = load("return " .. stored, "=variable", "t", {})
  return chunk and chunk()
end

---@param kind lunette.Kind|"server"
---@param id integer
---@param name string
---@param value any
function object.write(kind, id, name, value)
  core.set(
    kind,
    id,
    name,
    type(value) == "string" and "=" .. value or value ~= nil and serialize(value, 0) or nil
  )
end

---Reads a copy of what `set` stored.
---@param name string
---@return any
function Object:get(name)
  return object.read(self[2], self[1], "user " .. check.value(name, "string", "name"))
end

---Stores plain data on the object, where it survives reloads, restarts and crashes. nil removes it.
---@param name string
---@param value any
function Object:set(name, value)
  object.write(self[2], object.id(self, self[2]), "user " .. check.value(name, "string", "name"), value)
end

---A name is shown and matched exactly as given, so it must be printable.
---@param name any
---@param what string
---@return string
function object.checkName(name, what)
  name = tostring(check.value(name, "string|integer", what))
  if
    name == ""
    or #name > 1024
    or not utf8.len(name)
    or name:find("[%z\1-\31\127]")
    or name:find("\194[\128-\159]")
  then
    check.fail("%s must be 1 to 1024 bytes of UTF-8 without control characters", what)
  end
  return name
end

---@param handle lunette.Object
---@return string?
function object.name(handle)
  if core.status(handle[2], handle[1]) then rawset(handle, 3, object.read(handle[2], handle[1], "name")) end
  return rawget(handle, 3)
end

---@param handle lunette.Object
---@param name? string
function object.rename(handle, name)
  object.write(handle[2], object.id(handle, handle[2]), "name", name)
  rawset(handle, 3, name)
  core.emit(handle[2], handle[1], "renamed")
end

---Makes the handles of a kind: `methods`, and for each field that is read like a value a function in `getters`.
---@param kind lunette.Kind
---@param methods table
---@param getters table<string, fun(self: any): any>
---@param label fun(self: any): string
function object.define(kind, methods, getters, label)
  methods.get, methods.set = Object.get, Object.set
  function getters.closed(self)
    return not core.status(kind, self[1])
  end
  function getters.lastUsed(self)
    return (select(3, core.status(kind, self[1])))
  end
  classes[kind] = {
    __name = kind,
    __index = function(self, name)
      if getters[name] then return getters[name](self) end
      return methods[name] or check.unknown(kind .. " field", name, check.merge(methods, getters))
    end,
    __newindex = function(_, name)
      check.fail(
        "cannot assign to the field '%s' of a %s; its methods change it, and `set` stores your own data",
        name,
        kind
      )
    end,
    __tostring = function(self)
      return kind .. " " .. label(self)
    end,
  }
end

---Adds getters for the fields that `state` reads. A field named in `kinds` holds an object.
---@param getters table
---@param kind lunette.Kind
---@param state fun(id: integer, name: string): any
---@param names string
---@param kinds table<string, lunette.Kind>
function object.expose(getters, kind, state, names, kinds)
  for name in names:gmatch("%S+") do
    getters[name] = function(self)
      local value = state(object.id(self, kind), name)
      if kinds[name] then return object.wrap(kinds[name], value) end
      return value
    end
  end
end

return object
