-- The server's log, in its state folder.
local paths = require "lunette.paths"
local uv = require "luv"

local BYTES_MAX = 4 << 20

local log = {}

---@return string
function log.path()
  return paths.state() .. "/log"
end

---A log that cannot be written is no reason to fail.
---@param text string
function log.write(text)
  if not paths.setup.socket then return end
  local path = log.path()
  local stat = uv.fs_stat(path)
  if not stat then paths.makeFolder(paths.state()) end
  if stat and stat.size > BYTES_MAX then uv.fs_rename(path, path .. ".old") end
  local fd = uv.fs_open(path, "a", tonumber("600", 8))
  if not fd then return end
  uv.fs_write(fd, os.date("%Y-%m-%d %H:%M:%S ") .. text:sub(1, 65536):gsub("\n$", "") .. "\n")
  uv.fs_close(fd)
end

return log
