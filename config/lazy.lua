-- What the defaults load at start only registers things. The code behind each is loaded by its first call.

---Stands for a function of a module of config/.
---@param module string as in `"copy.buffers"`
---@param name string
---@return function
return function(module, name)
  return function(...)
    return require("lunette.config." .. module)[name](...)
  end
end
