-- parseKey from Lua beside string.upper on one byte. Run it with lua5.4 from the repository's root.
-- Prints a line for each measure: its name, then parseKey's and string.upper's nanoseconds for a call.
package.path = "lua/?.lua;" .. package.path
package.cpath = (os.getenv("LUNETTE_BUILD") or "build") .. "/lib/?.so;" .. package.cpath
local parseKey = require("lunette.natives").parseKey

local CALLS, ROUNDS = 1000000, 7

local function measure(fn, data)
  local start = os.clock()
  for _ = 1, CALLS do
    fn(data, false)
  end
  return (os.clock() - start) / CALLS * 1e9
end

for _, data in ipairs({ "a", "\3", "\27[A", "\27[15;5~", "\27[97:65;6u" }) do
  local ours, theirs = math.huge, math.huge
  for _ = 1, ROUNDS do
    ours = math.min(ours, measure(parseKey, data))
    theirs = math.min(theirs, measure(string.upper, "a"))
  end
  print(assert(parseKey(data)), ("%.1f\t%.1f"):format(ours, theirs))
end
