-- busted's settings under Wine. The specs of this folder end in _wine.lua, so that no other system runs them.
return {
  _all = {
    ROOT = { "tests/keys", "tests/proc/windows" },
    pattern = { "_spec", "_wine" },
    output = "plainTerminal",
  },
}
