-- An editor beside two shells, for any folder: `lunette up dev`, or `lunette up dev ~/src/shop`.
return function(folder)
  local here = assert(os.getenv("PWD"))
  folder = folder and (folder:find("^[/~]") and folder or here .. "/" .. folder) or here
  return {
    name = folder:match("([^/]+)/*$"),
    cwd = folder,
    preset = "main",
    panes = {
      { keys = os.getenv("EDITOR") or "vi", size = "65%" },
      { keys = "git status --short" },
      {},
    },
  }
end
