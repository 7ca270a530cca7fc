-- A client that sends whatever messages a spec wants.
local uv = require("luv")
local wait = require("tests.support.wait")

local Wire = { HELLO = 0, RESTART = 1, EXIT = 2 }
Wire.__index = Wire

function Wire.connect(server)
  local self = setmetatable({ pipe = uv.new_pipe(), received = "" }, Wire)
  local connected
  self.pipe:connect(server.socket, function(problem)
    connected = problem or true
  end)
  wait(function()
    return connected
  end)
  assert(connected == true, connected)
  self.pipe:read_start(function(_, bytes)
    self.received, self.ended = self.received .. (bytes or ""), not bytes
  end)
  return self
end

---A string as the protocol has it, for lengths under 16,384.
function Wire.string(text)
  return (#text < 128 and string.char(#text) or string.char(#text & 127 | 128, #text >> 7)) .. text
end

function Wire:send(kind, body)
  self.pipe:write(string.pack("<I4B", #body, kind) .. body)
end

---Waits for the server's last word, and returns the status and the message.
function Wire:expectExit()
  return wait(function()
    local at = 1
    while at + 4 <= #self.received do
      local len, kind, body = string.unpack("<I4B", self.received, at)
      at = body + len
      if kind == Wire.EXIT and at <= #self.received + 1 then
        return self.received:byte(body), self.received:sub(body, at - 1):match("lunette: .*")
      end
    end
  end)
end

function Wire:expectEnd()
  wait(function()
    return self.ended
  end)
end

function Wire:close()
  self.pipe:close()
end
Wire.__close = Wire.close

return Wire
