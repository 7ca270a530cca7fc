-- ./dev bench: measures lunette beside its peers, and prints a Markdown table for each row.
package.path = "./?.lua;" .. package.path
package.cpath = assert(os.getenv("LUNETTE_BUILD"), "run this by ./dev bench") .. "/lib/?.so;" .. package.cpath

local Bench = require("tests.bench.bench")
local Report = require("tests.bench.report")
local argparse = require("argparse")
local files = require("tests.support.files")
local uv = require("luv")

-- A name, its file under rows/, and whether it measures lunette alone. Rows that time the start of a process
-- come first, while this one is small and quick to fork.
local ROWS = {
  { "start", "latency" },
  { "cli", "latency" },
  { "layout", "features" },
  { "echo", "latency" },
  { "binding", "latency", alone = true },
  { "wait-for", "latency", alone = true },
  { "crowd", "latency" },
  { "idle", "memory" },
  { "picker", "features", alone = true },
  { "wide", "features", alone = true },
  { "echo-flood", "latency" },
  { "interrupt", "latency" },
  { "flood", "flood" },
  { "recordings", "flood" },
  { "outside", "flood" },
  { "checkpoint", "flood", alone = true },
  { "patterns", "flood", alone = true },
  { "history", "memory" },
  { "long-history", "memory" },
  { "emulator", "programs", alone = true },
  { "keys", "programs", alone = true },
  { "primitives", "programs", alone = true },
}

local names = {}
for i, row in ipairs(ROWS) do
  names[i] = row[1]
end

local parser = argparse("./dev bench", "Rows: " .. table.concat(names, ", ") .. "."):help_max_width(100)
parser:argument("rows", "The rows to run; all by default."):args("*"):choices(names):argname("ROW")
parser:option("--only", "Contenders, with commas between: none, lunette, tmux, zellij, screen.")
parser:option("--runs", "Runs of each measure; quick ones take a multiple.", "3", math.tointeger)
parser:option("--megabytes", "The size of a flood.", "8", tonumber)
parser:option("--workload", "Flood with this workload alone.")
parser:option("--seed", "The seed of the workloads; by default it changes.", nil, math.tointeger)
parser:option("--folder", "For the row `outside`: each file here is a workload, recorded at 200x48.")
parser:option("--chart", "For the row `flood`: write an SVG chart to this file.")
local bench = Bench.new(parser:parse())
bench.seed = bench.seed or os.time() % 100000

local function describeMachine()
  local cpus = uv.cpu_info()
  local parts = { ("%d x %s, Linux %s"):format(#cpus, cpus[1].model, uv.os_uname().release) }
  for _, name in ipairs(bench:among({ "tmux", "zellij", "screen" })) do
    local pipe <close> = assert(io.popen(files.which(name) .. (name == "tmux" and " -V" or " --version")))
    parts[#parts + 1] = pipe:read("l"):match("^.-%d[%w.]*")
  end
  return table.concat(parts, "; ")
end

print(("%s. Seed %d, load average %.2f."):format(describeMachine(), bench.seed, uv.loadavg()))
print("A figure is a median, with half the range between the quartiles.\n")

local wanted = "," .. table.concat(#bench.rows > 0 and bench.rows or names, ",") .. ","
local started = os.time()
for _, row in ipairs(ROWS) do
  if wanted:find("," .. row[1] .. ",", 1, true) and (not row.alone or bench:among({ "lunette" })[1]) then
    math.randomseed(bench.seed)
    local ok, message = pcall(require("tests.bench.rows." .. row[2])[row[1]], bench)
    if not ok and tostring(message):find("interrupted!") then os.exit(130) end
    if not ok then
      print(("The row %s failed: %s\n"):format(row[1], message))
      bench.failed = true
    end
    collectgarbage()
  end
end

print(("Took %d s. Targets missed: %d."):format(os.time() - started, #Report.missed))
for _, label in ipairs(Report.missed) do
  print("- " .. label)
end
-- A missed target is a result. Only a wrong screen or a row that could not run is a failure.
os.exit(not bench.failed)
