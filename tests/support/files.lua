-- Files and folders for specs and benchmarks.
local uv = require("luv")

local files = {}

---Returns the contents, or nil and why.
function files.read(path)
  local file <close>, message = io.open(path, "rb")
  if not file then return nil, message end
  return file:read("a")
end

function files.makeFolder(path)
  if path == "" or uv.fs_stat(path) then return end
  files.makeFolder(path:match("^(.*)/") or "")
  assert(uv.fs_mkdir(path, tonumber("700", 8)))
end

---Makes the folders above it too. A text that starts with #! becomes executable. Returns the path.
function files.write(path, text)
  files.makeFolder(path:match("^(.*)/") or "")
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(text))
  if text:find("^#!") then assert(uv.fs_chmod(path, tonumber("755", 8))) end
  return path
end

---Returns the sorted names in a folder, and none if it is missing.
function files.list(path)
  local names, scan = {}, uv.fs_scandir(path)
  if not scan then return names end
  for name in uv.fs_scandir_next, scan do
    names[#names + 1] = name
  end
  table.sort(names)
  return names
end

function files.remove(path)
  local stat = uv.fs_lstat(path)
  if stat and stat.type == "directory" then
    uv.fs_chmod(path, tonumber("700", 8))
    for _, name in ipairs(files.list(path)) do
      files.remove(path .. "/" .. name)
    end
  end
  os.remove(path)
end

---Makes a private folder. It is under /tmp because the path of a socket must be short.
function files.temporaryFolder()
  return assert(uv.fs_realpath(assert(uv.fs_mkdtemp("/tmp/lunette-spec-XXXXXX"))))
end

---Returns the full path of a program on the PATH.
function files.which(program)
  if program:find("/") then return program end
  for folder in os.getenv("PATH"):gmatch("[^:]+") do
    if uv.fs_access(folder .. "/" .. program, "x") then return folder .. "/" .. program end
  end
  error(program .. " is not installed", 2)
end

return files
