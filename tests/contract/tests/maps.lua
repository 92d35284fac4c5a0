-- Small maps for tests: four by two cells of assets/cells.png, whose tiles are red, green, blue and white.
local maps = { PATH = "assets/map.tmx" }

local COLOURS = {
  black = { 0, 0, 0 },
  red = { 255, 0, 0 },
  green = { 0, 255, 0 },
  blue = { 0, 0, 255 },
  white = { 255, 255, 255 },
}
local MAP = [[<map orientation="orthogonal" width="4" height="2" tilewidth="4" tileheight="4">
<tileset firstgid="1" name="cells" tilewidth="4" tileheight="4"><image source="cells.png"/>%s</tileset>
%s</map>]]

function maps.expect(x, y, colour) Test.Equal({ Test.Pixel(x, y) }, COLOURS[colour]) end

function maps.property(name, type, value)
  return ('<property name="%s" type="%s" value="%s"/>'):format(name, type, tostring(value))
end

function maps.layer(name, csv, properties)
  local text = '<layer name="%s"><properties>%s</properties><data encoding="csv">%s</data></layer>'
  return text:format(name, properties or "", csv)
end

function maps.write(layers, tiles) Test.SetFile(maps.PATH, MAP:format(tiles or "", layers)) end

-- Spawns it at 100, 100 and returns the Tilemap.
function maps.spawn(layers, tiles)
  maps.write(layers, tiles)
  local description = { Name = "map", Position = { 100, 100 }, Components = { { Type = "Tilemap", Map = maps.PATH } } }
  return Entity.Spawn(description):GetComponent("Tilemap")
end

return maps
