-- Makes for the ship, and hurts it by touch.
local Burst = require "Burst"

---@class Enemy: Behaviour
local Enemy = Behaviour("Enemy")
Enemy.health = Field.Int(1)
Enemy.speed = Field.Float(100)
Enemy.points = Field.Int(10)

function Enemy:OnInitialized()
  self.body = self:GetComponent("RigidBody")
  self.sprite = self:GetComponent("Sprite")
  self.ship = Entity.Find("Ship")
end

---The way to the ship, while there is one.
---@return Vec2?
function Enemy:_ToShip()
  return self.ship and self.ship.IsAlive and self.ship.Transform.Position - self.Transform.Position or nil
end

---@param dt number
function Enemy:PrePhysics(dt)
  self.Transform.Rotation = self.Transform.Rotation + self.speed / 60 * dt
  self.sprite.Flash = math.max(0, self.sprite.Flash - 6 * dt)
  local way, body = self:_ToShip(), self.body
  -- This force balances the damping at `speed`.
  if way then body:AddForce(way:Normalized() * (self.speed * body.Damping * body.Mass)) end
end

---@param contact Contact
function Enemy:OnCollisionStay(contact)
  if contact.Other == self.ship then contact.Other:SendMessage("Hurt", 1) end
end

---@param damage integer
function Enemy:Hurt(damage)
  self.health = self.health - damage
  self.sprite.Flash = 1
  if self.health > 0 then return end
  Burst.At(self.Transform.Position, self.sprite.Color, 20 + self.points)
  Scene.Broadcast("Shake", 4)
  Scene.Broadcast("Score", self.points)
  self.Entity:Destroy()
end

return Enemy
