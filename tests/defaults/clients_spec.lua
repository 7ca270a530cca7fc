local Screen = require("tests.support.screen")
local Server = require("tests.support.server")
local helpers = require("tests.defaults.helpers")

local start, press, expectValue = helpers.start, helpers.press, helpers.expectValue

local function attach(screen, options, ...)
  options.server, options.args = screen.server, { "attach", ... }
  return start(options)
end

local function expectRestored(screen)
  screen:waitUntil(function()
    local modes, termios = screen.terminal.modes, screen:termios()
    local ours = modes[1049] or modes[1002] or modes[1006] or modes[1004] or modes[2004] or modes[2031]
    return not ours
      and modes[25]
      and #screen.terminal.kittyFlags == 0
      and termios.echo
      and termios.icanon
      and termios.opost
  end, "the terminal as it was")
end

describe("detaching", function()
  it("leaves the programs running, and attaching shows them again", function()
    local screen <close> = start()
    press(screen, "%")
    screen:type("kept=yes; echo fir''st\r")
    screen:expectText("first")
    press(screen, "d")
    assert.equal(0, screen:waitExit())
    screen:expectText("[detached from main]")
    local again <close> = start({ server = screen.server, args = {}, ready = "first" })
    again:type("echo $kept\r")
    again:expectText("│yes")
  end)

  it("is all that a closed terminal does", function()
    local screen <close> = start()
    local pid = screen.server:json("ls", "--json")[1].windows[1].panes[1].pid
    screen:hangup()
    screen:waitExit()
    screen.server:waitUntil(function()
      return screen.server:json("ls", "--json")[1].clients == 0
    end)
    assert.is_true(Server.isRunning(pid))
  end)
end)

describe("the terminal is restored after", function()
  local ways = {
    detaching = function(screen)
      press(screen, "d")
    end,
    ["the last program ends"] = function(screen)
      screen:type("exit\r")
    end,
    ["kill-server"] = function(screen)
      screen.server:ok("kill-server")
    end,
  }
  for signal in
    ("sigterm sighup sigint sigquit sigusr1 sigusr2 sigalrm sigabrt sigvtalrm sigprof sigxcpu sigxfsz sigsys sigtrap"):gmatch(
      "%S+"
    )
  do
    ways[signal] = function(screen)
      screen:signal(signal)
    end
  end
  for name, leave in pairs(ways) do
    it(name, function()
      local command = { "sh", "-c", "ulimit -c 0; exec lunette" }
      local screen <close> = start({ command = command, terminal = { kitty = true } })
      screen:type("printf '\\33[?25lhid''den'\r")
      screen:expectText("hidden")
      assert.is_true(screen.terminal.modes[1049])
      assert.is_false(screen:termios().echo)
      leave(screen)
      assert.equal(name:find("^sig") ~= nil, screen:waitExit() > 128)
      expectRestored(screen)
    end)
  end
end)

describe("suspending", function()
  it("gives the terminal to the shell until fg", function()
    local screen <close> = start({ command = { "bash" } })
    screen:type("PS1='outer> '\rlunette new -- sh -c 'echo in''side; cat'\r")
    screen:expect({ "inside" })
    press(screen, "ctrl+z")
    screen:expectText("Stopped")
    screen:type("echo out''side\r")
    screen:expectText("outside")
    screen:resize(10, 50)
    screen:type("fg\r")
    screen:expect({ "inside", "" })
    screen:type("back\r")
    screen:expect({ "inside", "back", "back" })
    expectValue(screen, "pane.cols", 50)
  end)

  it("goes on at once when no shell could resume it", function()
    local screen <close> = start()
    press(screen, "ctrl+z")
    screen:expectRaw("\27[?1049l")
    screen:waitUntil(function()
      return screen.terminal.modes[1049] and screen:find("$")
    end)
    screen:type("echo ali''ve\r")
    screen:expectText("alive")
  end)
end)

