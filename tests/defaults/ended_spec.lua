local helpers = require("tests.defaults.helpers")
local uv = require("luv")

local BANNER = " exit 3  enter: run again  q: close"

local function failed()
  return helpers.start({
    files = { fail = '#!/bin/sh\necho x >>runs\necho "run $(wc -l <runs)"\nexit 3\n' },
    args = { "new", "-s", "main", "--", "./fail" },
    ready = "exit 3",
  })
end

describe("a pane whose command fails", function()
  it("stays with its status, runs it again on enter, and closes on q", function()
    local screen <close> = failed()
    screen:expect({ "run 1", BANNER })
    screen:sendKeys("enter")
    screen:expect({ "run 1", "run 2", BANNER })
    screen:sendKeys("q")
    assert.equal(0, screen:waitExit())
  end)

  it("is asked about by prefix x, like any other", function()
    local screen <close> = failed()
    screen:sendKeys("ctrl+b", "x")
    screen:expectText("Close this pane? (y/n)")
    screen:sendKeys("y")
    assert.equal(0, screen:waitExit())
  end)

  for _, blow in ipairs({ "reload", "restart", "crash" }) do
    it("still does after a " .. blow, function()
      local screen <close> = failed()
      local server = screen.server
      if blow == "crash" then
        local pid = server:info().serverPid
        uv.kill(pid, "sigkill")
        server:waitUntil(function()
          return server:info().serverPid ~= pid
        end)
      else
        server:ok(blow)
      end
      helpers.expectValue(screen, "pane.exitCode", 3)
      screen:resize(13, 62)
      helpers.expectValue(screen, "pane.cols", 62)
      screen:expectText(BANNER)
      screen:sendKeys("enter")
      screen:expectText("run 2")
    end)
  end

  it("closes once the command succeeds", function()
    local screen <close> = helpers.start()
    screen.server:ok("split", "-t", "main", "--down", "--", "test", "-e", "fixed")
    screen:expectText("exit 1")
    screen.server:write("fixed", "")
    screen:sendKeys("enter")
    screen:expectGone("─")
  end)

  it("leaves enter and q to a program that runs", function()
    local screen <close> = helpers.start()
    screen:type("echo q\r")
    screen:expect({ "$ echo q", "q" })
  end)
end)

describe("a shell's command that fails", function()
  for _, shell in ipairs({ "bash", "zsh", "fish" }) do
    it("is marked until the next one in " .. shell, function()
      local screen <close> = helpers.start({ shell = shell })
      screen:type("sh -c 'exit 7'\r")
      screen:expectText("× 7")
      screen:type("true\r")
      screen:expectGone("×")
    end)
  end

  it("marks a window that does not show", function()
    local screen <close> = helpers.start({ shell = "bash" })
    helpers.press(screen, "c")
    screen.server:ok("send", "-t", "%1", "false\r")
    screen:expectText("1:bash×")
  end)
end)
