local H = require("tests.api.helpers")
local Screen = require("tests.support.screen")
local Server = require("tests.support.server")
local files = require("tests.support.files")

local function example(name)
  return assert(files.read("config/examples/" .. name .. ".lua"))
end

local function withPlugin(name, options)
  options.files = options.files or {}
  options.files[".config/lunette/plugins/" .. name .. ".lua"] = example(name)
  local screen = Screen.start(options)
  screen:expectText("$")
  return screen
end

describe("the example", function()
  it("run-tests tells of a failure, and leaves its output", function()
    local screen <close> = withPlugin(
      "run-tests",
      { files = { Makefile = "test:\n\t@test -e fixed || { echo 1 broken; exit 1; }\n" } }
    )
    screen:sendKeys("ctrl+b", "t")
    screen:expectText("tests failed with status 2")
    screen:expectText("1 broken")
    screen.server:write("fixed", "")
    screen:sendKeys("ctrl+b", "t")
    screen:expectText("tests passed")
    assert.same({ "%1", "%2" }, screen.server:value("lunette.panes()"))
  end)

  it("expect answers prompts, the same one twice too", function()
    local ask =
      "#!/bin/sh\nprintf 'Name: '; read a; stty -echo; for i in 1 2; do printf 'Key: '; read k$i; echo; done; echo $a $k1 $k2; exit 3"
    local server <close> = Server.start({ files = { ["expect.lua"] = example("expect"), ask = ask } })
    local result = server:cli("run", "expect.lua", "./ask", "Name:", "$(me)", "Key:", "one", "Key:", "two")
    assert.same({ status = 3, stdout = "Name: $(me)\nKey:\nKey:\n$(me) one two\n", stderr = "" }, result)
    H.fails(server:cli("run", "expect.lua", "true", "Name:", "x"), 1, "no prompt like 'Name:': exited")
  end)

  it("restart-on-change ends the old server before it starts the new", function()
    local serve =
      "#!/bin/sh\nmkdir port || echo taken; trap 'rmdir port; exit' TERM; echo serving $(cat src/deep/version); sleep 1000 & wait"
    local server <close> = H.start({
      argv = { "sh" },
      cols = 160,
      rows = 20,
      files = { ["watch.lua"] = example("restart-on-change"), serve = serve, ["src/deep/version"] = "v1" },
    })
    server:ok("send", "-t", "main", "lunette run watch.lua src ./serve; echo ended $?\n")
    server:expectCapture("%1", "watching src")
    server:expectCapture("%2", "serving v1")
    for _, version in ipairs({ "v2", "v3" }) do
      server:write("src/deep/version", version)
      H.lacks(server:expectCapture("%2", "serving " .. version), "taken")
    end
    server:ok("kill", "-t", "%2")
    server:expectCapture("%1", "ended 0")
  end)

  it("git-branch follows the directory and the branch", function()
    local screen <close> = withPlugin("git-branch", { shell = "bash", rows = 10 })
    local function expectShown(name, shown)
      screen:waitUntil(function()
        return (screen:lines()[10]:find(name, 1, true) ~= nil) == shown
      end, name)
    end
    screen:type("git init -q -b trunk repo; cd repo\r")
    expectShown("trunk", true)
    screen:type("git checkout -q -b feature\r")
    expectShown("feature", true)
    screen:type("cd ..\r")
    expectShown("feature", false)
    assert.equal("", H.log(screen.server))
  end)

  it("broadcast types into shells, and into no other program", function()
    local screen <close> = withPlugin("broadcast", { shell = "bash" })
    local server = screen.server
    server:ok("window", "-t", "%1", "--no-focus")
    server:ok("window", "-t", "%1", "--no-focus", "--", "cat")
    local AT_PROMPT = "lunette.pane('%1').atPrompt and lunette.pane('%2').atPrompt"
    H.eventually(server, AT_PROMPT)
    screen:sendKeys("ctrl+b", "b")
    screen:expectText("To every shell:")
    screen:type("echo in $LUNETTE_PANE\r")
    server:expectCapture("%1", "in %1")
    server:expectCapture("%2", "in %2")
    H.eventually(server, AT_PROMPT)
    screen:type("lunette broadcast 'echo again $((1))'\r")
    server:expectCapture("%2", "again 1")
    assert.equal("", (server:ok("capture", "-t", "%3"):gsub("\n", "")))
  end)
end)
