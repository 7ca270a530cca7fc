-- lua5.4 cmake/includes.lua FILE...: checks that each folder of src includes only what it may use, and that
-- config/ requires only the public API and itself.

-- Besides itself and base. A name is a folder of src, one header of such a folder, or a library below.
local MAY_USE = {
  base = "",
  keys = "",
  term = "utf8proc compressor",
  proc = "libuv",
  wire = "libuv",
  mux = "keys term proc libuv pcre2",
  api = "mux keys term proc libuv luv lua pcre2",
  client = "term wire proc/system.h libuv curses",
  keeper = "wire proc/system.h libuv",
  server = "api mux keys term proc wire keeper libuv",
}

local LIBRARY_OF_HEADER = {
  ["uv.h"] = "libuv",
  ["luv.h"] = "luv",
  ["lua.h"] = "lua",
  ["lauxlib.h"] = "lua",
  ["lualib.h"] = "lua",
  ["curses.h"] = "curses",
  ["ncurses.h"] = "curses",
  ["term.h"] = "curses",
  ["utf8proc.h"] = "utf8proc",
  ["pcre2.h"] = "pcre2",
  ["lz4.h"] = "compressor",
  ["lz4hc.h"] = "compressor",
  ["zstd.h"] = "compressor",
}

---Returns the folder or library that an include belongs to, or nothing for the C library and generated headers.
local function ownerOf(bracket, header)
  if bracket == "<" then return LIBRARY_OF_HEADER[header:match("[^/]*$")] end
  local folder = header:gsub("^%.%./", ""):match("^(%w+)/")
  if MAY_USE[folder] then return folder end
  return header ~= "term.h" and LIBRARY_OF_HEADER[header] or nil
end

local faults = 0
local function report(format, ...)
  io.stderr:write(format:format(...), "\n")
  faults = faults + 1
end

local function check(path, folder)
  local allowed = { [folder] = true, base = true }
  for name in MAY_USE[folder]:gmatch("%S+") do
    allowed[name] = true
  end
  local number = 0
  for line in io.lines(path) do
    number = number + 1
    local bracket, header = line:match('^%s*#%s*include%s*([<"])(.-)[>"]')
    local owner = header and ownerOf(bracket, header)
    if owner and not allowed[owner] and not allowed[header] then
      report("%s:%d: src/%s may not include %s", path, number, folder, header)
    end
  end
end

local function checkConfig(path)
  local number = 0
  for line in io.lines(path) do
    number = number + 1
    for rest in line:gsub("%-%-.*", ""):gmatch("%f[%w_]require%f[^%w_]()") do
      local name = line:match("^[ (,]*[\"']([%w_.]*)", rest) or "a computed name"
      if name ~= "lunette" and not name:find("^lunette%.config%.") then
        report("%s:%d: config may not require %s", path, number, name)
      end
    end
  end
end

for _, path in ipairs(arg) do
  local folder = path:match("^src/([^/]+)/")
  if path:find("^config/") then
    checkConfig(path)
  elseif MAY_USE[folder] then
    check(path, folder)
  elseif folder then
    report("%s: cmake/includes.lua does not say what src/%s may use", path, folder)
  end
end
os.exit(faults == 0)
