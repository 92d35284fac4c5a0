-- Flies the way it faces. Each is spawned and destroyed, with no pool, and its layer decides what it can hit.
local Burst = require "Burst"

---@class Shot: Behaviour
local Shot = Behaviour("Shot")
Shot.speed = Field.Float(900)

function Shot:OnInitialized()
  self:GetComponent("RigidBody").Velocity = Vec2(self.speed, 0):Rotated(self.Transform.Rotation)
end

---@param contact Contact
function Shot:OnTriggerEnter(contact)
  contact.Other:SendMessage("Hurt", 1)
  Burst.At(contact.Point, self:GetComponent("Sprite").Color, 4)
  self.Entity:Destroy()
end

return Shot
