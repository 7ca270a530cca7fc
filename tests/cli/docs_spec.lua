local H = require("tests.api.helpers")
local Server = require("tests.support.server")
local files = require("tests.support.files")
local manual = require("tests.support.manual")

local PAGE = assert(files.read("docs/cli.md"))

describe("the page on the command line", function()
  for i, example in ipairs(manual.examples("docs/cli.md", "console")) do
    it("has an example " .. i .. " that prints what it shows", function()
      local script, shown = "", ""
      for line in example:gmatch(".-\n") do
        local command = line:match("^%$ (.*)")
        script, shown = script .. (command or ""), shown .. (command and "" or line)
      end
      local server <close> = Server.start()
      local result = server:run({ "sh", "-c", script })
      assert.same({ shown, "" }, { result.stdout, result.stderr })
    end)
  end

  it("names every command", function()
    local server <close> = Server.start()
    for name in server:ok("--help"):gmatch("\n  (%l[%l-]*)  ") do
      H.holds(PAGE, "`" .. name)
    end
  end)
end)
