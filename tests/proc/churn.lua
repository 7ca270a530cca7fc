-- Runs commands with random cancels, waits until no process or descriptor of theirs is left, and prints by how
-- many bytes Lua and the heap have grown. $LUNETTE_LEAK_RUNS sets the number of runs, and $LUNETTE_SEED the
-- choices.
local helpers = require("tests.proc.helpers")
local native = require("tests.proc.native")
local natives = require("lunette.natives")
local task = require("lunette.task")
local uv = require("luv")
local wait = require("tests.support.wait")

local RUNS, WORKERS = tonumber(os.getenv("LUNETTE_LEAK_RUNS")) or 400, 4

-- Each ends by itself or, if it is `endless`, only by a cancel, which must then take everything with it.
local COMMANDS = {
  { ":" },
  { "echo é; exit 3" },
  { "head -c 100000 /dev/zero" },
  { "sleep 0.003 | cat" },
  { "if then" },
  { ":", cwd = "/no/such" },
  { "echo $A", env = { A = "1" } },
  { "sleep 60", endless = true },
  { "sleep 60 & (sleep 60 &); yes", endless = true },
}

local function runOne(shell, pty)
  local choice, controller = COMMANDS[math.random(#COMMANDS)], natives.AbortController.new()
  local options = { command = choice[1], cwd = choice.cwd, env = choice.env, signal = controller.signal }
  local how, delay = math.random(choice.endless and 4 or 8), math.random(0, 8)
  if how == 1 then options.timeoutMs = delay end
  local function onChunk()
    if how == 4 then error("stop") end
    if how == 5 then task.sleep(0) end
  end
  local owner = ({ shell, pty, false })[math.random(3)]
  local started = owner and (owner.run or owner.start)(owner, options, onChunk)
    or natives.executeShell(options, onChunk)
  if how == 2 or how == 4 then task.sleep(delay) end
  if how >= 2 and how <= 4 then controller:abort() end
  local ok, result = pcall(started.wait, started)
  if not ok then return assert(result:find("^Failed to s") or result:find("task failed: .*stop$"), result) end
  assert((result.exitCode and 1 or 0) + (result.cancelled and 1 or 0) + (result.timedOut and 1 or 0) == 1)
end

local function runMany(count)
  local working, failure = WORKERS, nil
  local function onDone(ok, message)
    working, failure = working - 1, failure or not ok and message
  end
  for _ = 1, WORKERS do
    task.start({ onDone = onDone }, function()
      local shell, pty = natives.Shell.new(), natives.PtySession.new()
      for _ = 1, count // WORKERS do
        runOne(shell, pty)
      end
    end)
  end
  wait(function()
    return working == 0
  end, nil, 60000 + count * 100)
  assert(not failure, failure)
end

local function settle()
  wait(function()
    collectgarbage()
    return #natives.listDescendants(uv.os_getpid()) == 0
      and native.kill(0, { token = "LUNETTE_JOB=" .. os.getenv("LUNETTE_JOB") }) == 0
  end, function()
    return "the last process"
  end)
  uv.run()
  collectgarbage()
  return collectgarbage("count") * 1024, native.heapBytes()
end

math.randomseed(tonumber(os.getenv("LUNETTE_SEED")) or 1)
runMany(100)
local lua, heap = settle()
local descriptors = helpers.descriptors()
runMany(RUNS)
local luaAfter, heapAfter = settle()
wait(function()
  return helpers.descriptors() <= descriptors
end, function()
  return "the last descriptor"
end)
print(luaAfter - lua, heapAfter - heap)
