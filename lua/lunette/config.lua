-- Loads the user's config and plugins, all or nothing.
local autoreload = require "lunette.autoreload"
local check = require "lunette.check"
local events = require "lunette.events"
local modules = require "lunette.modules"
local options = require "lunette.options"
local paths = require "lunette.paths"
local scope = require "lunette.scope"
local task = require "lunette.task"
local uv = require "luv"

local SUPERSEDED = "a newer reload took over"

local config = {}

---Why the config in its file is not the one in force.
---@type string?
config.problem = nil

---Anyone can put a `plugins` folder beside a config that lies in /tmp.
---@param folder string
---@return string folder
local function trusted(folder)
  local stat = uv.fs_stat(folder)
  if stat and stat.uid ~= 0 and stat.uid ~= uv.getuid() then
    error(folder .. " belongs to another user, so nothing was run", 0)
  end
  return folder
end

---Plugins come first, so that the user's own file has the last word.
---@param file string
---@param required boolean
---@param roots string[]
local function runAll(file, required, roots)
  local folder, plugins = paths.parent(file) .. "/plugins", {}
  autoreload.note(file)
  autoreload.note(folder)
  roots[1], roots[2] = trusted(paths.parent(file) .. "/lua"), trusted(folder)
  for _, entry in ipairs(paths.plugins(folder)) do
    local path = folder .. "/" .. entry
    if (uv.fs_stat(path) or {}).type == "directory" then
      table.move({ path .. "/lua", path }, 1, 2, #roots + 1, roots)
      path = path .. "/init.lua"
    end
    autoreload.note(path)
    plugins[#plugins + 1] = uv.fs_stat(path) and { name = entry:gsub("%.lua$", ""), path = path } or nil
  end
  for _, plugin in ipairs(plugins) do
    modules.requireFile(plugin.name, plugin.path)
  end
  if required or uv.fs_lstat(file) then modules.compile(file)() end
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
  local staged, roots = scope.new(false), {}
  local context = { scope = staged, spawned = {}, running = {}, caller = task.context().caller }
  staged.options = {}
  scope.register(function()
    task.cancelAll(context)
  end, staged)
  local undo = modules.renew(roots, autoreload.note)
  return task.await(function(wake)
    local function onDone(ok, message, traceback)
      local status = loading and loading.exitStatus or 0
      if ok and status == 0 then
        scope.replaceConfig(staged)
        options.reset(staged.options)
        return wake(true)
      end
      scope.cancel(staged)
      undo()
      if ok then return wake(nil, ("%s: ended by os.exit(%d)"):format(file, status)) end
      wake(nil, loading and loading.cancelled and SUPERSEDED or events.describe(message), traceback)
    end
    task.start({ context = context, onDone = onDone }, function()
      loading = task.current()
      runAll(file, required, roots)
    end)
  end)
end

---@param reloading boolean
---@return boolean? ok
---@return string? message
local function apply(reloading)
  local file = paths.configFile()
  if file ~= "/dev/null" and not paths.isDescriptor(file) then -- /dev is never quiet
    autoreload.begin(function()
      task.start({ context = {} }, config.reload)
    end)
  end
  local ok, message, traceback = config.load(file, paths.setup.config ~= nil)
  if message == SUPERSEDED then return nil, message end
  config.problem = message
  autoreload.finish()
  if not ok then events.report("config error: " .. message, traceback) end
  if ok and reloading then events.emit("configReloaded", {}) end
  return ok, message
end

---Loads the user's config, and has an error shown.
function config.start()
  apply(false)
end

---It ends the work even if its caller is cancelled, as one that the old config had started is.
---@return boolean? ok
---@return string? message
function config.reload()
  local own = task.context()
  if loading and task.isRunning(loading) then check.fail("a config cannot reload as it loads") end
  return task.await(function(wake)
    task.start({ context = { caller = own.caller, client = own.client } }, function()
      task.sleep(0) -- so that a handler of configReloaded that reloads does not recurse
      wake(apply(true))
    end)
  end)
end

return config
