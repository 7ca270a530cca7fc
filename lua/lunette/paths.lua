-- Where lunette's files are.
local uv = require "luv"

local paths = {}

---How the server was started.
---@class lunette.Setup
---@field socket? string absent for a server apart, which has only its caller
---@field folder? string private, and beside the socket
---@field config? string
---@field binary string
---@field version string
---@field restored boolean
---@field skipConfig boolean
---@field layoutLost boolean
---@field screensLost boolean
paths.setup = nil

---@return string
function paths.home()
  return uv.os_homedir() or "/"
end

---@param variable string
---@param fallback string
---@return string
local function xdg(variable, fallback)
  local base = uv.os_getenv(variable)
  return (base and base:find("^/") and base or paths.home() .. fallback) .. "/lunette"
end

---@param path string
---@return string
function paths.parent(path)
  return path:match("^(.+)/[^/]*$") or path:find("^/") and "/" or "."
end

---Makes `path` absolute, and expands a leading `~`.
---@param path string
---@param base string
---@return string
function paths.resolve(path, base)
  if path == "~" or path:find("^~/") then return paths.home() .. path:sub(2) end
  if path:find("^/") then return path end
  path = path:gsub("^%./+", "")
  return (path == "." or path == "") and base or base:gsub("/$", "") .. "/" .. path
end

---@return string
function paths.configFile()
  return paths.setup.config or xdg("XDG_CONFIG_HOME", "/.config") .. "/init.lua"
end

---The folder that holds `lua/`, `plugins/` and `layouts/`.
---@return string
function paths.configFolder()
  return paths.parent(paths.configFile())
end

---The state folder that all servers share.
---@return string
function paths.stateRoot()
  return xdg("XDG_STATE_HOME", "/.local/state")
end

---A file name that stands for a path: its FNV-1a hash.
---@param path string
---@return string
function paths.digest(path)
  local hash = 0xcbf29ce484222325
  for i = 1, #path do
    hash = (hash ~ path:byte(i)) * 0x100000001b3
  end
  return ("%016x"):format(hash)
end

---The state folder of this socket.
---@return string
function paths.state()
  local socket = paths.setup.socket or "apart"
  return ("%s/%s-%s"):format(paths.stateRoot(), socket:match("[^/]*$"), paths.digest(socket))
end

---Makes a private folder and those above it.
---@param path string
---@return boolean? ok
---@return string? message
function paths.makeFolder(path)
  if uv.fs_stat(path) then return true end
  if paths.parent(path) ~= path then paths.makeFolder(paths.parent(path)) end
  return uv.fs_mkdir(path, tonumber("700", 8))
end

---Whether a path stands for a descriptor, which would be the server's and not its caller's.
---@param path string
---@return boolean
function paths.isDescriptor(path)
  return (path:find("^/dev/std%l+$") or path:find("^/dev/fd/") or path:find("^/proc/self/")) ~= nil
end

---Refuses what could block the server, such as a FIFO.
---@param path string
---@return string? text
---@return string? message
function paths.read(path)
  local kind = path ~= "/dev/null" and (uv.fs_stat(path) or {}).type or "file"
  if paths.isDescriptor(path) or kind ~= "file" and kind ~= "directory" then
    return nil, path .. ": not a regular file"
  end
  local file <close>, message = io.open(path, "rb")
  if not file then return nil, message end
  local text, problem = file:read("a")
  return text, problem and path .. ": " .. problem
end

---Replaces a private file atomically, making its folder if need be. A task waits, so that a slow disk stalls no pane.
---@param path string
---@param text string
---@param backup? string where the file before it is kept
---@return boolean? ok
---@return string? message
function paths.replace(path, text, backup)
  ---@return any result
  ---@return string? message
  local function call(operation, ...)
    if not require("lunette.task").current() then return operation(...) end
    local args = table.pack(...)
    local message, result = require("lunette.task").await(function(wake)
      args[args.n + 1] = wake
      operation(table.unpack(args, 1, args.n + 1))
    end)
    return not message and result or nil, message
  end
  paths.makeFolder(paths.parent(path))
  local draft = path .. ".new"
  uv.fs_unlink(draft) -- one that was left may have another mode, or still be written to
  local fd, message = uv.fs_open(draft, "w", tonumber("600", 8))
  if not fd then return nil, message end
  local ok = true
  while ok and #text > 0 do
    ok, message = call(uv.fs_write, fd, text, -1)
    text = text:sub((ok or 0) + 1)
  end
  if ok then
    ok, message = call(uv.fs_fsync, fd)
  end
  uv.fs_close(fd)
  if ok and backup then uv.fs_rename(path, backup) end
  if ok then
    ok, message = uv.fs_rename(draft, path)
  end
  if not ok then uv.fs_unlink(draft) end
  return ok, message
end

---The names in a folder, sorted; none if it cannot be read.
---@param path string
---@return string[]
function paths.list(path)
  local names, folder = {}, uv.fs_opendir(path, nil, 64) -- luv's fs_scandir leaks its request
  if not folder then return names end
  repeat
    local entries = folder:readdir()
    for _, entry in ipairs(entries or {}) do
      names[#names + 1] = entry.name
    end
  until not entries
  folder:closedir()
  table.sort(names)
  return names
end

---The names of the plugins in a folder, as files or folders, without what editors leave there.
---@param folder string
---@return string[]
function paths.plugins(folder)
  local names = {}
  for _, name in ipairs(paths.list(folder)) do
    local kind = not name:find("^%.") and (uv.fs_stat(folder .. "/" .. name) or {}).type
    names[#names + 1] = (kind == "directory" or kind == "file" and name:find("%.lua$")) and name or nil
  end
  return names
end

return paths
