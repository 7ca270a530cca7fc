local Screen = require("tests.support.screen")
local manual = require("tests.support.manual")

describe("the page on the interface", function()
  local examples = manual.examples("docs/interface.md")

  ---The example is the config, and `program` stands in for the one that it runs.
  local function start(index, program, script)
    assert.equal(3, #examples)
    local server = require("tests.support.server").start({ config = examples[index] })
    server:write("bin/" .. program, "#!/bin/sh\n" .. script)
    server.env.PATH = server:path("bin") .. ":" .. server.env.PATH
    local screen = Screen.start({ server = server })
    screen.ownsServer = true
    screen:expectText("$")
    return screen
  end

  it("adds segments", function()
    local screen <close> = start(1, "git", "echo trunk")
    screen:expectMatch("on trunk %d%d:%d%d$")
    assert.is_nil(screen:find("help"))
  end)

  it("asks the user", function()
    local screen <close> = start(2, "make", 'echo "made $*"')
    screen:sendKeys("ctrl+b", "m")
    screen:type("tes")
    screen:expectText("make test")
    screen:type("\r -k\r")
    screen:expectText("Run make test? (y/n)")
    screen:type("y")
    screen:expectText("made -j4 -k test")
  end)

  it("sets a theme", function()
    local screen <close> = start(3, "unused", "")
    screen:expectCell(1, 24, { fg = 2, bg = "#232838" })
  end)
end)
