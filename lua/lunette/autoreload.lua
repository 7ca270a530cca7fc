-- Notices when a file of the config has changed and its writes have settled.
local options = require "lunette.options"
local paths = require "lunette.paths"
local task = require "lunette.task"
local uv = require "luv"

local SETTLE_MS, LINKS_MAX = 200, 16

local autoreload = {}

---How each file looked when it was read.
---@type table<string, string>
local stamps = {}

---For each folder that is watched, the names that matter in it. `*` stands for all.
---@type table<string, table<string, true>>
local folders = {}

local watchers = {}
local onChange, loading, stopTimer, settle

local function schedule()
  if stopTimer then stopTimer() end
  stopTimer = task.after(SETTLE_MS, settle)
end

---@param path string
---@return string stamp that differs once the file is saved, or the plugins in a folder are others
local function stamp(path)
  local stat = uv.fs_stat(path)
  if not stat then return "" end
  if stat.type == "directory" then return table.concat(paths.plugins(path), "/") end
  return ("%d %d %d.%d"):format(stat.ino, stat.size, stat.mtime.sec, stat.mtime.nsec)
end

---@param folder string
---@param name string
local function watchName(folder, name)
  while not uv.fs_stat(folder) and folder ~= "/" do
    folder, name = paths.parent(folder), folder:match("[^/]*$")
  end
  -- The system has one watch for a folder, whatever the path to it, and names the folder itself if that moves.
  folder = uv.fs_realpath(folder) or folder
  if not folders[folder] then
    folders[folder] = { [folder:match("[^/]*$")] = true }
    local watcher = assert(uv.new_fs_event())
    watchers[#watchers + 1] = watcher
    local _, problem = watcher:start(folder, {}, function(_, changed)
      if folders[folder]["*"] or folders[folder][changed] then schedule() end
    end)
    if problem then
      require("lunette.log").write(("saving in %s will not reload: %s"):format(folder, problem))
    end
  end
  folders[folder][name] = true
end

---Watches the folder and not the file, because editors save by renaming; and every step of a symlink.
---@param path string
local function watchPath(path)
  for _ = 1, LINKS_MAX do
    watchName(paths.parent(path), path:match("[^/]*$"))
    local target = uv.fs_readlink(path)
    if not target then return end
    path = paths.resolve(target, paths.parent(path))
  end
end

---@param path string
local function watchFile(path)
  watchPath(path)
  if (uv.fs_stat(path) or {}).type == "directory" then watchName(path, "*") end
end

local function restartWatches()
  for _, watcher in ipairs(watchers) do
    watcher:close()
  end
  watchers, folders = {}, {}
  if uv.fs_readlink(paths.configFolder()) then watchPath(paths.configFolder()) end
end

---A config may write its own modules as it loads, so until then only the main file counts.
---@return boolean
local function hasChanged()
  for path, before in pairs(stamps) do
    if (not loading or path == paths.configFile()) and stamp(path) ~= before then return true end
  end
  return false
end

function settle()
  restartWatches() -- folders and links may have come or gone
  for path in pairs(stamps) do
    watchFile(path)
  end
  if not (options.values.autoReload and hasChanged()) then return end
  -- An editor that has moved the file away has not finished; its new file brings us back.
  local file = paths.configFile()
  if stamps[file] == "" or uv.fs_stat(file) then onChange() end
end

---Call before a config is loaded. From then on `fn` is called once a file that is noted has changed.
---@param fn function
function autoreload.begin(fn)
  if stopTimer then stopTimer() end
  stamps, onChange, loading = {}, fn, true
  restartWatches()
end

---Call just before a file is read.
---@param path string
function autoreload.note(path)
  if stamps[path] or not onChange then return end
  watchFile(path)
  stamps[path] = stamp(path)
end

---Call once the config has loaded or failed.
function autoreload.finish()
  loading = false
  if hasChanged() then schedule() end
end

return autoreload
