local Server = require("tests.support.server")
local helpers = require("tests.layout.helpers")

local holds, places = helpers.holds, helpers.places

describe("save", function()
  it("prints a layout's session as a tidy layout, which saves the same again", function()
    local text = [[
return {
  name = "app",
  cwd = "~/p",
  env = { ["A B"] = "it's \"x\"\n" },
  onStop = "true",
  windows = {
    { name = "first", command = { "cat", "-" } },
    {
      name = "日本",
      focus = true,
      split = "right",
      panes = {
        { name = "db", cwd = "sub", command = "echo up; cat", ready = "up", size = "30%" },
        {
          split = "down",
          panes = {
            { env = { B = false }, command = "cat", after = "db", restart = "always" },
            { cwd = "/", keys = { "true", "cat" }, focus = true },
          },
        },
      },
      floats = { { command = "cat", x = 3, cols = "50%", rows = "25%", hidden = true } },
    },
  },
}]]
    local server <close> = helpers.up(text, { files = { ["p/sub/x"] = "" } })
    assert.equal(text, server:ok("save", "-t", "app"))
  end)

  for _, shell in ipairs({ "sh", "bash" }) do
    it("brings back a session that was made by hand in " .. shell, function()
      local server <close> = Server.start({ shell = shell, files = { ["a b/it's"] = "contents\n" } })
      server:ok("new", "-d", "-s", "app", "-x", "211", "-y", "57")
      server:expectCapture("app", "$")
      server:ok("send", "-t", "app", "cd 'a b'\r")
      server:expectCapture("app", "\n$")
      server:ok("send", "-t", "app", 'tail -f "it\'s"\r')
      server:expectCapture("app", "contents")
      server:eval([[local pane = lunette.pane("app")
        pane:split { size = 37 }:split { direction = "down", size = 11, command = "cat" }
        pane:split { direction = "down", size = 2 }:zoom(true)]])
      local before = places(server)
      server:write("saved.lua", server:ok("save", "-t", "app"))
      server:ok("up", "-d", "saved.lua", "-s", "again", "-x", "211", "-y", "57")
      assert.same(before, places(server, "again"))
      server:expectCapture(server:value("lunette.session('again'):panes()[1]"), "contents")
    end)
  end

  it("keeps a lone pane's folder and variables from a float", function()
    local server <close> =
      helpers.up([[return { panes = { { cwd = "/", env = { A = 1 } } }, floats = { "cat" } }]])
    local window = load(server:ok("save", "-t", "app"))().windows[1]
    assert.same({ { cwd = "/", env = { A = "1" } } }, window.panes)
    assert.same({}, { window.cwd, window.env, window.floats[1].cwd })
  end)

  it("leaves itself out, and says which functions it cannot print", function()
    local server <close> = helpers.up([[return { onStop = function() end,
      panes = { { name = "a", ready = function() return true end } } }]])
    server:expectCapture("app", "$")
    server:ok("send", "-t", "app", "lunette save >saved.lua\r")
    local saved = server:expectFile("saved.lua", "return")
    holds(saved, "-- Not saved:\n--   the ready function of 'a'\n--   the onStop function\n")
    assert.same({ { panes = { { name = "a" } } } }, load(saved)().windows)
  end)
end)
