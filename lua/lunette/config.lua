-- Loads the user's config and plugins, all or nothing, and again when their files change.
local events = require "lunette.events"
local options = require "lunette.options"
local paths = require "lunette.paths"
local scope = require "lunette.scope"
local task = require "lunette.task"
local uv = require "luv"

local SETTLE_MS = 200

local config = {}

---Why the config in its file is not the one in force.
---@type string?
config.problem = nil

---The folders in which `require` finds the user's modules.
---@type string[]
local roots = {}

---What the config in force has brought in, which the next one must not find.
---@class lunette.Footprint
---@field modules table<string, true>
---@field globals table<any, true>
local footprint = { modules = {}, globals = {} }

---@type table<string, true>
local files = {}

---@param name string
---@return function|string|nil
---@return string?
local function findModule(name)
  if name:find("^lunette%.config%.") then footprint.modules[name] = true end
  local relative, tried = name:gsub("%.", "/"), {}
  for _, root in ipairs(name:find("^lunette%f[.%z]") and {} or roots) do
    for _, path in ipairs { root .. "/" .. relative .. ".lua", root .. "/" .. relative .. "/init.lua" } do
      if uv.fs_stat(path) then
        files[path], footprint.modules[name] = true, true
        local chunk, message = loadfile(path, "t")
        return chunk or error(message, 0), path
      end
      tried[#tried + 1] = ("no file '%s'"):format(path)
    end
  end
  return tried[1] and table.concat(tried, "\n\t")
end
table.insert(package.searchers, 2, findModule)

---@param path string
---@return any
local function runFile(path, ...)
  files[path] = true
  local chunk, message = loadfile(path, "t")
  if not chunk then error(message, 0) end
  return chunk(...)
end

---Plugins come first, so that the user's own file has the last word.
---@param file string
---@param required boolean
local function runAll(file, required)
  local folder, plugins = paths.parent(file), {}
  roots, files[file] = { folder .. "/lua", folder .. "/plugins" }, true
  for _, entry in ipairs(paths.list(folder .. "/plugins")) do
    local path = folder .. "/plugins/" .. entry
    local main = entry:find("%.lua$") and (uv.fs_stat(path) or {}).type == "file" and path
      or path .. "/init.lua"
    if not entry:find("^%.") then
      if main ~= path then table.move({ path .. "/lua", path }, 1, 2, #roots + 1, roots) end
      files[main] = true
      plugins[#plugins + 1] = uv.fs_stat(main) and { name = entry:gsub("%.lua$", ""), main = main } or nil
    end
  end
  for _, plugin in ipairs(plugins) do
    if not footprint.modules[plugin.name] then
      local value = runFile(plugin.main, plugin.name, plugin.main)
      if package.loaded[plugin.name] == nil then
        footprint.modules[plugin.name], package.loaded[plugin.name] = true, value == nil or value
      end
    end
  end
  if required or uv.fs_lstat(file) then runFile(file) end
end

---Takes the keys out of a table, and returns what they held.
---@param holder table
---@param keys table<any, true>
---@return table
local function lift(holder, keys)
  local lifted = {}
  for key in pairs(keys) do
    lifted[key], holder[key] = holder[key], nil
  end
  return lifted
end

---@type lunette.Coroutine?
local loading

---Runs a config in place of the one in force. If it fails, nothing has changed.
---@param file string
---@param required boolean a missing file is an error
---@return boolean? ok
---@return string? message
---@return string? traceback
function config.load(file, required)
  if loading then task.cancel(loading) end
  local staged, spawned = scope.new(false), {}
  staged.options = {}
  scope.register(function()
    for running in pairs(spawned) do
      task.cancel(running)
    end
  end, staged)
  local old = { footprint = footprint, roots = roots, path = package.path, cpath = package.cpath }
  old.modules, old.globals = lift(package.loaded, footprint.modules), lift(_G, footprint.globals)
  footprint = { modules = {}, globals = {} }
  local known = require("lunette.check").merge(_G)
  return task.await(function(wake)
    local function onDone(ok, message, traceback)
      for name in pairs(_G) do
        footprint.globals[name] = known[name] == nil or nil
      end
      if ok then
        scope.replaceConfig(staged)
        options.reset(staged.options)
        return wake(true)
      end
      scope.cancel(staged)
      lift(package.loaded, footprint.modules)
      lift(_G, footprint.globals)
      for holder, values in pairs { [package.loaded] = old.modules, [_G] = old.globals } do
        for name, value in pairs(values) do
          holder[name] = value
        end
      end
      footprint, roots, package.path, package.cpath = old.footprint, old.roots, old.path, old.cpath
      wake(nil, message == "cancelled" and "a newer reload took over" or tostring(message), traceback)
    end
    local context = { scope = staged, spawned = spawned, caller = task.context().caller }
    loading = task.start({ context = context, onDone = onDone }, runAll, file, required)
  end)
end

---@type table[]
local watchers = {}
local stopTimer

---Watches folders and not files, because editors save by renaming; and both ends of a symlink.
local function watch()
  for _, watcher in ipairs(watchers) do
    watcher:close()
  end
  watchers = {}
  local plugins = paths.configFolder() .. "/plugins"
  local folders = {
    [plugins] = setmetatable({}, {
      __index = function(_, name)
        return not name:find("^%.") and not name:find("~$")
      end,
    }),
  }
  files[plugins], files[paths.configFile()] = true, true
  for file in pairs(files) do
    for _, path in ipairs { file, uv.fs_realpath(file) or nil } do
      local folder = paths.parent(path)
      folders[folder] = folders[folder] or {}
      folders[folder][path:match("[^/]*$")] = true
    end
  end
  for folder, names in pairs(folders) do
    watchers[#watchers + 1] = assert(uv.new_fs_event())
    watchers[#watchers]:start(folder, {}, function(_, name)
      if not (name and names[name] and options.values.autoReload) then return end
      if stopTimer then stopTimer() end
      stopTimer = task.after(SETTLE_MS, function()
        -- An editor that has moved the file away has not finished; its new file will bring us back.
        if uv.fs_stat(paths.configFile()) or not config.hadFile then
          task.start({ context = {} }, config.reload)
        end
      end)
    end)
  end
end

---Loads the user's config, and has an error shown.
---@return boolean? ok
---@return string? message
function config.start()
  files = {}
  config.hadFile = uv.fs_stat(paths.configFile()) ~= nil
  local ok, message, traceback =
    config.load(paths.configFile(), paths.setup.config ~= nil and paths.setup.config ~= "/dev/null")
  config.problem = message
  watch()
  if not ok then events.report("config error: " .. message, traceback) end
  return ok, message
end

---@return boolean? ok
---@return string? message
function config.reload()
  if stopTimer then stopTimer() end
  local ok, message = config.start()
  if ok then events.emit("configReloaded", {}) end
  return ok, message
end

return config
