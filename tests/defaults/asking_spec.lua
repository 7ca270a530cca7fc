local Server = require("tests.support.server")
local helpers = require("tests.defaults.helpers")

local press, expectValue = helpers.press, helpers.expectValue

local function twoPanes(shell)
  local screen = helpers.start({ shell = shell or "bash", cols = 81 })
  press(screen, "%")
  screen:expectText("│$")
  return screen
end

describe("closing a pane", function()
  for _, shell in ipairs({ "sh", "bash", "zsh", "fish" }) do
    it("names no program when " .. shell .. " only waits", function()
      local screen <close> = twoPanes(shell)
      expectValue(screen, "#lunette.listDescendants(pane.pid)", 0)
      press(screen, "x")
      screen:expectText("Close this pane? (y/n)")
      screen:sendKeys("y")
      screen:expectGone("│$")
    end)
  end

  for line, name in pairs({
    ["echo go''ne; sleep 600"] = "sleep",
    ["echo go''ne; exec sleep 600"] = "sleep",
    ["sleep 600 & echo go''ne"] = "a job of bash",
    ["echo go''ne; while :; do read; done"] = "bash",
  }) do
    it("asks first after `" .. line .. "`", function()
      local screen <close> = twoPanes()
      screen:type(line .. "\r")
      screen:expectText("gone")
      expectValue(screen, "pane.foreground", name:match("%S+$"))
      expectValue(screen, "pane.atPrompt", name:find("job") ~= nil)
      local pid = screen.server:value("require('lunette').pane('%2').pid")
      press(screen, "x")
      screen:expectText("Close this pane? This ends " .. name .. ".")
      screen:sendKeys("n")
      screen:expectGone("Close this")
      assert.is_true(Server.isRunning(pid))
      press(screen, "x")
      screen:sendKeys("y")
      screen:expectGone("gone")
      screen:waitUntil(function()
        return not Server.isRunning(pid)
      end)
    end)
  end
end)

describe("closing a window", function()
  it("names what runs in it, hidden floats too", function()
    local screen <close> = twoPanes()
    screen.server:ok("float", "-t", "main", "--", "cat")
    screen:expectText("┌")
    press(screen, "g", "&")
    screen:expectText("Close window 1? This ends cat.")
    screen:sendKeys("y")
    assert.equal(0, screen:waitExit())
  end)
end)

describe("renaming", function()
  it("starts from the present name, and an empty one follows the program again", function()
    local screen <close> = twoPanes()
    press(screen, ",")
    screen:type("ful 100%\r")
    expectValue(screen, "window.name", "bashful 100%")
    screen:type("cat\r")
    expectValue(screen, "pane.foreground .. window.name", "catbashful 100%")
    press(screen, ",")
    screen:sendKeys("ctrl+u", "enter")
    expectValue(screen, "window.name", "cat")
  end)

  it("refuses a session's name that is taken", function()
    local screen <close> = twoPanes()
    screen.server:ok("new", "-d", "-s", "main2")
    press(screen, "$")
    screen:type("2\r")
    screen:expectText("a session named 'main2' exists already")
    press(screen, "$")
    screen:type("3\r")
    expectValue(screen, "session.name", "main3")
  end)
end)
