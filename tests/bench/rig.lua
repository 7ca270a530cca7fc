-- One multiplexer in a private world, with a client attached and the actor (actor.c) in its pane.
local Client = require("tests.bench.client")
local Server = require("tests.support.server")
local contenders = require("tests.bench.contenders")
local files = require("tests.support.files")
local uv = require("luv")

local ACTOR = os.getenv("LUNETTE_BUILD") .. "/bench-actor"

local Rig = {
  -- The actor's marks, as a Lua pattern. No workload may hold one.
  MARK = "\xef[\x90-\x9f].",
  -- More characters that stand out, for rows to plant in history or a list.
  BEACONS = { "\u{f300}", "\u{f301}" },
}
Rig.__index = Rig

---@param options? { history?: integer, config?: string, rows?: integer, cols?: integer, beside?: string }
---`beside` is what a second pane floods with.
function Rig.start(name, options)
  options = options or {}
  local contender = contenders[name]
  local server = Server.start({ env = { EDITOR = "vi" } })
  local self = setmetatable({ name = name, contender = contender, server = server, marks = 0 }, Rig)
  local setup = {
    pane = { ACTOR, server:path("workload") },
    beside = options.beside and { ACTOR, server:write("beside", options.beside), "loop" },
    history = options.history or 10000,
    config = options.config,
  }
  local ok, message = pcall(function()
    self.client =
      Client.start(server, contender.prepare(server, setup), options.rows or 50, options.cols or 200)
    self.startMs = self.client:waitFor(self:nextMark()) - self.client.startedAt
    if setup.beside then
      self.client:drain(200)
    else
      self.client:settle()
    end
    self.client.answerer = nil
    if contender.started then contender.started(server, setup) end
  end)
  if ok then return self end
  server:close()
  error(("%s did not start: %s"):format(name, message), 0)
end

local function markNumber(number)
  return utf8.char(0xf400 + number % 1024)
end

function Rig:nextMark()
  self.lastMark = markNumber(self.marks)
  self.marks = self.marks + 1
  return self.lastMark
end

---Sends keys that end in one for the actor, and returns the milliseconds until its mark is drawn.
function Rig:act(keys)
  return self.client:time(keys, self:nextMark())
end

function Rig:load(workload)
  assert(not workload:find(Rig.MARK), "the workload holds characters that the benchmark uses as marks")
  self.server:write("workload", workload)
  self:act("<")
end

---Prints the text once, and waits until all is quiet.
function Rig:show(text)
  self:load(text)
  self:act("!")
  self.client:settle()
end

---Whether the pane looks as libvterm says it should after a cleared screen and one flood of the workload.
function Rig:showsEndOf(workload)
  local client = self.client
  client:settle()
  local printed = markNumber(self.marks - 2) .. workload .. "\r" .. self.lastMark
  local function agrees(skim)
    local rows = client.rows - self.contender.statusRows
    local wanted = Client.replay(printed, rows, client.cols, skim):lines()
    local shown = client:screen(skim):lines()
    for y, line in ipairs(wanted) do
      if shown[y] ~= line then return false end
    end
    return true
  end
  return agrees(true) or agrees(false)
end

---Runs the multiplexer's command line. Returns the milliseconds that it took, and its output.
function Rig:cli(...)
  local start = Client.now()
  local process = self.server:run({ files.which(self.contender.program), ... }, { timeoutMs = 120000 })
  local ms = Client.now() - start
  if process.status ~= 0 then error("failed: " .. process:describe(), 0) end
  return ms, process.stdout
end

---Attaches another client, and returns it and the milliseconds until it has drawn the last mark.
function Rig:attach()
  local argv = { self.contender.program, table.unpack(self.contender.attach) }
  local client = Client.start(self.server, argv, self.client.rows, self.client.cols)
  local ms = client:waitFor(self.lastMark) - client.startedAt
  client:settle(20)
  return client, ms
end

---Opens that many more windows, each with one idle pane, and goes back to the first.
function Rig:addWindows(count)
  for _ = 1, count do
    self:cli(table.unpack(self.contender.newWindow))
    self.client:read(0)
  end
  self.client:settle()
  self:act("\0021x")
end

---Returns the /proc folders of the multiplexer's own processes: client, server and keeper.
function Rig:processes()
  local program = self.contender.program and uv.fs_realpath(files.which(self.contender.program))
  local found = {}
  for _, pid in ipairs(program and self.server:processes() or {}) do
    if uv.fs_readlink("/proc/" .. pid .. "/exe") == program then found[#found + 1] = "/proc/" .. pid end
  end
  assert(not program or #found >= 2, "cannot find the multiplexer's processes")
  return found
end

---Returns the CPU milliseconds that they have used, and how often they have been scheduled.
function Rig:cpu()
  local nanoseconds, slices = 0, 0
  for _, process in ipairs(self:processes()) do
    for _, thread in ipairs(files.list(process .. "/task")) do
      local stats = files.read(("%s/task/%s/schedstat"):format(process, thread)) or "0 0 0"
      local ran, count = stats:match("^(%d+) %d+ (%d+)")
      nanoseconds, slices = nanoseconds + tonumber(ran), slices + tonumber(count)
    end
  end
  return nanoseconds / 1e6, slices
end

---Returns the bytes of their private pages and memory-backed files. What they share counts once.
function Rig:memory()
  local bytes, seen = 0, {}
  for _, process in ipairs(self:processes()) do
    bytes = bytes + 1024 * tonumber(files.read(process .. "/smaps_rollup"):match("Pss_Anon:%s*(%d+)"))
    for _, fd in ipairs(files.list(process .. "/fd")) do
      local path = process .. "/fd/" .. fd
      local target = uv.fs_readlink(path) or ""
      local stat = (target:find("^/memfd:") or target:find("^/dev/shm/")) and uv.fs_stat(path)
      if stat and not seen[stat.ino] then
        seen[stat.ino], bytes = true, bytes + stat.blocks * 512
      end
    end
  end
  return bytes
end

function Rig:close()
  self.server:close()
end
Rig.__close = Rig.close

return Rig
