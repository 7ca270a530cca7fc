-- The parts alone, in process: the emulator, the key decoder and the primitives. Each has a program of its own.
local Report = require("tests.bench.report")
local Server = require("tests.support.server")
local uv = require("luv")
local workloads = require("tests.bench.workloads")

local build = os.getenv("LUNETTE_BUILD")

local rows = {}

---Runs a program that prints a name and two figures on each line, with tabs between. Returns a list of
---{ name, samples }, with the figures under the report's two columns.
local function figures(report, world, argv)
  local process = world:run(argv, { cwd = uv.cwd(), timeoutMs = 120000 })
  local lines = {}
  for name, ours, theirs in process.stdout:gmatch("([^\n]*)\t(%S+)\t(%S+)\n") do
    lines[#lines + 1] = { name, { lunette = { tonumber(ours) }, [report.columns[2]] = { tonumber(theirs) } } }
  end
  assert(process.status == 0 and #lines > 0, process:describe())
  return lines
end

local SCROLLING = { log = true, color = true, unicode = true, region = true, short = true }

function rows.emulator(bench)
  local report = Report.new("Emulator alone, MB/s", { "lunette", "libvterm" })
  local world <close> = Server.start()
  local ours, theirs = {}, {}
  for _, name in ipairs(bench.workload and { bench.workload } or workloads.names) do
    local path = world:write(name, workloads.bytes(name, bench.seed, bench.megabytes * 1e6 / 4))
    local samples = figures(report, world, { build .. "/bench-emulator", path })[1][2]
    report:add(name, samples, { against = "libvterm", atLeast = not SCROLLING[name] and 2 or nil })
    if SCROLLING[name] then
      table.insert(ours, samples.lunette[1])
      table.insert(theirs, samples.libvterm[1])
    end
  end
  if #ours > 1 then
    local means = { lunette = { Report.geometricMean(ours) }, libvterm = { Report.geometricMean(theirs) } }
    report:add("scrolling text, geometric mean", means, { against = "libvterm", atLeast = 20 })
  end
  report:print()
end

local function compare(title, peer, argv, atMost)
  local report = Report.new(title, { "lunette", peer })
  local world <close> = Server.start()
  for _, line in ipairs(figures(report, world, argv)) do
    report:add(line[1], line[2], { against = peer, atMost = atMost })
  end
  report:print()
end

function rows.keys()
  compare("parseKey in C, ns", "libtermkey", { build .. "/bench-keys" }, 0.5)
  compare("parseKey from Lua, ns", "string.upper", { uv.exepath(), "tests/bench/keys.lua" }, 2)
end

function rows.primitives()
  local report = Report.new("Primitives, ms", { "lunette", "peer" })
  local world <close> = Server.start()
  local process = world:run(
    { uv.exepath(), "tests/bench/primitives.lua" },
    { cwd = uv.cwd(), timeoutMs = 120000 }
  )
  local pattern = "([^\n]-) +([%d.]+) ms +([^\n]-) +([%d.]+) ms[^\n]*target ([%d.]+)[^\n]*\n"
  for name, ours, peer, theirs, speedUp in process.stdout:gmatch(pattern) do
    local samples = { lunette = { tonumber(ours) }, peer = { tonumber(theirs) } }
    local atMost = tonumber(("%.2g"):format(1 / speedUp))
    report:add(("%s, beside %s"):format(name, peer), samples, { against = "peer", atMost = atMost })
  end
  assert(process.status == 0 and #report.lines > 0, process:describe())
  report:print()
end

return rows
