-- A checkpoint.
local effects = require "effects"

---@class Lantern: Behaviour
local Lantern = Behaviour("Lantern")

---@param contact Contact
function Lantern:OnTriggerEnter(contact)
  local hero = contact.Other:GetComponent("Hero")
  if not hero then return end
  hero.checkpoint = self.Transform.WorldPosition
  effects.sound("lantern")
  effects.burst(hero.checkpoint, "#ffe58a", 12)
  self:Light()
end

function Lantern:Light()
  self:GetComponent("Animator"):Play("lit")
  self.Entity:Children()[1].Active = true
  self.Enabled = false
end

return Lantern
