-- The parts alone, in process: the emulator, the key decoder and the primitives. Each has a program of its own.
local Report = require("tests.bench.report")
local Server = require("tests.support.server")
local workloads = require("tests.bench.workloads")

local build = os.getenv("LUNETTE_BUILD")

local rows = {}

local SCROLLING = { log = true, color = true, unicode = true, region = true, short = true }

function rows.emulator(bench)
  local report = Report.new("Emulator alone, MB/s", { "lunette", "libvterm" })
  local world <close> = Server.start()
  local ours, theirs = {}, {}
  for _, name in ipairs(bench.workload and { bench.workload } or workloads.names) do
    local path = world:write(name, workloads.bytes(name, bench.seed, bench.megabytes * 1e6 / 4))
    local process = world:run({ build .. "/bench-emulator", path })
    local first, second = process.stdout:match("\t(%S+)\t(%S+)")
    assert(process.status == 0 and first, process:describe())
    local samples = { lunette = { tonumber(first) }, libvterm = { tonumber(second) } }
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

return rows
