local support = require "support"
local maps = require "maps"

local TILE = 16
local MAP = [[<map width="%d" height="%d" tilewidth="16" tileheight="16">
<tileset firstgid="1" tilewidth="4" tileheight="4"><image source="cells.png"/></tileset>%s</map>]]

local function solid_map(width, height, is_solid)
  local cells = {}
  for i = 0, width * height - 1 do
    cells[i + 1] = is_solid(i % width, math.floor(i / width)) and 1 or 0
  end
  local layer = maps.layer("rock", table.concat(cells, ","), maps.property("Solid", "bool", true))
  Test.SetFile(maps.PATH, MAP:format(width, height, layer))
  return Entity.Spawn({}):AddComponent("Tilemap", { Map = maps.PATH, Friction = 0 })
end

-- Level at y = 128, and so ragged below that no two columns merge.
local function floor(x, y) return y >= 8 and y <= 8 + x % 3 end

local SHAPES = {
  { Type = "BoxCollider", Size = { 14, 14 } },
  { Type = "CircleCollider", Radius = 7 },
  { Type = "CapsuleCollider", Radius = 4, Height = 14 },
}

-- The larger has its shapes made on demand.
for _, width in ipairs({ 256, 1280 }) do
  describe("a solid map " .. width .. " cells wide", function()
    for _, shape in ipairs(SHAPES) do
      it("lets a " .. shape.Type .. " slide over its joins", function()
        solid_map(width, 12, floor)
        for _, speed in ipairs({ 30, 200, 900 }) do
          for _, y in ipairs({ 121, 80 }) do
            local body = { Type = "RigidBody", Velocity = { speed, 0 } }
            local slider = Entity.Spawn({ Position = { 950, y }, Components = { body, shape } })
            Test.Step(180)
            Test.Near(slider:GetComponent("RigidBody").Velocity, Vec2(speed, 0), 0.5)
            Test.Near(slider.Transform.Y, 121, 0.3)
            slider:Destroy()
          end
        end
      end)
    end

    it("carries a controller from square to square, as one collision", function()
      local heard = solid_map(width, 12, floor).Entity:AddComponent(support.counter()).heard
      local walker = Entity.Spawn({ Position = { 900, 120 } }):AddComponent("CharacterController", { Size = { 8, 16 } })
      walker:Move(1, 0)
      Test.Step(360)
      Test.Near(walker.Transform.Position, Vec2(2100, 120), 0.2)
      Test.Equal({ heard.OnCollisionEnter, heard.OnCollisionExit }, { 1, 0 })
    end)

    it("holds what rests on it through edits and moves, and drops it with its tiles", function()
      local ball = support.ball(1100, 120)
      local walker = Entity.Spawn({ Position = { 2200, 120 } })
        :AddComponent("CharacterController", { Size = { 8, 16 } })
      Test.Step()
      local map = solid_map(width, 12, floor)
      local heard = map.Entity:AddComponent(support.counter()).heard
      Test.Step(120)
      map:SetTile("rock", 100, 0, 1)
      map:SetTile("rock", 150, 0, 1)
      Test.Step(5)
      map.Transform.X = 1
      Test.Step(5)
      Test.Near({ ball.Transform.Y, walker.Transform.Y }, { 120, 120 }, 0.2)
      Test.Equal({ heard.OnCollisionEnter, heard.OnCollisionExit }, { 2, 0 })
      for cell = 0, 3 * 100 - 1 do
        map:SetTile("rock", 60 + cell % 100, 8 + math.floor(cell / 100), nil)
      end
      Test.Step(60)
      assert(ball.Transform.Y > 300 and walker.Transform.Y > 300)
    end)
  end)
end

describe("a large map of scattered tiles", function()
  local function scattered(x, y) return (x * x * 7 + y * y * 13 + x * y) % 11 == 0 end

  it("answers queries as its cells say, wherever its entity is", function()
    local map = solid_map(320, 320, scattered)
    map.Transform.Rotation, map.Transform.ScaleX = 0.5, -2
    map.Transform:Teleport(Vec2(-300, 70))
    for _ = 1, 300 do
      local x, y = math.random(0, 319), math.random(0, 319)
      local from = map:CellToWorld(x, y)
      Test.Equal(#Physics.OverlapPoint(from), scattered(x, y) and 1 or 0)
      local stop = y
      while stop < 320 and not scattered(x, stop) do
        stop = stop + 1
      end
      if stop > y then
        local hit = Physics.Raycast(from, map:CellToWorld(x, y + 1) - from, 1e5)
        Test.Near(hit and hit.Distance or 0, stop < 320 and (stop - y - 0.5) * TILE or 0, 1e-3)
      end
    end
  end)

  it("plays the same whatever was asked of it before", function()
    local function play(asks)
      local map, balls = solid_map(320, 320, scattered), {}
      for i = 1, 30 do
        balls[i] = support.ball(1024 + (i - 15) * 17, -20 - i % 3 * 20, { Velocity = { i * 7 - 100, 400 } })
      end
      for x = 5000, 0, asks and -500 or 1 do
        Physics.OverlapBox(Vec2(x, 2500), Vec2(1, 5000))
      end
      Test.Step(200)
      map.Entity:Destroy()
      for i, ball in ipairs(balls) do
        balls[i] = ball.Transform.Position
        ball:Destroy()
      end
      Test.Step()
      return balls
    end
    Test.Equal(play(true), play(false))
  end)
end)
