-- Hurts the hero on touch. If it is stompable and the hero comes down on it, its entity hears OnStomped instead.
local effects = require "effects"

---@class Hazard: Behaviour
---@field stompable boolean
local Hazard = Behaviour("Hazard")
Hazard.stompable = Field.Bool(false)

---@param contact Contact
function Hazard:OnTriggerEnter(contact)
  local hero = contact.Other:GetComponent("Hero")
  if not (hero and hero.Enabled) then return end
  local position = self.Transform.WorldPosition
  if self.stompable and hero.controller.IsFalling and hero.Transform.WorldPosition.Y < position.Y then
    self.Enabled = false
    hero:Launch()
    effects.sound("stomp")
    self.Entity:SendMessage("OnStomped")
  else
    hero:Hurt(position)
  end
end

Hazard.OnTriggerStay = Hazard.OnTriggerEnter

return Hazard
