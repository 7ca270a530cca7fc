-- Runs specs: lua5.4 tests/support/busted.lua [busted's options] FILE..., from the repository's root.
-- busted's own launcher may pick another version of Lua.
require("busted.runner")({ standalone = false })
