-- A child process on pipes. Server:spawn makes these.
--
--   process.pid, .stdout, .stderr   the output so far
--   process.status, .signal         set once it has ended; the status is 128 + N after signal N
--   process:wait(timeoutMs?)        waits for its end and the end of its output, and returns it
--   process:expectText(plain)       waits for that text on standard output
--   process:write(bytes), :closeInput()   with `stdin = true`
--   process:stopReading(), :resumeReading(), :kill(signal?)
local uv = require("luv")
local wait = require("tests.support.wait")

local Process = {}
Process.__index = Process

-- A child that leaves without reading its input must not end the spec.
local sigpipe = uv.new_signal()
sigpipe:start("sigpipe", function() end)
sigpipe:unref()

local function close(handle)
  if not handle:is_closing() then handle:close() end
end

---@param options { env: string[], cwd: string, stdin?: string|true } `true` keeps the input open
function Process.start(argv, options)
  local self = setmetatable({ argv = argv, stdout = "", stderr = "" }, Process)
  self.input, self.outputs = uv.new_pipe(), {}
  -- Real pipes, as a shell makes them: libuv's default is sockets, which /dev/stdin cannot open.
  local ends = { assert(uv.pipe()), assert(uv.pipe()), assert(uv.pipe()) }
  local stdio = { ends[1].read, ends[2].write, ends[3].write }
  self.input:open(ends[1].write)
  for i, name in ipairs({ "stdout", "stderr" }) do
    self.outputs[name] = uv.new_pipe()
    self.outputs[name]:open(ends[i + 1].read)
  end

  local handle, pid
  handle, pid = uv.spawn(argv[1], {
    args = { table.unpack(argv, 2) },
    env = options.env,
    cwd = options.cwd,
    stdio = stdio,
    detached = true, -- away from the terminal of whoever runs the specs
  }, function(code, signal)
    self.status, self.signal = signal ~= 0 and 128 + signal or code, signal ~= 0 and signal or nil
    handle:close()
  end)
  for _, fd in ipairs(stdio) do
    uv.fs_close(fd)
  end
  if not handle then error(("cannot start %s: %s"):format(argv[1], pid)) end
  self.pid = pid

  self:resumeReading()
  if type(options.stdin) == "string" then self:write(options.stdin) end
  if options.stdin ~= true then self:closeInput() end
  return self
end

function Process:write(bytes)
  self.input:write(bytes)
end

function Process:closeInput()
  self.input:write("", function()
    close(self.input)
  end)
end

function Process:stopReading()
  self.outputs.stdout:read_stop()
end

function Process:resumeReading()
  for name, pipe in pairs(self.outputs) do
    pipe:read_start(function(_, bytes)
      if not bytes then return close(pipe) end
      self[name] = self[name] .. bytes
    end)
  end
end

function Process:describe()
  return ("`%s`\nstatus: %s\nstdout: %s\nstderr: %s"):format(
    table.concat(self.argv, " "),
    self.status or "still running",
    self.stdout:sub(-4000),
    self.stderr:sub(-4000)
  )
end

function Process:wait(timeoutMs)
  wait(function()
    return self.status and self.outputs.stdout:is_closing() and self.outputs.stderr:is_closing()
  end, function()
    return "the end of " .. self:describe()
  end, timeoutMs)
  close(self.input)
  return self
end

function Process:expectText(text)
  wait(function()
    return self.stdout:find(text, 1, true)
  end, function()
    return ("%q from %s"):format(text, self:describe())
  end)
end

function Process:kill(signal)
  if not self.status then uv.kill(self.pid, signal or "sigterm") end
end

function Process:close()
  self:kill("sigkill")
  close(self.input)
  close(self.outputs.stdout)
  close(self.outputs.stderr)
  self:wait()
end
Process.__close = Process.close

return Process
