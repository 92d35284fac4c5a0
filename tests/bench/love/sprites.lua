local graphics = love.graphics
local Mover = require("mover")

return function(n)
  local pixels = love.image.newImageData(4, 4)
  pixels:mapPixel(function() return 1, 1, 1, 1 end)
  local image = graphics.newImage(pixels)
  image:setFilter("nearest")
  local batch = graphics.newSpriteBatch(image, n, "stream")

  local objects = {}
  for i = 1, n do
    objects[i] = Mover.new(i % 1000, i * 7 % 720, 61)
  end

  local function frame(dt)
    love.event.pump()
    for i = 1, n do
      objects[i]:tick(dt)
    end
    batch:clear()
    for i = 1, n do
      batch:add(objects[i].x, objects[i].y)
    end
    graphics.clear(0, 0, 0)
    graphics.draw(batch)
    graphics.present()
  end

  return frame, function() return batch:getCount() end
end
