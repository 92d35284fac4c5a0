local CLASSES = 50

return function(n)
  local classes, entities = require("classes").Movers(CLASSES), {}
  for i = 1, n do
    local k = (i - 1) % CLASSES + 1
    entities[i] = Entity.Spawn({ Position = { i % 1000, 0 }, Components = { { Type = classes[k], vx = 60 + k } } })
  end

  return function()
    local sum = 0
    for i = 1, n do
      sum = sum + entities[i].Transform.Y
    end
    return sum
  end
end
