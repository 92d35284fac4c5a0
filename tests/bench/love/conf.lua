function love.conf(t)
  local workload = love.arg.parseGameArguments(arg)[1]
  local drawn = workload == "sprites"
  for name in pairs(t.modules) do
    t.modules[name] = false
  end
  t.modules.timer = true
  t.modules.physics = workload == "contacts"
  t.modules.event, t.modules.window, t.modules.graphics, t.modules.image = drawn, drawn, drawn, drawn
  t.window.width, t.window.height, t.window.vsync = 1280, 720, 0
end

-- Exit on an error instead of waiting on the error screen.
function love.errorhandler(message)
  io.stderr:write(debug.traceback(tostring(message)), "\n")
  os.exit(1)
end
