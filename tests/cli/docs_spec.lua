local H = require("tests.api.helpers")
local Server = require("tests.support.server")
local files = require("tests.support.files")

local PAGE = assert(files.read("docs/cli.md"))

describe("the page on the command line", function()
  local count = 0
  for example in PAGE:gmatch("```console\n(.-)```") do
    count = count + 1
    it("has an example " .. count .. " that prints what it shows", function()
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

  it("has examples, and names every command", function()
    assert.is_true(count >= 4)
    local server <close> = Server.start()
    for name in server:ok("--help"):gmatch("\n  (%l[%l-]*)  ") do
      H.holds(PAGE, "`" .. name)
    end
  end)
end)
