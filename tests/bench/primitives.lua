-- lua5.4 tests/bench/primitives.lua, from the repository's root: the shell beside starting bash, and
-- listDescendants beside ps. Each pair alternates, so that both meet the same load, and gives medians.
local build = os.getenv("LUNETTE_BUILD") or "build"
package.path = "lua/?.lua;" .. package.path
package.cpath = build .. "/lib/?.so;" .. package.cpath

local natives = require("lunette.natives")
local task = require("lunette.task")
local uv = require("luv")

local function median(values)
  table.sort(values)
  return values[(#values + 1) // 2]
end

---Prints a row. A target is for the peer's time over ours.
local function compare(name, ours, peerName, peer, target, rounds)
  local times = { {}, {} }
  for round = 1, rounds do
    for side, fn in ipairs({ ours, peer }) do
      local began = uv.hrtime()
      fn()
      times[side][round] = (uv.hrtime() - began) / 1e6
    end
  end
  local oursMs, peerMs = median(times[1]), median(times[2])
  local ratio = peerMs / oursMs
  local row = "%-34s %7.3f ms   %-16s %7.3f ms   %5.2fx as fast, target %.2fx: %s"
  print(row:format(name, oursMs, peerName, peerMs, ratio, target, ratio >= target and "met" or "MISSED"))
end

---Runs a program with no shell and no pipes, which is the cheapest way.
local function spawner(program, ...)
  local options = { args = { ... } }
  return function()
    task.await(function(wake)
      local handle
      handle = assert(uv.spawn(program, options, function(code)
        assert(code == 0)
        handle:close()
        wake()
      end))
    end)
  end
end

local shell, bash = natives.Shell.new(), spawner("bash", "-c", "true")
compare("shell:run of true", function()
  assert(shell:run({ command = "true" }):wait().exitCode == 0)
end, "bash -c true", bash, 4, 1001)
compare("executeShell of true", function()
  assert(natives.executeShell({ command = "true" }):wait().exitCode == 0)
end, "bash -c true", bash, 1 / 1.5, 1001)

local root = task.await(function(wake)
  natives.executeShell(
    { command = ("exec %s/tests/proc/family wide 1000 | { read; echo $$; }"):format(build) },
    wake
  )
end)
root = tonumber(root)
local ok, message = pcall(compare, "listDescendants, 1,000 processes", function()
  assert(#natives.listDescendants(root) >= 1000)
end, "ps -eo pid,ppid", spawner("ps", "-eo", "pid,ppid"), 2, 51)
natives.killTree(root, 9)
assert(ok, message)
