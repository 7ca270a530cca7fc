-- How long things take to answer: the start, a command, a key, an interrupt, a wait.
local Report = require("tests.bench.report")
local Rig = require("tests.bench.rig")
local workloads = require("tests.bench.workloads")

local rows = {}

local function keyCount(bench)
  return bench.runs * 100
end

---Types one key, 10 to 20 ms after the last, and returns how long its echo took.
local function echo(rig, key, pauses)
  rig.client:drain(math.random(10, 20) / (pauses or 1))
  return rig:act(key or "x")
end

local function addEcho(report, label, samples, target)
  local slowest = {}
  for name, values in pairs(samples) do
    slowest[name] = { Report.quantile(values, 0.99) }
  end
  report:add(label .. "median", samples, target)
  report:add(
    label .. "99th percentile",
    slowest,
    target.both and target or { of = target.of, against = target.against }
  )
end

function rows.start(bench)
  local report = Report.new("Start, ms", bench:among())
  local samples = bench.rounds(bench.runs * 4, report.columns, function(name)
    local rig <close> = Rig.start(name)
    return rig.startMs
  end)
  report:add("to the first output drawn", samples, { against = "tmux", atMost = 0.5 })
  report:print()
end

function rows.cli(bench)
  local report = Report.new("A command, ms", bench:among({ "lunette", "tmux" }))
  local rigs <close> = bench.rigs(report.columns)
  for _, command in ipairs({
    { lunette = { "ls" }, tmux = { "ls" } },
    { lunette = { "send-keys", "-t", "bench", "a" }, tmux = { "send-keys", "-t", "bench", "a" } },
    { lunette = { "capture", "-t", "bench" }, tmux = { "capture-pane", "-p", "-t", "bench" } },
  }) do
    local samples = bench.rounds(bench.runs * 20, rigs, function(rig)
      return (rig:cli(table.unpack(command[rig.name])))
    end)
    report:add(command.lunette[1], samples, { against = "tmux", atMost = 1 })
  end
  report:print()
end

function rows.echo(bench)
  local report = Report.new("Echo when idle, ms", bench:among())
  local rigs <close> = bench.rigs(report.columns)
  local samples = bench.rounds(keyCount(bench), rigs, function(rig)
    return echo(rig, "x", #rigs)
  end)
  addEcho(report, "", samples, { against = "tmux", atMost = 1.15 })
  report:print()
end

rows["echo-flood"] = function(bench)
  local report = Report.new("Echo beside a flood, ms", bench:among({ "lunette", "tmux", "zellij", "screen" }))
  local samples, workload = {}, workloads.bytes("log", bench.seed, 2e6)
  for _, name in ipairs(report.columns) do
    local rig <close> = Rig.start(name, { beside = workload })
    rig.client:waitFor("id=")
    samples[name] = bench.rounds(keyCount(bench), { rig }, function()
      return echo(rig)
    end)[name]
  end
  addEcho(report, "", samples, { against = "tmux", atMost = 0.5, both = true })
  report:print()
end

function rows.binding(bench)
  local report = Report.new("Echo through a Lua binding, ms", { "unbound", "bound" })
  local rig <close> =
    Rig.start("lunette", { config = 'lunette.bind("y", function(ctx) ctx.pane:write("x") end)' })
  local samples = bench.rounds(keyCount(bench), report.columns, function(name)
    return echo(rig, name == "bound" and "y" or "x", 2)
  end)
  addEcho(report, "", samples, { of = "bound", against = "unbound", atMost = 1.1 })
  report:print()
end

function rows.crowd(bench)
  local report = Report.new("500 panes and 10 clients", { "1 pane", "500 panes" })
  for _, name in ipairs(bench:among({ "lunette", "tmux" })) do
    local rigs <close> = bench.rigs({ name, name })
    local crowded, clients = rigs[2], {}
    rigs[1].label, crowded.label = table.unpack(report.columns)
    local empty = crowded:memory()
    crowded:addWindows(49)
    local fifty = crowded:memory()
    crowded:addWindows(450)
    local perPane =
      { ["1 pane"] = { (fifty - empty) / 49e3 }, ["500 panes"] = { (crowded:memory() - fifty) / 450e3 } }
    for i = 1, 9 do
      clients[i] = crowded:attach()
    end
    local samples = bench.rounds(keyCount(bench), rigs, function(rig)
      for _, client in ipairs(clients) do
        client:read(0)
      end
      return echo(rig, "x", 2)
    end)
    local ours = name == "lunette"
    addEcho(
      report,
      name .. ": echo, ms, ",
      samples,
      { of = "500 panes", against = "1 pane", atMost = ours and 2 or nil }
    )
    report:add(
      name .. ": kB a pane, for the next 49 and the last 450",
      perPane,
      { of = "500 panes", against = "1 pane", atMost = ours and 1.2 or nil }
    )
  end
  report:print()
end

function rows.interrupt(bench)
  local report = Report.new("ctrl+c in a flood at 1 Mbit/s, ms", bench:among())
  local rigs <close> = bench.rigs(report.columns)
  local workload = workloads.bytes("color", bench.seed, 1e6)
  local samples = bench.rounds(bench.runs, rigs, function(rig, round)
    -- Zellij takes over ten seconds to catch up, so once is enough.
    if round > 1 and rig.name == "zellij" then return end
    rig:load(workload)
    rig.client:throttle(1e6)
    rig.client:send("*")
    rig.client:drain(1000)
    local ms = rig:act("\3")
    rig.client:throttle(nil)
    rig.client:settle()
    return ms
  end)
  report:add("to the prompt", samples, { atMost = 300 })
  report:print()
end

-- The actor's marks go by in order, so each wait is for text that is yet to come.
local WAIT_FOR = [[
local lunette = require "lunette"
local pane = lunette.pane("bench")
for mark = %d, %d do
  lunette.sleep(5)
  local start = lunette.uv.hrtime()
  pane:write("x")
  assert(pane:waitFor(utf8.char(0xf400 + mark), { timeoutMs = 10000 }))
  print((lunette.uv.hrtime() - start) / 1e6)
end
]]

rows["wait-for"] = function(bench)
  local report = Report.new("waitFor, ms", { "lunette" })
  local rig <close> = Rig.start("lunette")
  local _, output = rig:cli("eval", WAIT_FOR:format(rig.marks, math.min(keyCount(bench), 1000)))
  local samples = {}
  for ms in output:gmatch("%S+") do
    samples[#samples + 1] = tonumber(ms)
  end
  addEcho(report, "from a write to its answer's match, ", { lunette = samples }, { atMost = 2 })
  report:print()
end

return rows
