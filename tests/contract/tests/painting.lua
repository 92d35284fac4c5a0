-- For cases that look at pictures.
local painting = {}

painting.CELLS = "assets/cells.png" -- Four 4 by 4 cells in a row: red, green, blue, white.
painting.BLACK, painting.WHITE, painting.MAGENTA = { 0, 0, 0 }, { 255, 255, 255 }, { 255, 0, 255 }
painting.RED, painting.GREEN, painting.BLUE = { 255, 0, 0 }, { 0, 255, 0 }, { 0, 0, 255 }

function painting.expect(x, y, colour, tolerance)
  local found = { Test.Pixel(x, y) }
  for i = 1, 3 do
    if math.abs(found[i] - colour[i]) > (tolerance or 0) then
      error(("at %d, %d: expected %s, got %s"):format(x, y, table.concat(colour, " "), table.concat(found, " ")), 2)
    end
  end
end

function painting.put(type, x, y, properties)
  return Entity.Spawn({ Position = { x, y } }):AddComponent(type, properties)
end

function painting.sprite(x, y, properties) return painting.put("Sprite", x, y, properties) end

-- A row of the picture, a letter a pixel: r, g, b, w for white, . for black, and ? for anything else.
function painting.row(left, right, y)
  local letters = { ["255 0 0"] = "r", ["0 255 0"] = "g", ["0 0 255"] = "b", ["255 255 255"] = "w", ["0 0 0"] = "." }
  local found = {}
  for x = left, right do
    found[#found + 1] = letters[table.concat({ Test.Pixel(x, y) }, " ")] or "?"
  end
  return table.concat(found)
end

-- Runs `fn` as that hook from now on.
local painters = 0
function painting.on(hook, fn)
  painters = painters + 1
  local class = Behaviour("Painter" .. painters)
  class[hook] = fn
  local painter = Entity.Spawn({}):AddComponent(class)
  Test.Step()
  return painter
end

-- A TGA file. `colour(x, y)` gives red, green, blue and perhaps alpha.
function painting.image(width, height, colour)
  local bytes = { "\0\0\2", ("\0"):rep(9) }
  bytes[3] = string.char(width % 256, math.floor(width / 256), height % 256, math.floor(height / 256), 32, 40)
  for i = 0, width * height - 1 do
    local r, g, b, a = colour(i % width, math.floor(i / width))
    bytes[#bytes + 1] = string.char(b, g, r, a or 255)
  end
  return table.concat(bytes)
end

function painting.plain(width, height, colour)
  return painting.image(width, height, function() return unpack(colour) end)
end

function painting.settings(members)
  Test.SetFile("assets/game.json", '{ "Size": [320, 180], ' .. members .. " }")
  Test.Step()
end

function painting.draw_calls()
  Test.Pixel(0, 0)
  return Game.Stats().DrawCalls
end

return painting
