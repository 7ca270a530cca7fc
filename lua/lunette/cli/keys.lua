-- keys: attaches to a pane of a server apart, so that each key takes the way that it takes in a session.
local lunette = require "lunette"

local ID_COLS = 24
local HEAD = "Press keys; ctrl+c twice leaves.\n\n\27[1m%-" .. ID_COLS .. "s%s\27[m"

---Goes to the pane in front of each key's bytes, with the key's ID after it. No key sends this.
local MARK = "\255\255"

---@param bytes string
---@return string
local function caretNotation(bytes)
  local shown = bytes:gsub("[%z\1-\31\127]", function(byte)
    return "^" .. string.char(byte:byte() ~ 64)
  end)
  if utf8.len(shown) and not shown:find("\194[\128-\159]") then return shown end
  return (shown:gsub("[\128-\255]", function(byte)
    return ("\\x%02x"):format(byte:byte())
  end))
end

---@param pane lunette.Pane
local function showInput(pane)
  pane:feed(HEAD:format("Key ID", "A shell reads"))
  pane:onInput(function(bytes)
    local id = bytes:match("^" .. MARK .. "(.*)")
    if not id then return pane:feed(caretNotation(bytes)) end
    pane:feed("\n" .. lunette.text.new(id == "" and "(none)" or id):fit(ID_COLS):string())
  end)
end

---@type table<string, lunette.CliCommand>
return {
  keys = {
    apart = true,
    run = function(_, caller)
      if not caller.context.terminal then caller:fail(1, "standard input and output are not a terminal") end
      lunette.opt.status, lunette.opt.mouse = "off", false
      for _, binding in ipairs(lunette.bindings()) do
        lunette.unbind(binding.keys, { mode = binding.mode })
      end
      local pane, last = lunette.newSession({ process = false }).pane, nil
      showInput(pane)
      lunette.on("clientDetached", lunette.quit)
      require("lunette.cli.sessions").attachTo(caller, pane.window):grab {
        key = function(id)
          if id == "ctrl+c" and last == id then return pane:close() end
          last = id
          pane:write(MARK .. id)
          return false
        end,
        paste = function(text)
          pane:write(("%s(paste of %d bytes)"):format(MARK, #text))
        end,
      }
    end,
  },
}
