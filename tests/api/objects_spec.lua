local H = require("tests.api.helpers")
local Screen = require("tests.support.screen")

local server

setup(function()
  server = H.start()
end)

teardown(function()
  server:close()
end)

---Runs Lua with a new 41x21 `session`, its `window` and its pane `a`. `cat` is what a pane needs to run cat.
local function value(code)
  return server:value([[local function cat(spec) spec = spec or {} spec.command = { "cat" } return spec end
    local function box(pane) return table.concat({ pane.x, pane.y, pane.cols, pane.rows }, " ") end
    local session = lunette.newSession(cat { cols = 41, rows = 21 })
    local window, a = session.window, session.pane ]] .. code)
end

describe("a pane", function()
  it("splits in each direction, and knows its neighbours", function()
    assert.same(
      { "1 1 10 21", "12 1 30 5", "12 7 30 15", true, true, true },
      value(
        [[local left, up = a:split(cat { direction = "left", size = 10 }), a:split(cat { direction = "up", size = "25%" })
        return { box(left), box(up), box(a), a:neighbor("left") == left, a:neighbor("up") == up, not a:neighbor("right") }]]
      )
    )
  end)

  it("zooms, grows and swaps", function()
    assert.same(
      { "1 1 41 21", false, "1 1 25 21", "27 1 15 21" },
      value([[local b, seen = a:split(cat()), {}
        a:zoom() seen[1], seen[2] = box(a), b.visible
        a:zoom(false) a:grow("right", 5) seen[3] = box(a)
        a:swap(b) seen[4] = box(a)
        return seen]])
    )
  end)

  it("breaks out, joins, floats and hides", function()
    assert.same(
      { 2, 1, "1 12 41 10", "3 4 10 5", false, true },
      value([[local b, seen = a:split(cat()), {}
        seen[1] = b:breakOut().index
        b:join(a, { direction = "down" }) seen[2], seen[3] = #session:windows(), box(b)
        b:float { x = 3, y = 4, cols = 10, rows = 5 } seen[4] = box(b)
        b:hide() seen[5], seen[6] = b.visible, window:paneAt(5, 5) == a
        return seen]])
    )
  end)

  it("is signalled, and started again with what it had", function()
    assert.same(
      { 143, true, "kept" },
      value([[local b = a:split { command = "echo $MINE; exec cat", env = { MINE = "kept" } }
        local pid = b.pid
        b:waitFor("kept") b:kill("TERM")
        local status = b:wait().exitCode
        b:respawn()
        return { status, b.pid ~= pid and b.running, (b:waitFor("kept", { fresh = true })) }]])
    )
  end)

  it("stays when its command fails, or as `keep` says", function()
    assert.same(
      { true, false, false, true },
      value([[local closed = {}
        for i, spec in ipairs { { command = "true" }, { command = "false" }, { command = "true", keep = "always" }, { command = "false", keep = "never" } } do
          local pane = session:newWindow(spec).pane
          pane:wait() lunette.sleep(0)
          closed[i] = pane.closed
        end
        return closed]])
    )
  end)

  it("pastes text that cannot close its own brackets", function()
    assert.equal(
      "\27[200~a\rb\u{241b}[201~c\27[201~",
      value([[local b, got = a:split { process = false }, ""
        b:onInput(function(bytes) got = got .. bytes end)
        b:feed("\27[?2004h") b:paste("a\nb\27[201~c") lunette.sleep(1)
        return got]])
    )
  end)

  it("is searched, forwards and back", function()
    assert.same(
      { { "n10", "n20" }, "n20", 20, 0 },
      value([[for i = 1, 25 do a:feed("n" .. i .. "\n") end
        local found, last = a:search("N\\d0", { ignoreCase = true }), a:search("n.0", { backward = true, limit = 1 })[1]
        return { { found[1].text, found[2].groups[1] }, a:line(last.line):string(), last.line - a.screen.firstLine + 1,
          #a:search("n.0", { literal = true }) }]])
    )
  end)

  it("gives the line that was asked for, though a finalizer reads another", function()
    assert.equal(
      0,
      value([[local b, wrong, done = a:split { process = false }, 0, false
        local long = ("x"):rep(20000)
        b:feed(long .. "\nother")
        local function litter()
          setmetatable({}, { __gc = function() if not done then b:line(2) litter() end end })
        end
        litter()
        for _ = 1, 1000 do
          if b:line(1):string() ~= long then wrong = wrong + 1 end
        end
        done = true
        return wrong]])
    )
  end)

  it("stores, replaces and removes many values", function()
    assert.equal(
      0,
      value([[local wrong = 0
        for i = 1, 30000 do
          a:set("key " .. i, i)
          if i % 5000 == 0 then lunette.sleep(0) end
        end
        for i = 1, 300 do a:set("key " .. i, i % 2 == 0 and -i or nil) end
        for i = 1, 30000 do
          if a:get("key " .. i) ~= (i > 300 and i or i % 2 == 0 and -i or nil) then wrong = wrong + 1 end
        end
        a:close()
        return wrong]])
    )
  end)

  it("stores plain data, and text stays text", function()
    local data = { 1.5, { ['"]]\n'] = "\0os.exit()" }, false }
    assert.same(
      data,
      value([==[a:set("x", { 1.5, { ['"]]\n'] = "\0os.exit()" }, false }) return a:get("x")]==])
    )
    H.fails(server:cli("eval", "lunette.pane('main'):set('x', print)"), 1, "a stored value must be")
  end)
end)

describe("a window", function()
  it("is renamed, moved, laid out and closed", function()
    assert.same(
      { "cat", "logs", 1, "1 1 41 4", "1 6 41 16", true },
      value([[local second, b = session:newWindow(cat()), a:split(cat())
        a:focus() repeat lunette.sleep(1) until second.name == "cat"
        local seen = { second.name }
        second:rename("logs") second:move(1) seen[2], seen[3] = second.name, second.index
        window:setLayout { split = "down", panes = { { pane = b, size = 4 }, { pane = a } } }
        seen[4], seen[5] = box(b), box(a)
        window:close() seen[6] = a.closed and b.closed and window.closed and session.window == second
        return seen]])
    )
  end)
end)

describe("a session", function()
  it("passes its directory and environment on", function()
    assert.equal(
      "/usr mine gone",
      value(
        [[local own = lunette.newSession(cat { cwd = "/usr", env = { A = "mine", HOME = false } })
        return (own:newWindow { command = { "sh", "-c", "echo $PWD $A ${HOME-gone}; cat" } }.pane:waitFor("/.* gone"))]]
      )
    )
  end)

  it("is renamed, found and closed", function()
    assert.same(
      { true, true, true },
      value([[session:rename("renamed")
        local found = lunette.session("renamed") == session
        session:close()
        return { found, session.closed, lunette.session("renamed") == nil }]])
    )
  end)
end)

describe("focusing", function()
  it("can leave every client where it is", function()
    local screen <close> = Screen.start()
    screen:expectText("$")
    assert.same(
      { true, true, true },
      screen.server:value([[local client = lunette.client()
        local shown, other = client.window, client.session:newWindow { focus = false }
        local pane = other.pane:split { focus = false }
        pane:focus { show = false }
        other:focus { show = false }
        return { pane.active, client.session.window == other, client.window == shown }]])
    )
  end)
end)

describe("data on the server", function()
  it("outlasts a reload and a restart, until it is removed", function()
    local own <close> = H.start()
    own:eval("lunette.set('list', { 1, 'two' })")
    own:ok("reload")
    own:ok("restart")
    assert.same({ 1, "two" }, own:value("lunette.get('list')"))
    assert.is_nil(own:value("lunette.set('list', nil) return lunette.get('list')"))
  end)
end)

describe("a client", function()
  it("shows another session, draws an overlay, copies and detaches", function()
    local screen <close> = Screen.start({ server = server, args = { "attach", "main" } })
    H.eventually(server, "lunette.client() ~= nil")
    server:eval([[local client, other = lunette.client(), lunette.newSession { command = "echo other; cat" }
      client:show(other) client:copy("copied")
      overlay = client:overlay { x = 3, y = 2, cols = 6, lines = { { "over\27", bold = true } } }]])
    screen:expect({ "other", "  over\u{fffd}" })
    screen:expectCell(3, 2, { bold = true })
    assert.equal("copied", screen.terminal.clipboard)
    server:eval("overlay:cancel()")
    screen:expectGone("over")
    server:eval("lunette.client():detach()")
    assert.equal(0, (screen:waitExit()))
  end)
end)
