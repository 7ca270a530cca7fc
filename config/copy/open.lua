-- Opens a path or a URL that a pane has printed. Each function returns why it could not.
local lunette = require "lunette"

local open = {}

---@param text string
---@param ctx lunette.Context
---@return string? problem
function open.path(text, ctx)
  local name, line = text:match "^(.-):(%d+)[:%d]*$"
  name = (name or text):gsub("^~/", function()
    return lunette.uv.os_homedir() .. "/"
  end)
  local folder = name:find "^/" and "" or (ctx.pane.cwd or ".") .. "/"
  local path = folder .. name
  if not lunette.uv.fs_stat(path) then path = folder .. name:gsub("^[ab]/", "") end -- as a diff has it
  local stat = lunette.uv.fs_stat(path)
  if not stat then return "there is no such file" end
  if stat.type == "directory" then
    ctx.pane.window:float { cwd = path }
  else
    require("lunette.config.copy.editor").file(ctx.pane, path, math.tointeger(tonumber(line)))
  end
end

---Printed text chooses the address, so only the schemes of the web and of mail reach the desktop.
---@param url string
---@param ctx lunette.Context
---@return string? problem
function open.url(url, ctx)
  local scheme, path = url:lower():match "^%a+:", url:match "^file://[^/]*(/[^#?]*)"
  if path then
    return open.path((path:gsub("%%(%x%x)", function(hex)
      return string.char(tonumber(hex, 16))
    end)), ctx)
  end
  if scheme ~= "http:" and scheme ~= "https:" and scheme ~= "mailto:" then
    return "only web and mail addresses are opened"
  end
  local opener = lunette.uv.os_uname().sysname == "Darwin" and "open" or "xdg-open"
  lunette.notify("Opening " .. url) -- the text of a link need not be its address
  local status, problem = ctx.client:run { ctx.client.env.BROWSER or opener, url }
  return problem or status ~= 0 and "the browser ended with status " .. status or nil
end

return open
