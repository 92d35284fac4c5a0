local effects = require "effects"

---@class Pickup: Behaviour
---@field pearls integer
---@field hearts integer
local Pickup = Behaviour("Pickup")
Pickup.pearls = Field.Int(0)
Pickup.hearts = Field.Int(0)

---@param contact Contact
function Pickup:OnTriggerEnter(contact)
  local hero = contact.Other:GetComponent("Hero")
  if not hero then return end
  hero.pearls = hero.pearls + self.pearls
  hero.hearts = math.min(hero.hearts + self.hearts, hero.maxHearts)
  effects.sound("pearl")
  effects.burst(self.Transform.WorldPosition, "#ffeef2", 8)
  self.Entity:Destroy()
end

return Pickup
