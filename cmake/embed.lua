-- Writes the C file that holds lua/, config/ and argparse as bytecode, and share/shell as lunette.files.
-- Usage: embed.lua OUTPUT ROOT FILE...
local output, root = arg[1], arg[2]

local function read(path)
  local file <close> = assert(io.open(root .. "/" .. path, "rb"))
  return file:read("a")
end

local modules, files = {}, {}
local function add(name, source, chunkName)
  modules[#modules + 1] = { name = name, bytecode = string.dump(assert(load(source, chunkName))) }
end

for i = 3, #arg do
  local path = arg[i]
  if path:match("^share/") then
    files[#files + 1] = ("[%q] = %q,"):format(path, read(path))
  else
    local file = path:gsub("^lua/", ""):gsub("^config/", "lunette/config/")
    add(file:gsub("%.lua$", ""):gsub("/init$", ""):gsub("/", "."), read(path), "=" .. file)
  end
end
-- Compiling argparse would take a fifth of the start-up.
local argparse = assert(loadfile(assert(package.searchpath("argparse", package.path))))
modules[#modules + 1] = { name = "argparse", bytecode = string.dump(argparse, true) }
add("lunette.files", "return {" .. table.concat(files) .. "}", "=lunette/files")

local out <close> = assert(io.open(output, "w"))
out:write('#include "api/embedded.h"\n')
for i, module in ipairs(modules) do
  local bytes = module.bytecode:gsub(".", function(byte)
    return byte:byte() .. ","
  end)
  out:write(("static const unsigned char module%d[] = {%s};\n"):format(i, bytes))
end
out:write("const EmbeddedModule EMBEDDED_MODULES[] = {\n")
for i, module in ipairs(modules) do
  out:write(('{"%s", module%d, sizeof module%d},\n'):format(module.name, i, i))
end
out:write("{0}};\n")
