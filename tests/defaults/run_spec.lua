local Server = require("tests.support.server")
local helpers = require("tests.defaults.helpers")

local press, expectValue = helpers.press, helpers.expectValue

local function start(options)
  options = options or {}
  options.rows = 30
  return helpers.start(options)
end

local function run(screen, command)
  press(screen, "e")
  screen:type(command .. "\r")
end

describe("prefix e", function()
  it("streams a command into a pane, with its status and a key to run it again", function()
    local screen <close> = start()
    run(screen, "echo $((++n)); until [ -e go ]; do sleep .02; done; (exit 4)")
    screen:expectMatch("\n1\n running  ctrl%+c: cancel")
    screen.server:write("go", "")
    screen:expectMatch("\n1\n exit 4  enter: run again")
    screen:sendKeys("enter")
    screen:expectMatch("\n2\n exit 4")
    screen:sendKeys("q")
    screen:expectGone("exit 4")
    expectValue(screen, "#lunette.panes()", 1)
  end)

  it("keeps variables, functions and the directory, across a reload too", function()
    local screen <close> = start({ files = { ["sub/file"] = "" } })
    run(screen, "cd sub; word=kept; f() { echo $word; }")
    screen:expectText("exit 0")
    screen.server:ok("reload")
    run(screen, "f")
    screen:expectMatch("~/sub %$ f\nkept\n")
    expectValue(screen, "#lunette.panes()", 2)
  end)

  it("follows the pane that it is asked from to another directory", function()
    local screen <close> = start({ shell = "bash", files = { ["it's $x/file"] = "" } })
    run(screen, "true")
    screen:expectText("exit 0")
    press(screen, "c")
    screen:type("cd it*\r")
    expectValue(screen, "pane.cwd", screen.server:path("it's $x"))
    run(screen, "ls; exit 1")
    screen:expectMatch("\nfile\n exit 1")
    run(screen, "echo *e?")
    screen:expectText("~/it's $x $ echo")
  end)

  it("has one Shell for each session, with that session's environment", function()
    local screen <close> = start({ env = { WHO = "first", ONLY = "first" } })
    run(screen, "mine=set")
    screen:expectText("exit 0")
    screen.server:ok("new", "-d", "-s", "other", { env = { WHO = "second", ONLY = false } })
    press(screen, ")")
    run(screen, 'echo "[$WHO|$ONLY|$mine]"')
    screen:expectText("[second||]")
  end)

  it("runs commands in the order asked, and says which one failed", function()
    local screen <close> = start()
    run(screen, "until [ -e go ]; do sleep .02; done; printf open; false")
    run(screen, "echo next")
    screen:expectText("1 more to come")
    screen.server:write("go", "")
    screen:expectMatch("\nopen\n%[exit 1%]\n~ %$ echo next\nnext\n exit 0")
  end)

  for name, stop in pairs({
    ["ctrl+c"] = function(screen)
      screen:sendKeys("ctrl+c")
      screen:expectText("cancelled")
    end,
    ["closing its pane"] = function(screen)
      press(screen, "x")
      screen:expectText("This ends")
      screen:sendKeys("y")
    end,
    ["a restart"] = function(screen)
      screen.server:ok("restart")
      screen:expectText("interrupted")
    end,
  }) do
    it("ends the command and those that wait on " .. name, function()
      local screen <close> = start()
      run(screen, "sleep 600 & echo pid $!; wait")
      local pid = tonumber((screen:expectMatch("pid (%d+)")))
      run(screen, "touch queued")
      screen:expectText("1 more")
      stop(screen)
      screen:waitUntil(function()
        return not Server.isRunning(pid)
      end)
      run(screen, "echo ag''ain")
      screen:expectMatch("again\n exit 0")
      assert.is_false(screen.server:exists("queued"))
    end)
  end
end)
