local CLASSES = 50

return function(n)
  local classes, objects = {}, {}
  for k = 1, CLASSES do
    classes[k] = love.filesystem.load("mover.lua")()
  end
  for i = 1, n do
    local k = (i - 1) % CLASSES + 1
    objects[i] = classes[k].new(i % 1000, 0, 60 + k)
  end

  local function frame(dt)
    for i = 1, n do
      objects[i]:tick(dt)
    end
  end

  local function check()
    local sum = 0
    for i = 1, n do
      sum = sum + objects[i].y
    end
    return sum
  end

  return frame, check
end