describe("two clients", function()
  it("each have their own window", function()
    local one <close> = start()
    one:type("first")
    local two <close> = attach(one, { ready = "first" })
    press(two, "c")
    two:expect({ "$" })
    two:type("second")
    two:expectText("second")
    one:type(" still")
    one:expect({ "$ first still" })
    assert.is_nil(two:find("first"))
  end)

  it("give a window the size of the one that used it last", function()
    local big <close> = start({ rows = 20, cols = 70 })
    local small <close> = attach(big, { rows = 10, cols = 40 })
    small:type("stty size\r")
    big:expectText("9 40")
    big:type("stty size\r")
    small:expectText("19 70")
    small:type("\r")
    expectValue(big, "window.cols", 40)
    press(small, "d")
    expectValue(big, "window.cols", 70)
  end)

  it("can be reduced to one", function()
    local one <close> = start()
    local two <close> = attach(one, {})
    two:type("lunette detach-others\r")
    assert.equal(0, one:waitExit())
    expectValue(two, "#lunette.clients()", 1)
  end)
end)

describe("a read-only client", function()
  it("looks around and detaches, and changes nothing", function()
    local owner <close> = start()
    owner:type("first")
    owner:expect({ "$ first" })
    press(owner, "c")
    owner:expect({ "$" })
    owner:type("second")
    local guest <close> = attach(owner, { rows = 10, cols = 40, ready = "second" }, "--read-only")
    guest:type("typed\r")
    guest:paste("pasted")
    press(guest, "%", "x", "c", "g", "&", "ctrl+b", "1")
    guest:expectText("first")
    expectValue(owner, "#lunette.panes() .. ' ' .. session.window.index .. ' ' .. window.cols", "2 2 61")
    press(guest, "d")
    assert.equal(0, guest:waitExit())
    owner:type("!")
    owner:expect({ "$ second!" })
  end)
end)

describe("the SSH agent", function()
  it("is that of the latest client, in an old shell too", function()
    local screen <close> = start({ env = { SSH_AUTH_SOCK = "/agents/one" } })
    local function expectAgent(path)
      screen:type('clear; readlink "$SSH_AUTH_SOCK"\r')
      screen:expect({ path })
    end
    expectAgent("/agents/one")
    local second <close> = attach(screen, { env = { SSH_AUTH_SOCK = "/agents/two" } })
    expectAgent("/agents/two")
    local _ <close> = attach(screen, { env = { SSH_AUTH_SOCK = "/agents/guest" } }, "-r")
    press(second, "d")
    second:waitExit()
    expectAgent("/agents/one")
  end)
end)

describe("when its session ends, a client", function()
  it("leaves, though other sessions run", function()
    local screen <close> = start()
    screen.server:ok("new", "-d", "-s", "other")
    screen:type("exit\r")
    assert.equal(0, screen:waitExit())
    screen:expectText("[exited]")
  end)

  it("goes back the way it came", function()
    local screen <close> = start()
    for _, name in ipairs({ "second", "third" }) do
      screen:type("lunette new-session " .. name .. "\r")
      expectValue(screen, "session.name", name)
    end
    for _, name in ipairs({ "second", "main" }) do
      screen:type("exit\r")
      expectValue(screen, "session.name", name)
    end
  end)
end)

describe("a terminal of 2x2", function()
  it("survives every key, and the layout returns when it grows", function()
    local screen <close> = start()
    press(screen, "%", '"', "H", "g")
    local layout = "%1 26x11+1+1, %2 34x5+28+1, %3 34x5+28+7, %4 49x9+7+2*"
    helpers.expectPanes(screen, layout)
    for _, size in ipairs({ 2, 1 }) do
      screen:resize(size, size)
      expectValue(screen, "window.cols", size)
      press(screen, "g", "z", "z", "%", '"', "h", "l", "g")
      expectValue(screen, "pane.id", "%4")
    end
    screen:resize(12, 61)
    helpers.expectPanes(screen, layout)
    screen:expectText("┌")
  end)
end)

describe("without a terminal", function()
  it("attaching fails and starts nothing", function()
    local server <close> = Server.start()
    local result = server:cli("new", "-s", "main")
    assert.equal(1, result.status)
    assert.matches("not a terminal", result.stderr)
    assert.is_nil(server:cli("ls").stdout:find("main"))
    local screen <close> = Screen.start({ server = server, args = { "attach", "main" } })
    assert.equal(1, screen:waitExit())
  end)
end)
