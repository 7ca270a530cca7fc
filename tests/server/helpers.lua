-- What the specs of the daemons share.
local Process = require("tests.support.process")
local Server = require("tests.support.server")
local api = require("tests.api.helpers")
local files = require("tests.support.files")
local uv = require("luv")

local helpers = { expectGone = api.waitGone, sanitized = api.sanitized }

---Sends the server a signal, SIGKILL by default, and returns what the next one says of itself.
function helpers.crash(server, signal)
  local pid = server:info().serverPid
  assert(uv.kill(pid, signal or "sigkill"))
  helpers.expectGone(server, pid)
  return server:info()
end

---Ends every process at once, as a power cut does.
function helpers.powerCut(server)
  local info = server:info()
  for _, signal in ipairs({ "sigstop", "sigkill" }) do
    uv.kill(info.keeperPid, signal)
    uv.kill(info.serverPid, signal)
  end
  helpers.expectGone(server, info.keeperPid)
  helpers.expectGone(server, info.serverPid)
  for _, pid in ipairs(server:processes()) do
    uv.kill(pid, "sigkill")
  end
end

---Starts a detached session of 40x6 that runs a line of sh.
function helpers.session(server, name, script)
  server:ok("new", "-d", "-s", name, "-x", 40, "-y", 6, "--", "sh", "-c", script or "exec cat")
end

---Every pane of `ls --json`, by id, with the name of its session.
function helpers.panes(server)
  local panes = {}
  for _, session in ipairs(server:json("ls", "--json")) do
    for _, window in ipairs(session.windows) do
      for _, pane in ipairs(window.panes) do
        panes[pane.id], pane.session = pane, session.name
      end
    end
  end
  return panes
end

---The number that a program has written to a file, on a line.
function helpers.pidIn(server, path)
  return tonumber(server:expectFile(path, "\n"))
end

---A number from /proc/PID/status, such as VmRSS in kB.
function helpers.status(pid, field)
  return tonumber(files.read("/proc/" .. pid .. "/status"):match("\n" .. field .. ":%s*(%d+)"))
end

---A living child of `parent` whose command line begins with `name`.
function helpers.childNamed(parent, name)
  for pid in files.read(("/proc/%d/task/%d/children"):format(parent, parent)):gmatch("%d+") do
    if (files.read("/proc/" .. pid .. "/cmdline") or ""):sub(1, #name) == name then return tonumber(pid) end
  end
end

---Runs a program other than lunette in the background.
function helpers.spawn(server, ...)
  local process = Process.start({ ... }, { env = server:environment(), cwd = server.home })
  server.children[process] = true
  return process
end

function helpers.descriptors(pid)
  return #files.list("/proc/" .. pid .. "/fd")
end

---The paths under /proc of a daemon's memory files, of the kind "pane" or "layout".
function helpers.stores(pid, kind)
  local stores, folder = {}, "/proc/" .. pid .. "/fd/"
  for _, name in ipairs(files.list(folder)) do
    if (uv.fs_readlink(folder .. name) or ""):find("lunette%-" .. kind .. "[ -]") then
      stores[#stores + 1] = folder .. name
    end
  end
  return stores
end

---Waits until the checkpoint of a pane holds this text, which must be on its screen.
function helpers.expectCheckpoint(server, text)
  local pid = server:info().serverPid
  server:waitUntil(function()
    for _, path in ipairs(helpers.stores(pid, "pane")) do
      if files.read(path):find(text, 1, true) then return true end
    end
  end, ("a checkpoint with %q"):format(text))
  server:info() -- it answers once the checkpoint is whole
end

---Runs `lunette` at the end of a line of sh, such as one that sets a limit.
function helpers.under(server, line, ...)
  local process = server:run({ "/bin/sh", "-c", line .. ' "$@"', "sh", Server.binary, ... })
  assert(process.status == 0, process:describe())
end

---The build takes the paths of macOS, where the keeper adopts no program.
helpers.portable = files
  .read(os.getenv("LUNETTE_BUILD") .. "/CMakeCache.txt")
  :find("LUNETTE_PORTABLE:BOOL=ON") ~= nil

---Requires that the server's memory, at its peak, has grown by less than this over `fn`.
function helpers.expectFlat(server, megabytes, fn)
  local pid = server:info().serverPid
  local before = helpers.status(pid, "VmHWM")
  fn()
  local grown = (helpers.status(pid, "VmHWM") - before) / 1024
  assert(grown < megabytes or helpers.sanitized, ("the server grew by %.1f MiB"):format(grown))
end

return helpers
