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
local onChange, stopTimer, settle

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
    watcher:start(folder, {}, function(_, changed)
      if not (folders[folder]["*"] or folders[folder][changed]) then return end
      if stopTimer then stopTimer() end
      stopTimer = task.after(SETTLE_MS, settle)
    end)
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

---Watches anew, since folders and links may have come or gone.
---@return boolean changed
local function watchAll()
  for _, watcher in ipairs(watchers) do
    watcher:close()
  end
  watchers, folders = {}, {}
  if uv.fs_readlink(paths.configFolder()) then watchPath(paths.configFolder()) end
  local changed = false
  for path, before in pairs(stamps) do
    watchPath(path)
    if (uv.fs_stat(path) or {}).type == "directory" then watchName(path, "*") end
    changed = changed or stamp(path) ~= before
  end
  return changed
end

function settle()
  if not (onChange and watchAll() and options.values.autoReload) then return end
  -- An editor that has moved the file away has not finished; its new file brings us back.
  local file = paths.configFile()
  if stamps[file] == "" or uv.fs_stat(file) then onChange() end
end

---Call just before a file is read.
---@param path string
function autoreload.note(path)
  if stamps[path] then return end
  stamps[path] = stamp(path)
  if onChange then watchPath(path) end
end

---Forgets the files, before a config is loaded.
function autoreload.stop()
  if stopTimer then stopTimer() end
  stamps, onChange = {}, nil
end

---Calls `fn` once a file that was noted has changed, as it may have already.
---@param fn function
function autoreload.start(fn)
  onChange = fn
  if watchAll() then stopTimer = task.after(SETTLE_MS, settle) end
end

return autoreload
