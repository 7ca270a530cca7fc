local Pane = require("tests.term.pane")
local files = require("tests.support.files")

local FOLDER = "../shared/screens/"

describe("the recorded output of", function()
  local names = files.list(FOLDER)
  if #names == 0 then pending("real programs, which is not here") end

  for _, file in ipairs(names) do
    local name = file:match("^(.*)%.bin$")
    if name then
      it(name .. " gives its screen", function()
        local pane, rows = Pane.new(80, 24, files.read(FOLDER .. file)), {}
        for y = 0, 23 do
          rows[y + 1] = Pane.join((pane:row(y))):gsub(" +$", "") .. "\n"
        end
        assert.equal(files.read(FOLDER .. name .. ".txt"), table.concat(rows))
      end)
    end
  end
end)
