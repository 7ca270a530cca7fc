local Screen = require("tests.support.screen")
local helpers = require("tests.ui.helpers")

local start = helpers.start

local function addWindows(screen, count, name)
  local code =
    "for i = 2, %d do lunette.sessions()[1]:newWindow { name = %q .. i, process = false, focus = false } end"
  screen.server:eval(code:format(count, name or "w"))
end

local function show(screen, index)
  screen.server:eval(("lunette.sessions()[1]:windows()[%d]:focus()"):format(index))
end

describe("the status line", function()
  it("shows the session, the windows from 1, and the way to the help", function()
    local screen <close> = start({ rows = 3, cols = 50, args = { "new", "-s", "work" } })
    screen:expect({ [3] = " work   1:sh                        ctrl+b ? help" })
    screen:expectCell(9, 3, { reverse = true })
    screen:sendKeys("ctrl+b", "c")
    screen:expectText("1:sh  2:sh")
    screen:expectCell(9, 3, { reverse = false })
    screen:expectCell(15, 3, { reverse = true })
    screen:type("cat\r")
    screen:expectText("2:cat")
  end)

  it("names a window after a silent program that its shell became, and renumbers when one closes", function()
    local screen <close> = start({ rows = 3 })
    screen.server:eval("lunette.sessions()[1]:newWindow { command = 'exec cat', focus = false }")
    screen:expectText(" 1:sh  2:cat ")
    screen.server:eval("lunette.sessions()[1]:newWindow { name = 'last' } lunette.panes()[1]:close()")
    screen:expectText(" 1:cat  2:last ")
  end)

  it("shows a pending prefix, a mode, and that a client is read-only", function()
    local config = "lunette.opt.keyListMs = false lunette.bind('x', print, { mode = 'edit' })"
    local screen <close> = start({ rows = 3, cols = 60, config = config })
    screen:sendKeys("ctrl+b")
    screen:expectText(" ctrl+b  ? help")
    screen:sendKeys("escape")
    screen:expectText("ctrl+b ? help")
    screen.server:eval("lunette.mode 'edit'")
    screen:expectText(" edit  ctrl+b ? help")
    local watcher <close> = Screen.start({ server = screen.server, args = { "attach", "--read-only" } })
    watcher:expectText("read-only")
  end)

  it("takes a read-only client's clicks, in the segments that allow them", function()
    local config = [[lunette.status.add("own", function() return "own" end, {
      onClick = function() clicked = true end })]]
    local screen <close> = start({ rows = 3, cols = 80, config = config })
    screen.server:ok("window", "-t", "%1", "--no-focus", "-n", "logs", "--", "sh", "-c", "echo logged; cat")
    local watcher <close> =
      Screen.start({ server = screen.server, rows = 3, cols = 80, args = { "attach", "--read-only" } })
    watcher:expectText("read-only")
    screen.server:ok("reload")
    for _, label in ipairs({ "own", "2:logs" }) do
      watcher:expectText(label)
      watcher:click(watcher:find(label))
    end
    watcher:expectText("logged")
    assert.is_false(screen.server:value("clicked == true"))
  end)

  it("names the host only for a client that came by SSH", function()
    local host = "@" .. require("luv").os_gethostname():match("[^.]*")
    local screen <close> = start({ cols = 160 })
    local remote <close> =
      Screen.start({ server = screen.server, cols = 160, env = { SSH_CONNECTION = "a 1 b 2" } })
    remote:expectText(host)
    screen:expectText("? help")
    assert.is_nil(screen:find(host))
  end)

  it("marks activity and bells until the window is shown", function()
    local screen <close> = start({ rows = 3 })
    addWindows(screen, 3)
    screen.server:eval([[local w = lunette.sessions()[1]:windows() w[2].pane:feed "x" w[3].pane:feed "\a"]])
    screen:expectText(" 2:w2•  3:w3! ")
    show(screen, 3)
    screen:expectText(" 2:w2•  3:w3 ")
    screen:sendKeys("ctrl+b", "2")
    screen:expectText(" 2:w2  3:w3 ")
  end)

  it("marks zoom, synchronized typing, and a failed pane wherever it goes", function()
    local screen <close> = start()
    screen.server:eval([[
      local pane = lunette.panes()[1]
      pane.window:rename "a"
      Failed = pane:split { command = "exit 3", focus = false }
      pane:zoom()
      pane.window:synchronize()]])
    screen:expectText(" 1:a [zoom] [sync]× ")
    screen.server:eval("Failed:breakOut():rename 'b' lunette.panes()[1].window:synchronize(false)")
    screen:expectText(" 1:a  2:b× ")
    screen.server:eval("Failed:respawn { command = 'cat' }")
    screen:expectText(" 1:a  2:b ")
  end)

  it("marks a command that fails in the shell of a window that is not shown", function()
    local screen <close> = start({ shell = "bash" })
    addWindows(screen, 2)
    show(screen, 2)
    screen.server:eval([[lunette.panes()[1]:write "false\r"]])
    screen:expectText("1:bash× ")
    show(screen, 1)
    screen:expectGone("bash×")
  end)

  it("keeps the current window in view at any width, and counts the others", function()
    local screen <close> = start({ rows = 3, cols = 40, args = { "new", "-s", "1" } })
    addWindows(screen, 120)
    screen:expect({ [3] = " 1   1:sh  2:w2  3:w3  4:w4  5:w5  115›" })
    show(screen, 60)
    screen:expect({ [3] = " 1  ‹57  58:w58  59:w59  60:w60  60›" })
    show(screen, 59)
    screen:expectCell(18, 3, { reverse = true })
    screen:expect({ [3] = " 1  ‹57  58:w58  59:w59  60:w60  60›" })
    for cols = 2, 70 do
      screen:resize(cols % 2 + 2, cols)
      screen:waitUntil(function()
        local x, y = screen:find("59")
        return y == cols % 2 + 2 and screen:cell(x, y).reverse
      end, "window 59 at width " .. cols)
    end
  end)

  it("shows hostile names as text, and cuts long ones", function()
    local screen <close> =
      start({ rows = 3, cols = 80, args = { "new", "-s", "%s #{x} " .. ("日"):rep(300) } })
    screen.server:write("bad\27[31m%d", "#!/bin/sh\nread x\n")
    screen.server:eval([[
      local session = lunette.sessions()[1]
      session.window:rename(("n"):rep(1000))
      session:newWindow { command = { "./bad\27[31m%d" } }]])
    screen:expectText(" %s #{x} 日日日日日 …   1:" .. ("n"):rep(23) .. "…  2:bad\u{fffd}[31m%d ")
  end)

  it("switches windows by a click or the wheel", function()
    local screen <close> = start({ rows = 3, cols = 40, args = { "new", "-s", "1" } })
    local function expectWindow(index)
      screen:waitUntil(function()
        return screen.server:value("lunette.clients()[1].window.index") == index
      end, "window " .. index)
    end
    addWindows(screen, 9)
    screen:click(screen:expectText("3:w3"))
    expectWindow(3)
    screen:wheel("up", 10, 3)
    expectWindow(2)
    screen:click(screen:expectText("›"))
    expectWindow(6)
  end)

  it("moves to the top, and goes away", function()
    local screen <close> = start({ rows = 3, cols = 20 })
    screen.server:eval("lunette.opt.status = 'top'")
    screen:expect({ " main   1:sh", "$", "" })
    screen.server:eval("lunette.opt.status = 'off'")
    screen:expect({ "$", "", "" })
  end)

  it("sets the terminal's title", function()
    local screen <close> = start({ args = { "new", "-s", "work" } })
    local function expectTitle(title)
      screen:waitUntil(function()
        return screen.terminal.title == title
      end, "the title " .. title)
    end
    expectTitle("sh - work")
    screen:type("printf '\\033]2;100%%s\\007'\r")
    expectTitle("100%s - work")
    screen.server:eval("lunette.opt.outerTitle = false")
    screen:expectRaw("\27[23;0t")
  end)

  it("comes back after a restart", function()
    local screen <close> = start({ rows = 3 })
    screen.server:eval("lunette.sessions()[1]:newWindow { name = 'job', command = 'exit 1' }")
    screen:expectText("2:job×")
    screen.server:ok("restart")
    screen.server:eval("lunette.sessions()[1].window:rename 'again'")
    screen:expectText("2:again×")
  end)
end)

