-- Timed uses of a pane's history, with the keys that lunette and tmux share.
local Client = require("tests.bench.client")
local Rig = require("tests.bench.rig")
local workloads = require("tests.bench.workloads")

local FIRST, NEAR = table.unpack(Rig.BEACONS)

local history = {}

---Returns that many log lines. The first holds "needle", and it and one a page above the screen have a beacon.
function history.text(seed, lines)
  local block = math.min(lines, 100000)
  local body = workloads.lines("log", seed, block):rep(lines // block)
  return ("needle %s\r\n%s%s\r\n%s"):format(FIRST, body, NEAR, workloads.lines("log", seed + 1, 60))
end

---Raises unless lunette still has the first line of the text, which a multiplexer could save memory by dropping.
function history.checkKept(rig, text)
  local _, kept = rig:cli("capture", "-t", "bench", "--history")
  assert(kept:find(text:match("^[^\r]*"), 1, true), "the first line is not in the history")
end

local function resizeTo(rig, cols)
  local start = Client.now()
  rig.client:resize(rig.client.rows, cols)
  local ms = rig.client:waitFor(rig:nextMark()) - start
  -- tmux holds back a resize that closely follows another.
  rig.client:settle(rig.name == "tmux" and 300 or 20)
  return ms
end

---To a width at which most lines wrap. The way back is not timed.
function history.resize(rig)
  rig:act("~")
  local ms = resizeTo(rig, 80)
  resizeTo(rig, 200)
  return ms
end

local function leaveCopyMode(rig)
  rig.client:settle()
  rig.client:send("q")
  rig.client:settle()
  rig:act("x")
end

function history.enterCopyMode(rig)
  local ms = rig.client:time("\2[\27[5~", NEAR)
  leaveCopyMode(rig)
  return ms
end

function history.search(rig)
  rig.client:time("\2[\27[5~", NEAR)
  rig.client:send("?")
  rig.client:settle()
  local ms = rig.client:time("needle\r", FIRST)
  leaveCopyMode(rig)
  return ms
end

return history
