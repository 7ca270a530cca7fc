-- A database, a job that fills it, a worker that needs both, and a console: `lunette up stack [PORT]`. It needs Redis.
return function(port)
  port = tonumber(port) or 6390
  return {
    name = "stack",
    env = { PORT = port },
    windows = {
      { name = "console", keys = "redis-cli -p $PORT", after = "db" },
      {
        name = "services",
        preset = "main",
        panes = {
          {
            name = "db",
            command = 'redis-server --bind 127.0.0.1 --port $PORT --save ""',
            ready = { port = port },
          },
          {
            name = "seed",
            command = "redis-cli -p $PORT rpush jobs hello",
            after = "db",
            ready = { exit = true },
          },
          {
            name = "worker",
            command = "redis-cli -p $PORT -r -1 blpop jobs 0",
            after = { "db", "seed" },
            restart = "onFailure",
          },
        },
      },
    },
  }
end