describe("a status segment", function()
  it("is computed after its events, once for many, and never for a key or for output", function()
    local screen <close> = start({
      config = [[Calls = 0
        lunette.status.add("calls", function() Calls = Calls + 1 return "calls=" .. Calls end, { events = { "renamed" } })]],
    })
    screen:type("echo one$((1+1))\r")
    screen:expectText("one2")
    local before = screen.server:value("Calls")
    screen:type("echo two$((1+1))\r")
    screen:sendKeys("ctrl+b", "escape")
    screen:expectText("two2")
    screen.server:eval("for i = 1, 50 do lunette.panes()[1]:rename('n' .. i) end")
    screen:expectText("calls=" .. before + 1)
    screen.server:eval("lunette.status.refresh 'calls'")
    screen:expectText("calls=" .. before + 2)
    assert.equal(before + 2, screen.server:value("Calls"))
  end)

  it("may wait, replace a default one, and take clicks, and goes with its config", function()
    local screen <close> = start({
      config = [[lunette.status.add("help", function() lunette.sleep(10) return "mine" end, {
        onClick = function(ctx, mouse) lunette.notify("clicked at " .. mouse.x) end })]],
    })
    local x, y = screen:expectText("mine")
    assert.is_nil(screen:find("? help"))
    screen:click(x + 2, y)
    screen:expectText("clicked at 3")
    screen.server:write(screen.server.configFile, "")
    screen.server:ok("reload")
    screen:expectText("? help")
  end)

  it("has its error shown, and the rest of the line stays", function()
    local screen <close> =
      start({ config = "lunette.status.add('bad', function() return { 'x', fg = 'pink' } end)" })
    screen:expectText("unknown colour 'pink'")
    screen:expectText("1:sh")
  end)
end)
