-- An enemy that also shoots, when no pillar is in the way.
local Enemy = require "Enemy"

---@class Gunner: Enemy
local Gunner = Behaviour("Gunner", Enemy)
Gunner.barrels = Field.Int(1) -- Spread evenly round it; the first is aimed.
Gunner.reload = Field.Float(1.6)

function Gunner:OnSimulate()
  while true do
    self.Scope:Delay(self.reload)
    self.Scope:WaitUntil(function() return self:_SeesShip() end)
    local aim = assert(self:_ToShip()):Angle()
    for barrel = 1, self.barrels do
      local angle = aim + 2 * math.pi * (barrel - 1) / self.barrels
      Entity.Spawn("assets/prefabs/enemy_shot.json", { Position = self.Transform.Position, Rotation = angle })
    end
  end
end

---@return boolean
function Gunner:_SeesShip()
  local way = self:_ToShip()
  return way ~= nil and not Physics.Raycast(self.Transform.Position, way, way:Length(), { Layers = { "wall" } })
end

return Gunner
