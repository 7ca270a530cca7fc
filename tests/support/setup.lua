-- Runs before any spec. Specs can count on:
--   $LUNETTE_BUILD  the build folder, as an absolute path
--   $LUNETTE_LUA    the interpreter that can load this build's C modules, for starting another Lua
--   require         finding modules under the repository's root, lua/ and $LUNETTE_BUILD/lib
local busted = require("busted")
local uv = require("luv")

local root = uv.cwd()
local build = assert(uv.fs_realpath(os.getenv("LUNETTE_BUILD") or "build"))
uv.os_setenv("LUNETTE_BUILD", build)
uv.os_setenv("LUNETTE_LUA", uv.exepath())
for _, folder in ipairs({ root .. "/lua", root }) do
  package.path = ("%s/?.lua;%s/?/init.lua;%s"):format(folder, folder, package.path)
end
package.cpath = build .. "/lib/?.so;" .. package.cpath

-- luv 1.44 frees a handle that is still closing when Lua ends, and then runs its close callback.
busted.subscribe({ "exit" }, function()
  uv.run("nowait")
  return nil, true
end)

-- A daemon has no standard error, so children write their sanitizer reports to files, and a
-- report fails the example during which it appeared.
if uv.fs_stat(build .. "/sanitized-lua") then
  local reports = assert(uv.fs_mkdtemp(uv.os_tmpdir() .. "/lunette-reports-XXXXXX"))
  for name, options in pairs({ ASAN_OPTIONS = "", UBSAN_OPTIONS = ":print_stacktrace=1" }) do
    uv.os_setenv(name, ("%s:log_path=%s/report%s"):format(os.getenv(name) or "", reports, options))
  end

  local function failOnReports()
    local texts = {}
    for name in uv.fs_scandir_next, assert(uv.fs_scandir(reports)) do
      local file <close> = assert(io.open(reports .. "/" .. name))
      texts[#texts + 1] = file:read("a")
      os.remove(reports .. "/" .. name)
    end
    if #texts > 0 then error("a child process had a sanitizer report:\n" .. table.concat(texts, "\n"), 0) end
  end

  busted.after_each(failOnReports)
  busted.teardown(function()
    failOnReports()
    uv.fs_rmdir(reports)
  end)
end
