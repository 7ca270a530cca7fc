local H = require("tests.api.helpers")
local json = require("dkjson")

local MB = 1 << 20

---Starts a reader, and pokes until it shows that it follows.
local function follow(server, poke, shown, ...)
  local reader = server:spawn(...)
  server:waitUntil(function()
    server:eval(poke)
    return reader.stdout:find(shown, 1, true)
  end)
  return reader
end

local function events(server)
  return follow(server, "lunette.notify('poke')", "poke", "events")
end

local function pipe(server)
  return follow(server, "lunette.pane('main'):write('echo\\n')", "\n", "pipe", "-t", "main")
end

describe("events", function()
  it("streams a JSON line for each", function()
    local server <close> = H.start()
    local reader = events(server)
    server:ok("new", "-d", "-s", "job", "--", "sh", "-c", [[printf '\033]2;"ti\\tle\007'; read x; exit 3]])
    reader:expectText("titleChanged")
    server:ok("send-keys", "-t", "job", "enter")
    reader:expectText("paneExited")
    server:ok("kill", "-t", "job")
    reader:expectText("sessionClosed")
    local seen = {}
    for line in reader.stdout:gmatch("(.-)\n") do
      local event = assert(json.decode(line))
      seen[event.event] = event
    end
    assert.same(
      { event = "paneExited", pane = "%2", window = 2, session = "job", exitCode = 3 },
      seen.paneExited
    )
    assert.equal('"ti\\tle', seen.titleChanged.title)
    assert.equal("job", seen.sessionClosed.session)
    assert.equal("", H.log(server))
  end)

  it("tells a stalled reader what it missed, and does not grow the server", function()
    local server <close> = H.start()
    local reader = events(server)
    reader:stopReading()
    server:eval("for _ = 1, 300 do lunette.notify(('x'):rep(50000)) lunette.sleep(0) end")
    assert.is_true(H.memory(server) < 12 * MB)
    reader:resumeReading()
    reader:expectText('{"event":"missed","count":')
  end)
end)

describe("pipe", function()
  local SHELL = { "sh", "-c", 'stty -echo; while read -r line; do eval "$line"; done' }

  it("copies raw output to standard output, until the program ends", function()
    local server <close> = H.start({ argv = SHELL })
    local reader = pipe(server)
    server:ok("send", "-t", "main", "printf '\\033[1mlast'; exit 1\n")
    assert.matches("\27%[1mlast$", reader:wait().stdout)
    assert.equal(0, reader.status)
  end)

  it("appends a flood to a private file of any name, with nothing missed", function()
    local server <close> = H.start({ argv = SHELL })
    local name = "a '$(touch x)' ; b"
    server:ok("pipe", "-t", "main", "-o", name)
    server:ok("send", "-t", "main", "head -c 20000000 /dev/zero | tr '\\0' y; echo; echo fin$((1))\n")
    server:ok("wait", "-t", "main", "--for", "^fin1", { timeoutMs = 120000 })
    assert.equal(20000000, #server:expectFile(name, "fin1"):match("yy+"))
    assert.equal(tonumber("600", 8), require("luv").fs_stat(server:path(name)).mode & 511)
    assert.is_false(server:exists("x"))
  end)

  it("feeds a program, with no shell, across a reload and until it is stopped", function()
    local server <close> = H.start()
    server:ok("pipe", "-t", "main", "--", "sh", "-c", 'cat > "$0"; echo closed >> "$0"', "it's $HOME")
    server:ok("reload")
    server:ok("send", "-t", "main", "one")
    server:expectFile("it's $HOME", "one")
    server:ok("pipe", "-t", "main", "--stop")
    server:ok("send", "-t", "main", "two")
    assert.equal("oneclosed\n", server:expectFile("it's $HOME", "closed"))
  end)

  it("fails at once for a bad file or program, and keeps the pipe before", function()
    local server <close> = H.start()
    server:ok("pipe", "-t", "main", "-o", "log")
    server:run({ "mkfifo", "fifo" })
    H.fails(server:cli("pipe", "-t", "main", "-o", "no/where"), 1, "cannot pipe to no/where")
    H.fails(server:cli("pipe", "-t", "main", "-o", "fifo"), 1, "cannot pipe to fifo")
    H.fails(server:cli("pipe", "-t", "main", "--", "no-such-program"), 1, "cannot pipe to no-such-program")
    H.fails(server:cli("pipe", "-t", "main", "-o", "/dev/stdout"), 1, "cannot pipe to /dev/stdout")
    server:ok("send", "-t", "main", "kept")
    server:expectFile("log", "kept")
  end)

  it("does not grow the server or hold the pane up for readers that stall", function()
    local server <close> = H.start({ argv = SHELL })
    local reader = pipe(server)
    reader:stopReading()
    server:ok("pipe", "-t", "main", "--", "sleep", "1000")
    server:ok("send", "-t", "main", "head -c 100000000 /dev/zero; echo fin$((1))\n")
    server:ok("wait", "-t", "main", "--for", "fin1", { timeoutMs = 120000 })
    local lua, resident = H.memory(server)
    assert.is_true(lua < 30 * MB and (H.sanitized or resident < 64 * MB), lua .. " " .. resident)
    reader:resumeReading()
    reader:expectText("the reader fell behind and missed")
  end)
end)

describe("a script whose reader stalls", function()
  it("waits, and loses nothing", function()
    local server <close> = H.start()
    local script = server:spawn("eval", "for i = 1, 8000 do lines = i print(('x'):rep(999)) end")
    script:stopReading()
    H.eventually(server, "local before = lines lunette.sleep(100) return lines and lines == before")
    assert.is_true(server:value("lines") < 3000)
    script:resumeReading()
    assert.equal(8000000, #script:wait().stdout)
  end)

  it("is ended if its handlers keep writing", function()
    local server <close> = H.start({ argv = { "cat", "/dev/zero" } })
    local script = server:spawn(
      "eval",
      [[
      local _ <close> = setmetatable({}, { __close = function() ended = true end })
      lunette.pane("main"):onOutput(io.write) lunette.sleep(1e9)]]
    )
    script:stopReading()
    H.eventually(server, "ended")
    assert.is_true(H.memory(server) < 10 * MB)
    server:ok("new", "-d")
    server:ok("kill", "-t", "main")
    script:resumeReading()
    H.fails(script:wait(), 1, "its output was not read in time")
  end)

  it("ends quietly when the reader leaves", function()
    local server <close> = H.start()
    local result =
      server:run({ "sh", "-c", "lunette eval 'while true do print(1) lunette.sleep(0) end' | head -n 1" })
    assert.same({ "1\n", "" }, { result.stdout, result.stderr })
  end)
end)
