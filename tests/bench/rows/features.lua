-- Layouts and the picker, and then every feature at a usual size and at ten times that.
local Client = require("tests.bench.client")
local Report = require("tests.bench.report")
local Rig = require("tests.bench.rig")
local Server = require("tests.support.server")
local files = require("tests.support.files")
local history = require("tests.bench.history")
local workloads = require("tests.bench.workloads")

local rows = {}

local function timed(server, argv)
  local start = Client.now()
  local process = server:run({ files.which(argv[1]), table.unpack(argv, 2) }, { timeoutMs = 120000 })
  if process.status ~= 0 then error("failed: " .. process:describe(), 0) end
  return Client.now() - start, process.stdout
end

---Returns the milliseconds that it takes to bring up that many shells, five to a window.
local function bringUp(name, panes)
  local server <close> = Server.start()
  server.env.TMUX_TMPDIR = server.root
  local ms, listing
  if name == "lunette" then
    local window = '{ split = "right", panes = { {}, {}, {}, {}, {} } },\n'
    local layout = ('return { name = "many", windows = {\n%s} }'):format(window:rep(panes // 5))
    ms = timed(server, { Server.binary, "up", "-d", server:write("many.lua", layout) })
    listing = server:ok("ls", "--json")
  else
    local window = "- layout: even-horizontal\n  panes: [null, null, null, null, null]\n"
    local layout = "session_name: many\nwindows:\n" .. window:rep(panes // 5)
    ms = timed(server, { "tmuxp", "load", "-d", server:write("many.yaml", layout) })
    listing = select(2, timed(server, { "tmux", "list-panes", "-a", "-F", '"pid"' }))
  end
  assert(select(2, listing:gsub('"pid"', "")) == panes, "some panes are missing")
  return ms
end

function rows.layout(bench)
  local report = Report.new("A layout, ms", { "lunette", "tmuxp", "500 panes" })
  local subjects = bench:among({ "lunette", "tmux" })
  subjects[#subjects + 1] = subjects[1] == "lunette" and "500 panes" or nil
  local samples = bench.rounds(bench.runs, subjects, function(name)
    return name == "500 panes" and bringUp("lunette", 500) or bringUp(name, 50)
  end)
  report:add(
    "50 panes",
    { lunette = samples.lunette, tmuxp = samples.tmux },
    { against = "tmuxp", atMost = 0.2 }
  )
  report:add("50 panes, and 500", samples, { of = "500 panes", against = "lunette", atMost = 12 })
  report:print()
end

local PICKER = [[
local items = {}
for line in io.lines(os.getenv("HOME") .. "/items") do items[#items + 1] = line end
lunette.bind("ctrl+p", function() lunette.ui.pick(items) end)
]]

local function startPicker(seed, count)
  local rig = Rig.start("lunette")
  local lines = workloads.lines("log", seed, count - 2):gsub("\r", "")
  rig.server:write("items", ("%s\n%sretry job zero %s\n"):format(Rig.BEACONS[1], lines, Rig.BEACONS[2]))
  rig.server:write(rig.server.configFile, rig.server:read(rig.server.configFile) .. PICKER)
  rig:cli("reload")
  rig.client:settle(300)
  return rig
end

---Returns the milliseconds to open the picker, and for the slowest key of a query that finds its last entry.
local function pick(rig)
  local client, slowest = rig.client, 0
  local opening = client:time("\16", Rig.BEACONS[1])
  client:settle()
  for key in ("retryjobz"):gmatch(".") do
    local start = Client.now()
    client:send(key)
    client:waitFor("")
    slowest = math.max(slowest, client:settle() - start)
  end
  client:expectText(Rig.BEACONS[2])
  client:send("\r")
  client:settle()
  return opening, slowest
end

function rows.picker(bench)
  local report = Report.new("The picker over 10,000 entries, ms", { "lunette" })
  local rig <close> = startPicker(bench.seed, 10000)
  local opening, slowest = bench.rounds(bench.runs, { rig }, pick)
  report:add("open", opening)
  report:add("slowest key", slowest, { atMost = 33 })
  report:print()
end

-- Each way to set up takes a seed and a size, and returns a rig.

local function withHistory(seed, lines)
  local rig = Rig.start("lunette", { history = lines * 2 })
  rig:show(history.text(seed, lines))
  return rig
end

local function withPanes(_, panes)
  local rig = Rig.start("lunette")
  rig:addWindows(panes - 1)
  return rig
end

local function withClients(_, count)
  local rig = Rig.start("lunette")
  rig.others = {}
  for i = 2, count do
    rig.others[i - 1] = rig:attach()
  end
  return rig
end

local function plain()
  return Rig.start("lunette")
end

---A terminal of that many thousand cells, and a screenful or more of a workload to draw on it.
local function drawing(name)
  return function(seed, thousands)
    local rig =
      Rig.start("lunette", thousands > 10 and { rows = 200, cols = 400 } or { rows = 50, cols = 160 })
    local function screenful(offset)
      local text = workloads.bytes(name, seed + offset, thousands * (name == "log" and 1e3 or 40e3))
      return (text:gsub("\r\n", " "):gsub("\27%[%d+;1H", ""))
    end
    rig.screenfuls = { screenful(0), screenful(1) }
    return rig
  end
end

local function draw(rig, round)
  rig:load(rig.screenfuls[round % 2 + 1])
  local start = Client.now()
  rig:act("!")
  return rig.client:settle() - start
end

local function command(...)
  local words = { ... }
  return function(rig)
    local ms = rig:cli(table.unpack(words))
    rig.client:settle(20)
    return ms
  end
end

local function lua(code)
  return command("eval", 'local pane = require("lunette").pane("bench"); assert(' .. code .. ")")
end

local function countingDots(send)
  return function(rig, _, count)
    local start = Client.now()
    send(rig, (("."):rep(100) .. "\n"):rep(count // 100))
    rig:act("=")
    local ms = Client.now() - start
    rig.client:expectText(count .. " dots")
    return ms
  end
end

local function paste(rig, text)
  rig.client:send("\27[200~" .. text .. "\27[201~")
end

local function sendText(rig, text)
  rig.server:ok("send", "-t", "bench", "-", { stdin = text })
end

local function copyAll(rig)
  local ms = rig.client:time("\2[ggVGy", "\27]52;")
  rig.client:settle()
  return ms
end

local function attach(rig)
  local client, ms = rig:attach()
  client:close()
  return ms
end

local function restart(rig)
  local ms = rig:cli("restart")
  rig.client.answerer = nil
  return ms + rig:act("x")
end

local function echoToAll(rig)
  local start = Client.now()
  rig:act("x")
  for _, client in ipairs(rig.others) do
    client:waitFor(rig.lastMark)
  end
  return Client.now() - start
end

local function slowestKey(rig)
  return (select(2, pick(rig)))
end

-- A unit, the usual size, a way to set up, and the named measures to take there.
local WIDE = {
  {
    "lines",
    10000,
    withHistory,
    { "capture", command("capture", "-t", "bench", "--history") },
    { "capture --ansi --join", command("capture", "-t", "bench", "--history", "--ansi", "--join") },
    { "pane:capture", lua("#pane:capture({ history = true }) > 1e5") },
    { "pane:search", lua('pane:search("needle")') },
    { "pane:waitFor", lua('pane:waitFor("needle", { timeoutMs = 5000 })') },
    { "wait --for", command("wait", "-t", "bench", "--for", "needle", "--timeout", "5000") },
    { "reflow", history.resize },
    { "attach", attach },
    { "restart", restart },
    { "copy mode", history.enterCopyMode },
    { "search by keys", history.search },
  },
  { "lines", 1000, withHistory, { "copy it all", copyAll } },
  { "bytes", 1000000, plain, { "paste", countingDots(paste) }, { "send", countingDots(sendText) } },
  { "entries", 10000, startPicker, { "picker, slowest key", slowestKey } },
  {
    "panes",
    20,
    withPanes,
    { "ls --json", command("ls", "--json") },
    { "reload", command("reload") },
    { "attach", attach },
    { "restart", restart },
    { "save", command("save", "-t", "bench") },
  },
  { "clients", 2, withClients, { "echo to every client", echoToAll } },
  { "thousand cells", 8, drawing("log"), { "a screen of text", draw } },
  { "thousand cells", 8, drawing("links"), { "a screen of links", draw } },
  { "thousand cells", 8, drawing("cells"), { "new colours in every cell", draw } },
}

function rows.wide(bench)
  local report = Report.new("At a usual size and ten times that, ms", { "1x", "10x" })
  for _, group in ipairs(WIDE) do
    local unit, size, setUp = table.unpack(group)
    local usual <close> = setUp(bench.seed, size)
    local large <close> = setUp(bench.seed, size * 10)
    usual.label, usual.size, large.label, large.size = "1x", size, "10x", size * 10
    for i = 4, #group do
      local label, measure = ("%s, %d %s"):format(group[i][1], size, unit), group[i][2]
      local ok, samples = pcall(bench.rounds, bench.runs, { usual, large }, function(rig, round)
        return measure(rig, round, rig.size)
      end)
      if not ok then
        report:note(("%s failed: %s"):format(label, samples))
        bench.failed = true
        break
      end
      report:add(label, samples, { of = "10x", against = "1x", atMost = 12 })
    end
  end
  report:print()
end

return rows
