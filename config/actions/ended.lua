-- The banner of a pane whose command has ended, and running that again.
local ended = {}

---@param outcome integer|string an exit status, or else what happened
---@return string
function ended.describe(outcome)
  return type(outcome) == "string" and outcome or "exit " .. outcome
end

---@param pane lunette.Pane
---@param outcome integer|string
function ended.announce(pane, outcome)
  pane:setBanner {
    {
      " ",
      ended.describe(outcome),
      " ",
      fg = outcome == 0 and "green" or "red",
      reverse = true,
      bold = true,
    },
    " enter: run again  q: close ",
  }
end

---@param ctx lunette.Context
function ended.again(ctx)
  local pane = ctx.pane
  if not pane.exited then
    return require("lunette.config.actions.run").command(ctx, pane:get("run").command)
  end
  pane:respawn()
  if pane.screen.cursorX > 1 then pane:feed("\n") end
end

---@param ctx lunette.Context
function ended.close(ctx)
  ctx.pane:close()
end

return ended
