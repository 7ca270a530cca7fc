-- What the specs of the primitives share.
local Process = require("tests.support.process")
local files = require("tests.support.files")
local natives = require("lunette.natives")
local uv = require("luv")
local wait = require("tests.support.wait")

local helpers = { family = os.getenv("LUNETTE_BUILD") .. "/tests/proc/family" }

---Starts a run on a Shell or a PtySession, or with executeShell. The result has `.task` and the `.text` so far.
function helpers.start(owner, options, onChunk)
  if type(options) == "string" then options = { command = options } end
  local run = { text = "" }
  local function collect(text)
    run.text = run.text .. text
    if onChunk then onChunk(text) end
  end
  run.task = owner and (owner.run or owner.start)(owner, options, collect)
    or natives.executeShell(options, collect)

  ---Waits for output that matches a Lua pattern, and returns the captures.
  function run.expect(pattern)
    return wait(function()
      return run.text:match(pattern)
    end, function()
      return ("%q in %q"):format(pattern, run.text)
    end)
  end
  return run
end

---Returns the text, the exit code and the whole result.
function helpers.run(owner, options, onChunk)
  local run = helpers.start(owner, options, onChunk)
  local result = run.task:wait()
  return run.text, result.exitCode, result
end

---Returns the error that `fn` raises.
function helpers.failure(fn, ...)
  local ok, message = pcall(fn, ...)
  assert(not ok, "expected an error")
  return message
end

---Asks `ps`, so that the code under test is not its own judge. A zombie is not alive.
function helpers.state(pid)
  local ps <close> = assert(io.popen("ps -o stat= -p " .. pid))
  return ps:read("a"):match("%a")
end

function helpers.alive(pid)
  return (helpers.state(pid) or "Z") ~= "Z"
end

function helpers.expectGone(pid)
  wait(function()
    return not helpers.alive(pid)
  end, function()
    return "the end of process " .. pid
  end)
end

function helpers.descriptors()
  return #files.list("/dev/fd")
end

function helpers.elapsedMs(fn)
  local began = uv.hrtime()
  fn()
  return (uv.hrtime() - began) / 1e6
end

---Starts another Lua on this source, with `natives` and `uv` in scope and these variables added.
function helpers.lua(source, env)
  local variables = uv.os_environ()
  local entries = {}
  for name, value in pairs(env or {}) do
    variables[name] = value
  end
  for name, value in pairs(variables) do
    entries[#entries + 1] = name .. "=" .. value
  end
  local prelude = ("package.path, package.cpath = %q, %q "):format(package.path, package.cpath)
    .. 'io.stdout:setvbuf("no") local natives, uv = require "lunette.natives", require "luv" '
  return Process.start(
    { os.getenv("LUNETTE_LUA"), "-e", prelude .. source },
    { env = entries, cwd = uv.cwd() }
  )
end

---Gives each example of a spec file a folder, as `.path` of the result.
function helpers.folder()
  local busted, folder = require("busted"), {}
  busted.before_each(function()
    folder.path = files.temporaryFolder()
  end)
  busted.after_each(function()
    files.remove(folder.path)
  end)
  return folder
end

return helpers
