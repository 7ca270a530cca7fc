-- noise(count) returns that many pieces of terminal input, joined at random. It draws on math.random.
-- stylua: ignore
local PIECES = {
  "\27", "\27", "\27[", "\27[", "\27[", "\27O", "\27[[", "\27[1;", "\27[27;", "\27[<", "\27[?", "\27[M", "\27]", "\27P",
  "\27[200~", "\27[201~", "\27[20", "\27]11;rgb:12/34/56", "\27\\", "\a", ";", ";", ":", "~", "~", "u", "u", "u", "$",
  "^", "@", "A", "P", "M", "Z", "a", "0", "1", "2", "3", "5", "6", "13", "43", "65", "97", "133", "1089", "57414", "\0",
  "\8", "\t", "\r", "\31", "\127", " ", "+", "é", "漢", "\xf0\x9f", "\x80", "\xff",
}

return function(count)
  local parts = {}
  for i = 1, count do
    parts[i] = PIECES[math.random(#PIECES)]
  end
  return table.concat(parts)
end
