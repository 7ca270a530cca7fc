local H = require("tests.api.helpers")
local Screen = require("tests.support.screen")
local Server = require("tests.support.server")
local files = require("tests.support.files")
local manual = require("tests.support.manual")

local examples = manual.examples("docs/configuration.md")

local function exampleWith(text)
  for _, example in ipairs(examples) do
    if example:find(text, 1, true) then return example end
  end
  error("no example holds " .. text)
end

describe("the page on configuration", function()
  for i, example in ipairs(examples) do
    it("has an example " .. i .. " that prints what it shows", function()
      local shown = ""
      for line in example:gmatch("%-%-> (.-\n)") do
        shown = shown .. line
      end
      local server <close> = Server.start({ files = { ["example.lua"] = example } })
      assert.same({ status = 0, stdout = shown, stderr = "" }, server:cli("run", "example.lua"))
    end)
  end

  it("has a first config that runs the tests", function()
    local screen <close> = Screen.start({ config = examples[1], files = { Makefile = "test:\n\tfalse\n" } })
    screen:expectText("$")
    screen:sendKeys("ctrl+a", "t")
    screen:expectText("tests failed")
  end)

  it("has keys that resize", function()
    local screen <close> = Screen.start({
      config = exampleWith("repeats") .. "lunette.opt.repeatMs = 60000",
      rows = 22,
      cols = 41,
    })
    screen:expectText("$")
    screen.server:eval(
      [[lunette.pane("%1"):split { focus = false } lunette.pane("%1"):split { direction = "down", focus = false }]]
    )
    screen:sendKeys("ctrl+b", ">", ">", ">", "ctrl+b", "R", "j", "j", "j", "k")
    H.eventually(screen.server, "lunette.pane('%1').cols == 35 and lunette.pane('%1').rows == 12")
  end)

  it("starts one session, whatever is reloaded", function()
    local server <close> = Server.start({ config = exampleWith("serverStarted") })
    server:ok("new", "-d", "-s", "main")
    server:ok("reload")
    assert.same({ "scratch", "main" }, server:value("lunette.sessions()"))
  end)

  it("has a command that counts", function()
    local screen <close> = Screen.start({ config = exampleWith('"count"') })
    screen:expectText("$")
    screen:type("seq 11; echo found $(lunette count '^1\\d$')\r")
    screen:expectText("found 2")
  end)
end)

describe("the reference", function()
  local REFERENCE = assert(files.read("docs/reference.md"))

  ---The names of the fields and functions in a section.
  local function documented(section)
    local names, text = {}, REFERENCE:match("\n## " .. section:gsub("%.", "%%.") .. "\n(.-)\n## ")
    for name in text:gmatch('\n| `"?([%w_*]+)') do
      names[#names + 1] = name
    end
    for name in text:gmatch("\n### `[%w.]+[.:](%w+)%(") do
      names[#names + 1] = name
    end
    table.sort(names)
    assert.is_true(#names > 1, section)
    return names
  end

  it("names only what exists", function()
    local screen <close> = Screen.start()
    screen:expectText("$")
    local holders = {
      Options = "lunette.opt",
      Client = "client",
      Pane = "client.pane",
      Window = "client.window",
      Session = "client.session",
    }
    for name in
      ("lunette lunette.ui lunette.status lunette.clipboard lunette.layout lunette.text lunette.natives"):gmatch(
        "%S+"
      )
    do
      holders[name] = name
    end
    for section, holder in pairs(holders) do
      -- Objects raise for an unknown field, and modules give nil.
      local code =
        "local client = lunette.client() for _, name in ipairs(arg) do assert(%s[name] ~= nil or %s, name) end"
      screen.server:ok(
        "eval",
        code:format(holder, section:find("^%u") ~= nil),
        table.unpack(documented(section))
      )
    end
    screen.server:ok(
      "eval",
      "for _, name in ipairs(arg) do lunette.on(name, type) end",
      table.unpack(documented("EventName"))
    )
  end)

  it("names every option, and all that the module holds", function()
    local server <close> = Server.start()
    local code =
      "local names = {} for name in pairs(%s) do names[#names + 1] = name end table.sort(names) return names"
    assert.same(documented("Options"), server:value(code:format("lunette.opt")))
    local all = " "
      .. table.concat(documented("lunette"), " ")
      .. " "
      .. table.concat(documented("lunette.natives"), " ")
      .. " "
    for _, name in ipairs(server:value(code:format("lunette"))) do
      H.holds(all, " " .. name .. " ")
    end
  end)
end)
