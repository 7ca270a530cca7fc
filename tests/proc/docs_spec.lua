local files = require("tests.support.files")

describe("the page on the primitives", function()
  local count = 0
  for example in assert(files.read("docs/primitives.md")):gmatch("```lua\n(.-)```") do
    count = count + 1
    it("has an example " .. count .. " that runs", function()
      assert(load("local natives = require 'lunette.natives' " .. example))()
    end)
  end

  it("has examples", function()
    assert.is_true(count >= 5)
  end)
end)
