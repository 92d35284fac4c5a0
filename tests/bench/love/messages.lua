local CLASSES, RECEIVERS = 10, 1000

local function send(receiver, name, value)
  local ok, message = pcall(receiver[name], receiver, value)
  if not ok then print(message) end
end

return function(n)
  local classes, receivers = {}, {}
  for k = 1, CLASSES do
    classes[k] = love.filesystem.load("receiver.lua")()
  end
  for i = 1, RECEIVERS do
    receivers[i] = classes[(i - 1) % CLASSES + 1].new()
  end

  local function frame()
    for j = 0, n - 1 do
      send(receivers[j % RECEIVERS + 1], "Hit", 1)
    end
  end

  local function check()
    local total = 0
    for i = 1, RECEIVERS do
      total = total + receivers[i].total
    end
    return total
  end

  return frame, check
end
