-- Floods: speed, CPU and bytes sent on, and what checkpoints and patterns cost one.
local Report = require("tests.bench.report")
local chart = require("tests.bench.chart")
local files = require("tests.support.files")
local recordings = require("tests.bench.recordings")
local workloads = require("tests.bench.workloads")

local rows = {}

---Returns MB/s, CPU milliseconds per MB, and kB sent to the terminal per MB.
local function flood(rig, workload)
  rig:act("_")
  rig.client:settle(10)
  local cpu, received, megabytes = rig:cpu(), rig.client.received, #workload / 1e6
  local ms = rig:act("!")
  rig.client:settle(10)
  return megabytes / ms * 1000,
    (rig:cpu() - cpu) / megabytes,
    (rig.client.received - received) / 1000 / megabytes
end

local function meanOfMedians(results)
  local medians, means = {}, {}
  for _, samples in ipairs(results) do
    for name, values in pairs(samples) do
      medians[name] = medians[name] or {}
      table.insert(medians[name], Report.median(values))
    end
  end
  for name, values in pairs(medians) do
    means[name] = { Report.geometricMean(values) }
  end
  return means
end

---Adds a line for each workload, and one for their geometric mean beside that of each workload's best peer.
local function summarize(title, contenders, names, results, each, overall)
  local report = Report.new(title, { table.unpack(contenders) })
  local bests = {}
  for i, name in ipairs(names) do
    report:add(name, results[i], each)
    bests[i] = { ["best peer"] = results[i][Report.bestPeer(results[i], each.higher == true) or ""] }
  end
  local means = meanOfMedians(results)
  means["best peer"] = meanOfMedians(bests)["best peer"]
  overall.against = "best peer"
  report:add("geometric mean", means, overall)
  means["best peer"] = nil
  return report, means
end

---@param targets boolean whether the flood targets are about these workloads
local function compare(bench, names, bytesOf, targets)
  local contenders, speeds, cpus, sent, wrong = bench:among(), {}, {}, {}, {}
  if bench.workload then names = { bench.workload } end
  for i, name in ipairs(names) do
    local workload = bytesOf(name, bench.megabytes * 1e6)
    local rigs <close> = bench.rigs(contenders)
    for _, rig in ipairs(rigs) do
      rig:load(workload)
    end
    speeds[i], cpus[i], sent[i] = bench.rounds(bench.runs, rigs, function(rig)
      return flood(rig, workload)
    end)
    cpus[i].none = nil
    for _, rig in ipairs(rigs) do
      if rig.name ~= "none" and not rig:showsEndOf(workload) then
        wrong[#wrong + 1] = ("%s's final screen differs from libvterm's on %s."):format(rig.name, name)
        bench.failed = bench.failed or rig.name == "lunette"
      end
    end
  end

  local function target(bounds)
    return targets and bounds or {}
  end
  local each = { against = "best", higher = true, atLeast = targets and 2.5 or nil }
  local report, means = summarize("Flood, MB/s", contenders, names, speeds, each, target({ atLeast = 4 }))
  if means.none then report:add("geometric mean, beside no multiplexer", means, { against = "none" }) end
  report.notes = wrong
  report:print()
  summarize("CPU, ms per MB", contenders, names, cpus, { against = "best" }, target({ atMost = 0.25 })):print()
  summarize("Sent on, kB per MB", contenders, names, sent, { against = "best" }, target({ atMost = 0.25 })):print()
  return means
end

function rows.flood(bench)
  local means = compare(bench, workloads.names, function(name, size)
    return workloads.bytes(name, bench.seed, size)
  end, true)
  if bench.chart then
    files.write(bench.chart, chart("Output through a pane, geometric mean of seven workloads", means))
  end
end

function rows.recordings(bench)
  compare(bench, recordings.names, recordings.bytes, false)
end

function rows.outside(bench)
  if not bench.folder then return print("Give --folder to flood with workloads from elsewhere.\n") end
  compare(bench, files.list(bench.folder), function(name, size)
    return recordings.fromFile(bench.folder .. "/" .. name, size)
  end, false)
end

---Floods lunette with two configurations, for `runMs` at a time, and reports the second against the first.
local function cost(bench, title, configs, runMs, atMost)
  local workload = workloads.bytes("log", bench.seed, bench.megabytes * 1e6) .. "the end\r\n"
  local rigs <close> = bench.rigs(
    { "lunette", "lunette" },
    { { config = configs[1] }, { config = configs[2] } }
  )
  rigs[1].label, rigs[2].label = "without", "with"
  for _, rig in ipairs(rigs) do
    rig:load(workload)
  end
  local times, cpus = bench.rounds(bench.runs, rigs, function(rig)
    local cpu, ms, megabytes = rig:cpu(), 0, 0
    repeat
      ms, megabytes = ms + rig:act("!"), megabytes + #workload / 1e6
    until ms > runMs
    return ms / megabytes, (rig:cpu() - cpu) / megabytes
  end)
  assert(rigs[2]:showsEndOf(workload), "the final screen is wrong")
  local report = Report.new(title, { "without", "with" })
  report:add("ms per MB", times, { of = "with", against = "without", atMost = atMost })
  report:add("CPU, ms per MB", cpus, { of = "with", against = "without" })
  report:print()
  return rigs[2].server:read("matched")
end

function rows.checkpoint(bench)
  cost(bench, "Checkpoints in a flood", { "lunette.opt.checkpointMs = 0", "" }, 1500, 1.05)
end

local PATTERNS = [[
lunette.on("paneCreated", function(event)
  for _, pattern in ipairs({
    "FATAL", "panic: (.*)", "listening on port (\\d+)", "^\\s*Traceback", "(?i)segmentation fault",
    "\\bE\\d{4}\\b", "\\d+ tests? failed", "https?://\\S+", "[Pp]assword:", "^the end$",
  }) do
    event.pane:onMatch(pattern, function()
      io.open(os.getenv("HOME") .. "/matched", "w"):close()
    end)
  end
end)
]]

function rows.patterns(bench)
  assert(cost(bench, "Ten onMatch patterns in a flood", { "", PATTERNS }, 300, 1.25), "no pattern matched")
end

return rows
