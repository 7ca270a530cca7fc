-- `require` and the globals. lunette's own modules keep the globals that Lua began with, and each config gets a fresh copy,
-- so nothing that users assign can break the server or outlast a reload.
local check = require "lunette.check"
local events = require "lunette.events"
local paths = require "lunette.paths"
local scope = require "lunette.scope"
local task = require "lunette.task"
local uv = require "luv"

local OWN = _ENV
local REGISTRY, GLOBALS = debug.getregistry(), 2 -- where `load` and its kind find the globals
local LIBRARIES = { "coroutine", "debug", "io", "math", "os", "string", "table", "utf8" }

local modules = {}

---All that one config has brought in.
---@class lunette.World
---@field roots string[] the folders in which `require` finds the user's modules
---@field onFile fun(path: string) is told of each file that is read, or looked for in vain
---@field names table<string, true> of its modules
---@field globals table
local world

---How modules are searched for before any config has had its say.
local pristine

---The task that is loading each module.
---@type table<string, lunette.Coroutine?>
local loading = {}

---@param name string
---@param loader function
---@param where any
local function run(name, loader, where)
  loading[name] = task.current()
  local _ <close> = task.finally(function()
    loading[name] = nil
    events.signal("required " .. name)
  end)
  local value = loader(name, where)
  if value ~= nil or package.loaded[name] == nil then package.loaded[name] = value == nil or value end
  return package.loaded[name], where
end

---Waits while another task loads the module.
---@param name string
---@return any module
local function loaded(name)
  while loading[name] and not package.loaded[name] do
    if loading[name] == task.current() then check.fail("module '%s' requires itself", name) end
    events.await("required " .. name)
  end
  return package.loaded[name]
end

---@param name string
---@param searchers function[]
---@param missing string[] files that were tried already
---@return function loader
---@return any where
local function search(name, searchers, missing)
  local tried = {}
  for i, path in ipairs(missing) do
    tried[i] = ("\n\tno file '%s'"):format(path)
  end
  for _, searcher in ipairs(searchers) do
    local loader, where = searcher(name)
    if type(loader) == "function" then return loader, where end
    tried[#tried + 1] = loader and "\n\t" .. loader
  end
  for _, path in ipairs(missing) do
    world.onFile(path)
  end
  error(("%smodule '%s' not found:%s"):format(check.where(), name, table.concat(tried)), 0)
end

---Our modules, and what they register as they load, stay for good, whoever needed them first. But a file of config/ that
---the user asks for, such as a preset, is part of the user's config.
---@param name string
---@param byUser? boolean
---@return any module
---@return any where
local function requireOwn(name, byUser)
  if loaded(name) then return package.loaded[name] end
  local loader, where = search(name, pristine.searchers, {})
  if debug.getinfo(loader, "S").what == "main" then debug.setupvalue(loader, 1, OWN) end
  local context = task.context()
  local owner = context.scope
  if name:find("^lunette%.config%.") and (byUser or not scope.current().active) then
    world.names[name] = true
    return run(name, loader, where)
  end
  context.scope = scope.permanent
  local _ <close> = task.finally(function()
    context.scope = owner
  end)
  return run(name, loader, where)
end

---Compiles the text of a user's file, which may begin with a byte-order mark and a `#!` line.
---@param source string
---@param name string
---@param env? table
---@return function? chunk
---@return string? problem
function modules.load(source, name, env)
  source = source:gsub("^\u{feff}", ""):gsub("^#[^\r\n]*", "")
  local chunk, problem = load(source, name, "t", env or world.globals)
  if problem and (tonumber(problem:match("'<\\(%d+)>'$") or "") or 0) > 127 then
    problem = problem
      .. " (outside strings and comments Lua is ASCII: look for a no-break space or a curly quote)"
  end
  return chunk, problem
end

---Compiles a file of the config, which is then watched.
---@param path string
---@return function
function modules.compile(path)
  world.onFile(path)
  local source, problem = paths.read(path)
  if not source then error("cannot read " .. problem, 0) end
  local chunk, message = modules.load(source, "@" .. path)
  return chunk or error(message, 0)
end

---Runs a file as the user's module of that name, unless that has been done. It cannot replace one of Lua's or ours.
---@param name string
---@param path string
---@return any module
---@return any where
function modules.requireFile(name, path)
  if loaded(name) then
    return world.names[name] and package.loaded[name] or modules.compile(path)(name, path)
  end
  world.names[name] = true
  return run(name, modules.compile(path), path)
end

---Lua's `require`, but it looks beside the config first, and a module may wait while it loads.
---@param name string
---@return any module
---@return any where
local function requireUsers(name)
  if check.value(name, "string", "the module's name") == "luv" then name = "lunette.uv" end
  if name:find("^lunette%f[.%z]") then return requireOwn(name, true) end
  if loaded(name) then return package.loaded[name] end
  local relative, missing = name:gsub("%.", "/"), {}
  for _, root in ipairs(world.roots) do
    for _, path in ipairs { root .. "/" .. relative .. ".lua", root .. "/" .. relative .. "/init.lua" } do
      if uv.fs_stat(path) then return modules.requireFile(name, path) end
      missing[#missing + 1] = path
    end
  end
  local loader, where = search(name, package.searchers, missing)
  world.names[name] = true
  return run(name, loader, where)
end

---Makes `new` the world in force. In lunette's own modules the name `_G` stands for the user's globals.
---@param new lunette.World
local function enter(new)
  world, REGISTRY[GLOBALS], package.loaded._G = new, new.globals, new.globals
  rawset(OWN, "_G", new.globals)
  setmetatable(string, { __index = rawget(new.globals, "string") }) -- for methods that the user adds
end

---@return table<string, any> taken the modules of the world in force
local function unload()
  local taken = {}
  for name in pairs(world.names) do
    taken[name], package.loaded[name] = package.loaded[name], nil
  end
  return taken
end

---@param fields table
local function setSearch(fields)
  for _, name in ipairs { "path", "cpath", "searchers" } do
    package[name] = name == "searchers" and check.merge(fields[name]) or fields[name]
  end
end

---Starts afresh, with new globals and none of the user's modules.
---@param roots string[]
---@param onFile fun(path: string)
---@return function undo brings back what was there before
function modules.renew(roots, onFile)
  local old, oldModules, oldSearch = world, world and unload(), check.merge(package)
  local globals = check.merge(OWN, { require = requireUsers, lunette = package.loaded.lunette })
  globals._G = globals
  for _, name in ipairs(LIBRARIES) do
    globals[name] = check.merge(OWN[name])
  end
  enter { roots = roots, onFile = onFile, names = {}, globals = globals }
  setSearch(pristine)
  return function()
    unload()
    for name, value in pairs(oldModules) do
      package.loaded[name] = value
    end
    setSearch(oldSearch)
    old.onFile = onFile
    enter(old)
  end
end

---Drops `./?.lua` and its kind: no code is loaded from wherever the server happened to start.
---@param path string
---@return string
local function absoluteOnly(path)
  return (((";" .. path):gsub(";[^/;][^;]*", "")):sub(2))
end

function modules.install()
  pristine =
    { path = absoluteOnly(package.path), cpath = absoluteOnly(package.cpath), searchers = package.searchers }
  rawset(OWN, "require", requireOwn)
  modules.renew({}, function() end)
end

return modules
