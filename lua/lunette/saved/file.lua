-- Saved sessions on disk. Each has a file of its own, named by a random token, so no server ever writes over the save of
-- a session that it does not hold.
local json = require "lunette.json"
local paths = require "lunette.paths"
local uv = require "luv"

local VERSION = 1
local BYTES_MAX = 256 << 20

---@class lunette.Save
---@field version integer
---@field layout table as `layout.describe` gives it
---@field origin? lunette.Origin the layout file that the session came from, without its text
---@field panes lunette.SavedPane[] one for each of `file.leaves`
---@field lacksEnv? boolean some `env` was left out
---@field optedIn string the options that let more be saved

---@class lunette.SavedPane
---@field source? { place: string, alias?: string } which pane of the layout file it is
---@field text? string with escape sequences for its styles

---What was found under one token.
---@class lunette.Found
---@field token string
---@field path string
---@field time number when it was written, in seconds
---@field save? lunette.Save the newest that can be read
---@field problem? string why the newest cannot be

local file = {}

---@return string
local function folder()
  return paths.state() .. "/sessions"
end

---@param token string
---@return string path
---@return string previous the good save before it
function file.paths(token)
  local path = ("%s/%s.json"):format(folder(), token)
  return path, path .. ".old"
end

---The tables of a layout that stand for panes, in the order of `Session:panes`.
---@param node table
---@param leaves? table[]
---@return table[] leaves
function file.leaves(node, leaves)
  leaves = leaves or {}
  leaves[#leaves + 1] = not (node.windows or node.panes) and node or nil
  for _, list in ipairs { "windows", "panes", "floats" } do
    for _, child in ipairs(node[list] or {}) do
      file.leaves(child, leaves)
    end
  end
  return leaves
end

---@param path string
---@return lunette.Save? save
---@return string? problem
local function read(path)
  local stat = uv.fs_stat(path)
  if not stat then return nil end
  if stat.type ~= "file" or stat.size > BYTES_MAX then return nil, path .. " is not a saved session" end
  local text, message = paths.read(path)
  if not text then return nil, "cannot read " .. message end
  local ok, save = pcall(json.decode, (text:gsub("^\239\187\191", "")))
  save = ok and type(save) == "table" and save or {}
  local version, layout = save.version, save.layout
  if math.type(version) and version > VERSION then
    return nil,
      ("%s was saved by a newer lunette (format %s; this one reads %d)"):format(path, version, VERSION)
  end
  if
    version == VERSION
    and type(layout) == "table"
    and type(layout.name) == "string"
    and type(save.panes) == "table"
  then
    return save
  end
  return nil, path .. " is cut short or damaged"
end

---@param path string
---@return number? seconds
local function writtenAt(path)
  local stat = uv.fs_stat(path)
  return stat and stat.mtime.sec + stat.mtime.nsec / 1e9
end

---Reads every save but those of `running`.
---@param running table<string, any> by token
---@return lunette.Found[] found oldest first
function file.list(running)
  local found, seen = {}, {}
  for _, name in ipairs(paths.list(folder())) do
    local token = name:gsub("%.old$", ""):match("^(.+)%.json$")
    if token and not seen[token] and not running[token] then
      seen[token] = true
      local path, previous = file.paths(token)
      local save, problem = read(path)
      if not save then
        local older
        save, older = read(previous)
        problem = problem or older
      end
      local time = writtenAt(path) or writtenAt(previous) or 0
      found[#found + 1] = { token = token, path = path, time = time, save = save, problem = problem }
    end
  end
  table.sort(found, function(a, b)
    return a.time < b.time or a.time == b.time and a.token < b.token
  end)
  return found
end

---Replaces a save. The one before is kept, unless it holds what the options no longer allow.
---@param token string
---@param save table without its version
---@return boolean? ok
---@return string? problem
function file.write(token, save)
  local path, previous = file.paths(token)
  local text, before =
    ('{"version":%d,%s\n'):format(VERSION, json.encode(save, { bytes = true }):sub(2)), paths.read(path)
  if text == before then return true end
  local keep = not before or before:match('"optedIn":"(.-)"') == save.optedIn
  if not keep then uv.fs_unlink(previous) end
  return paths.replace(path, text, keep and previous or nil)
end

---Removes a save, the one before it, and a draft that is being written.
---@param token string
function file.remove(token)
  local path, previous = file.paths(token)
  for _, name in ipairs { path .. ".new", previous, path } do
    uv.fs_unlink(name)
  end
end

return file
