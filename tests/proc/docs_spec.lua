local manual = require("tests.support.manual")

for _, page in ipairs({ "docs/primitives.md", "docs/keys.md" }) do
  describe(page, function()
    for i, example in ipairs(manual.examples(page)) do
      it("has an example " .. i .. " that runs", function()
        assert(load("local natives = require 'lunette.natives' " .. example))()
      end)
    end
  end)
end
