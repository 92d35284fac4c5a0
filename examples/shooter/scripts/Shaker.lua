-- Shakes the camera, less and less.
---@class Shaker: Behaviour
local Shaker = Behaviour("Shaker")
Shaker.Unscaled = true -- It goes on through a hit-stop.
Shaker.pixels = Field.Float(0)

---@param pixels number
function Shaker:Shake(pixels) self.pixels = math.max(self.pixels, pixels) end

---@param dt number
function Shaker:PostPhysics(dt)
  self.pixels = math.max(0, self.pixels - 45 * dt)
  self:GetComponent("Camera").Offset = Vec2(self.pixels, 0):Rotated(math.random() * 2 * math.pi)
end

return Shaker
