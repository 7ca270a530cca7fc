-- Reading the manual, for the specs that hold it to the product.
local files = require("tests.support.files")

local manual = {}

---The code blocks of a page in one language, Lua by default. There must be at least one.
function manual.examples(path, language)
  local examples = {}
  for example in assert(files.read(path)):gmatch("```" .. (language or "lua") .. "\n(.-)```") do
    examples[#examples + 1] = example
  end
  assert(examples[1], path .. " has no such example")
  return examples
end

return manual
