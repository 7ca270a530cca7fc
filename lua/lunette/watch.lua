-- `lunette.watch`: changes to a file, or to anything under a folder. Linux watches one folder at a time.
local check = require "lunette.check"
local events = require "lunette.events"
local launch = require "lunette.launch"
local paths = require "lunette.paths"
local scope = require "lunette.scope"
local task = require "lunette.task"
local uv = require "luv"

local SETTLE_MS, FOLDERS_PER_TURN = 100, 50

---@class lunette.Watcher
---@field root string
---@field only? string the one name in `root` that counts, if a file is watched
---@field ignore? lunette.Pattern
---@field folders table<string, any> a luv handle for each
---@field changed table<string, true>
---@field handle lunette.Handle
---@field fn function
---@field what string
---@field busy? boolean
---@field stopTimer? function
local Watcher = {}
Watcher.__index = Watcher

---@param path string
---@return boolean
function Watcher:counts(path)
  local name = path:match("[^/]*$")
  if self.only then return name == self.only end
  if name:find("^%.") or name:find("~$") then return false end
  return not (self.ignore and self.ignore:find(path:sub(#self.root + 2)))
end

function Watcher:schedule()
  if self.stopTimer then self.stopTimer() end
  self.stopTimer = task.after(SETTLE_MS, function()
    if self.busy then return end
    if scope.isActive(self) then return events.call(self) end
    if self.handle.scope.handles[self.handle] then self:schedule() end -- its config is still loading
  end)
end

---Watches a folder and those under it, waiting now and then. One that has been replaced is watched anew.
---@param top string
function Watcher:add(top)
  local queue = { top }
  for i, folder in ipairs(queue) do
    if i % FOLDERS_PER_TURN == 0 then task.sleep(0) end
    if not self.handle.scope.handles[self.handle] then return end
    self:drop(folder)
    self.folders[folder] = assert(uv.new_fs_event())
    local _, problem, code = self.folders[folder]:start(folder, {}, function(_, name)
      local path = paths.resolve("./" .. (name or ""), folder)
      if not self:counts(path) then return end
      self.changed[path] = true
      self:schedule()
    end)
    if code == "ENOSPC" or code == "EMFILE" then
      check.fail("cannot watch %s: the system's limit on watches is reached (%s)", folder, problem)
    end
    for _, name in ipairs(self.only and {} or paths.list(folder)) do
      local path = paths.resolve("./" .. name, folder)
      queue[#queue + 1] = self:counts(path) and (uv.fs_lstat(path) or {}).type == "directory" and path or nil
    end
  end
end

---@param folder string
function Watcher:drop(folder)
  if self.folders[folder] then self.folders[folder]:close() end
  self.folders[folder] = nil
end

---Follows folders that have come and gone.
---@return string[] changed
function Watcher:take()
  local list = {}
  for path in pairs(self.changed) do
    list[#list + 1] = path
  end
  self.changed = {}
  table.sort(list)
  for _, path in ipairs(self.only and {} or list) do
    self:drop(path)
    if (uv.fs_lstat(path) or {}).type == "directory" then self:add(path) end
  end
  return list
end

---@param path string
---@param fn fun(changed: string[])
---@param options? table
---@return lunette.Handle
return function(path, fn, options)
  local ignore = check.fields(options, { ignore = "string" }).ignore
  check.value(fn, "function", "the handler")
  local root, problem = uv.fs_realpath(paths.resolve(check.value(path, "string", "path"), launch.callerCwd()))
  if not root then check.fail("cannot watch %s: %s", path, problem) end
  local self = setmetatable({ root = root, folders = {}, changed = {} }, Watcher)
  self.what, self.ignore = "the watch of " .. path, ignore and check.pattern(ignore)
  if uv.fs_stat(root).type ~= "directory" then
    self.root, self.only = paths.parent(root), root:match("[^/]*$")
  end
  function self.fn()
    self.busy = true
    local _ <close> = task.finally(function()
      self.busy = false
      if next(self.changed) then self:schedule() end
    end)
    fn(self:take())
  end
  self.handle = scope.register(function()
    for folder in pairs(self.folders) do
      self:drop(folder)
    end
  end)
  local failed <close> = task.finally(function()
    self.handle:cancel()
  end)
  self:add(self.root)
  failed[1] = false
  return self.handle
end
