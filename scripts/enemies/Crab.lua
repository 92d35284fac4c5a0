local effects = require "effects"

---@class Crab: Behaviour
---@field range number
---@field speed number
local Crab = Behaviour("Crab")
Crab.range = Field.Float(32) -- The map's objects set this.
Crab.speed = Field.Float(30)

function Crab:OnInitialized() self.home = self.Transform.X end

function Crab:OnSimulate()
  while true do
    for _, x in ipairs({ self.home - self.range, self.home + self.range }) do
      self.Scope:Tween(self.Transform, { X = x }, math.abs(x - self.Transform.X) / self.speed)
      self.Scope:Delay(0.4)
    end
  end
end

function Crab:OnStomped()
  effects.impact(2, 0.06)
  effects.burst(self.Transform.WorldPosition, "#ee6a50", 16)
  self.Entity:Destroy() -- The loop above ends with it.
end

return Crab
