-- vectors(name) returns the rows of vectors/NAME.tsv, by column name, with hex columns as bytes.
local function split(line)
  local fields = {}
  for field in (line .. "\t"):gmatch("(.-)\t") do
    fields[#fields + 1] = field
  end
  return fields
end

local function unhex(text)
  return (text:gsub("..", function(pair)
    return string.char(tonumber(pair, 16))
  end))
end

return function(name)
  local rows, header = {}, nil
  for line in io.lines("tests/keys/vectors/" .. name .. ".tsv") do
    local fields = split(line)
    if header then
      local row = {}
      for i, column in ipairs(header) do
        row[column] = column:find("hex$") and unhex(fields[i]) or fields[i]
      end
      rows[#rows + 1] = row
    end
    header = header or fields
  end
  assert(#rows > 0, "no vectors")
  return rows
end
