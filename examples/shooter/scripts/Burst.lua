-- Sparks that clear themselves away.
---@class Burst: Behaviour
local Burst = Behaviour("Burst")
Burst.count = Field.Int(20)

---@param position Vec2
---@param color ColorLike
---@param count integer
function Burst.At(position, color, count)
  Entity.Spawn("assets/prefabs/burst.json", {
    Position = position,
    Components = { { Type = "Particles", Color = color }, { Type = "Burst", count = count } },
  })
end

function Burst:OnSimulate()
  local particles = self:GetComponent("Particles")
  particles:Emit(self.count)
  self.Scope:WaitUntil(function() return particles.Count == 0 end)
  self.Entity:Destroy()
end

return Burst
