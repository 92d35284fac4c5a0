-- A wave or a rock, which breaks on the first land that it meets.
local effects = require "effects"

---@class Missile: Behaviour
local Missile = Behaviour("Missile")

---@param contact Contact
function Missile:OnTriggerEnter(contact)
  if not contact.Other:HasComponent("Tilemap") then return end
  effects.burst(self.Transform.WorldPosition, "#c0bde0", 8)
  self.Entity:Destroy()
end

return Missile
