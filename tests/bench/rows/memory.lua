-- Memory when idle and for history, and what a long history does to a resize, copy mode and a search.
local Client = require("tests.bench.client")
local Report = require("tests.bench.report")
local history = require("tests.bench.history")
local workloads = require("tests.bench.workloads")

local rows = {}

local MULTIPLEXERS = { "lunette", "tmux", "zellij", "screen" }

---Lets all the rigs be for a while, so that work they had put off gets done.
local function rest(rigs, ms)
  local deadline = Client.now() + ms
  while Client.now() < deadline do
    for _, rig in ipairs(rigs) do
      rig.client:read(10)
    end
  end
end

function rows.idle(bench)
  local report = Report.new("Idle, one pane and one client", bench:among(MULTIPLEXERS))
  local rigs <close> = bench.rigs(report.columns)
  rest(rigs, 2500)
  local before = {}
  for _, rig in ipairs(rigs) do
    before[rig] = select(2, rig:cpu())
  end
  rest(rigs, 3000)
  local megabytes, wakeups = bench.rounds(1, rigs, function(rig)
    return rig:memory() / 1e6, select(2, rig:cpu()) - before[rig]
  end)
  report:add("MB", megabytes, { atMost = 4 })
  report:add("wake-ups in 3 s", wakeups, { atMost = 0 })
  report:print()
end

function rows.history(bench)
  local report = Report.new("History, bytes per line", bench:among(MULTIPLEXERS))
  for _, lines in ipairs({ 10000, 100000 }) do
    local workload = workloads.lines("log", bench.seed, lines)
    local function memoryWith(kept)
      local rigs <close> = bench.rigs(report.columns, { history = kept })
      for _, rig in ipairs(rigs) do
        rig:show(workload)
      end
      rest(rigs, 1500)
      return bench.rounds(1, rigs, function(rig)
        local bytes = rig:memory()
        if rig.name == "lunette" and kept == lines then history.checkKept(rig, workload) end
        return bytes
      end)
    end
    -- Against the same flood with hardly any history, since screen takes all its memory at the start.
    local samples, without = memoryWith(lines), memoryWith(1)
    for name, bytes in pairs(samples) do
      samples[name] = { (bytes[1] - without[name][1]) / lines }
    end
    report:add(
      ("%d lines of %d characters"):format(lines, #workload // lines - 2),
      samples,
      { against = "tmux", atMost = 0.125 }
    )
  end
  report:print()
end

rows["long-history"] = function(bench)
  local report = Report.new("With 1,000,000 lines, ms", bench:among({ "lunette", "tmux" }))
  local rigs <close> = bench.rigs(report.columns, { history = 1100000 })
  local text = history.text(bench.seed, 1000000)
  for _, rig in ipairs(rigs) do
    rig:show(text)
  end
  for _, step in ipairs({
    { "resize", history.resize, 0.1 },
    { "enter copy mode and page up", history.enterCopyMode, 0.1 },
    { "search back to the first line", history.search, 0.5 },
  }) do
    report:add(step[1], bench.rounds(bench.runs, rigs, step[2]), { against = "tmux", atMost = step[3] })
  end
  report:print()
end

return rows
