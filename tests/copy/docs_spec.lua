local Server = require("tests.support.server")
local files = require("tests.support.files")
local manual = require("tests.support.manual")

describe("docs/copying.md", function()
  local page = assert(files.read("docs/copying.md"))

  it("has examples that run", function()
    local server <close> = Server.start()
    for _, code in ipairs(manual.examples("docs/copying.md")) do
      server:eval(code)
    end
  end)

  it("lists copy mode's actions with their keys", function()
    local actions = assert(files.read("config/copy/init.lua")):match("ACTIONS = %[%[\n(.-)\n%]%]")
    local rows = actions:gsub("(%a+) |(.-)|(.-)| ([^\n]+)", "|%2|%3| %1 | %4 |")
    assert.equal(rows, page:gsub("`", ""):match("| vi | emacs [^\n]*\n[^\n]*\n(.-)\n\n"))
  end)
end)
