local helpers = require("tests.defaults.helpers")

local start, press, expectValue = helpers.start, helpers.press, helpers.expectValue

describe("a user's init.lua", function()
  it("changes the prefix and binds keys to the pane's methods", function()
    local screen <close> = start({
      config = [[
        local lunette = require "lunette"
        lunette.opt.prefix = "ctrl+a"
        lunette.bind("prefix t", function(ctx)
          local pane = ctx.pane:split { direction = "down" }
          pane:resize(nil, 3)
          pane:write("stty size\r")
        end)
        lunette.bind("alt+k", function(ctx) ctx.pane:kill() end)
      ]],
    })
    screen:sendKeys("ctrl+a", "t")
    screen:expectText("3 61")
    screen:sendKeys("alt+k", "ctrl+b", "ctrl+a", "ctrl+a")
    screen:expect({ "$ ^B^A" })
    screen:expectGone("─")
  end)

  it("is read again by prefix r", function()
    local config = [[local lunette = require "lunette"; lunette.opt.autoReload = false ]]
    local screen <close> = start({ config = config })
    screen.server:write(screen.server.configFile, config .. "lunette.opt.scrollback = 77")
    press(screen, "r")
    expectValue(screen, "lunette.opt.scrollback", 77)
  end)
end)

describe("every default binding and command", function()
  it("has a description", function()
    local screen <close> = start()
    assert.equal(
      "",
      screen.server:value([[
      local lunette, bare = require "lunette", {}
      for _, list in ipairs { lunette.bindings(), lunette.commands() } do
        assert(#list > 10)
        for _, item in ipairs(list) do bare[#bare + 1] = not item.desc and (item.keys or item.name) or nil end
      end
      return table.concat(bare, ", ")]])
    )
  end)
end)

describe("a program in a pane", function()
  it("hears of the terminal's new size", function()
    local script = "trap 'stty size' WINCH; echo $; while :; do read line; done"
    local screen <close> = start({ args = { "new", "--", "sh", "-c", script } })
    screen:resize(15, 47)
    screen:expectText("14 47")
  end)

  it("has default signals and three descriptors, whatever the server inherited", function()
    local outer = "trap '' HUP INT QUIT USR1; exec 7</dev/null 9>held; exec lunette new -s main"
    local screen <close> = start({ command = { "sh", "-c", outer }, rows = 24 })
    local server = screen.server
    local pid = server:value([[require("lunette").pane("main"):split({ command = { "sleep", "600" } }).pid]])
    local status = server:expectFile(("/proc/%d/status"):format(pid), "sleep")
    assert.matches("SigBlk:\t0+\nSigIgn:\t0+\n", status)
    server:waitUntil(function()
      return table.concat(require("tests.support.files").list(("/proc/%d/fd"):format(pid))) == "012"
    end)
  end)
end)

describe("a mistake", function()
  for _, case in ipairs({
    { "cannot run nosuchprogram: No such file", "split", "-t", "main", "--", "nosuchprogram" },
    { "cannot run nosuchprogram", "window", "-t", "main", "--", "nosuchprogram" },
    { "cannot run nosuchprogram", "new", "-d", "--", "nosuchprogram" },
    { "cannot enter /no/such/folder", "new", "-d", "-c", "/no/such/folder" },
    { "no session named 'mai'", "split", "-t", "mai" },
    { "no pane %7", "kill", "-t", "%7" },
    { "%1 is too small to split", "split", "-t", "main", "--down" },
  }) do
    it("in `" .. table.concat(case, " ", 2) .. "` is named and changes nothing", function()
      local screen <close> = start({ rows = 3 })
      local before = screen.server:ok("ls")
      local result = screen.server:cli(table.unpack(case, 2))
      assert.equal(1, result.status)
      assert.matches(case[1]:lower(), result.stderr:lower(), 1, true)
      assert.equal(before, screen.server:ok("ls"))
    end)
  end
end)
