local Burst = require "Burst"

---@class Ship: Behaviour
local Ship = Behaviour("Ship")
Ship.health = Field.Int(5)
Ship.thrust = Field.Float(1800)
Ship.reload = Field.Float(0.11)
Ship.pulseRadius = Field.Float(190)
Ship.charge = Field.Float(1, { Min = 0, Max = 1 }) -- The pulse is ready at 1.

local RECHARGE_SECONDS, SAFE_SECONDS, PULSE_DAMAGE, PULSE_PUSH = 5, 1.2, 2, 600

local function rightStick()
  return Input.Vector("pad.right_stick_left", "pad.right_stick_right", "pad.right_stick_up", "pad.right_stick_down")
end

local function wantsToFire() return Input.Held("Fire") or rightStick():Length() > 0 end

function Ship:OnInitialized()
  self.body = self:GetComponent("RigidBody")
  self.sprite = self:GetComponent("Sprite")
  self.trail = self:GetComponent("Particles")
  self.mouse = Input.Mouse()
  self.isSafe = false
  self.ring = 1 -- How far the pulse's ring has spread.
end

function Ship:PrePhysics()
  local move = Input.Vector("Left", "Right", "Up", "Down")
  self.body:AddForce(move * self.thrust)
  self.trail.Rate = 70 * move:Length()
  self:_Aim()
end

-- An idle mouse leaves the aim to the stick.
function Ship:_Aim()
  local stick, mouse = rightStick(), Input.Mouse()
  if stick:Length() > 0 then
    self.Transform.Rotation = stick:Angle()
  elseif mouse ~= self.mouse or Input.Held("Fire") then
    self.Transform.Rotation = (Input.MouseWorld() - self.Transform.Position):Angle()
  end
  self.mouse = mouse
end

-- Each weapon is a loop, so neither needs a timer.
function Ship:OnSimulate()
  local scope = self.Scope
  scope:All(function()
    while true do
      scope:WaitUntil(wantsToFire)
      self:_Fire()
      scope:Delay(self.reload)
    end
  end, function()
    while true do
      scope:WaitUntil(function() return Input.Pressed("Pulse") end)
      self:_Pulse()
      scope:Tween(self, { ring = 1 }, 0.35, "outCubic")
      scope:Tween(self, { charge = 1 }, RECHARGE_SECONDS)
    end
  end)
end

function Ship:_Fire()
  self:_Aim()
  local angle = self.Transform.Rotation + (math.random() - 0.5) * 0.06
  local muzzle = self.Transform.Position + Vec2(10, 0):Rotated(angle)
  Entity.Spawn("assets/prefabs/shot.json", { Position = muzzle, Rotation = angle })
end

function Ship:_Pulse()
  self.charge, self.ring = 0, 0
  local centre, radius = self.Transform.Position, self.pulseRadius
  for _, enemy in ipairs(Physics.OverlapCircle(centre, radius, { Layers = { "enemy" } })) do
    enemy:GetComponent("RigidBody"):AddImpulse((enemy.Transform.Position - centre):Normalized() * PULSE_PUSH)
    enemy:SendMessage("Hurt", PULSE_DAMAGE)
  end
  for _, shot in ipairs(Physics.OverlapCircle(centre, radius, { Layers = { "enemy shot" }, Triggers = true })) do
    shot:Destroy()
  end
  Scene.Broadcast("Shake", 8)
end

---@param damage integer
function Ship:Hurt(damage)
  if self.isSafe then return end
  self.health = self.health - damage
  Time.Freeze(0.08)
  Scene.Broadcast("Shake", 14)
  Burst.At(self.Transform.Position, self.sprite.Color, self.health > 0 and 25 or 200)
  if self.health <= 0 then return self.Entity:Destroy() end

  self.Scope:Spawn(function()
    self.isSafe, self.sprite.Flash = true, 1
    self.Scope:Tween(self.sprite, { Flash = 0 }, SAFE_SECONDS, "inQuad")
    self.isSafe = false
  end)
end

function Ship:OnDraw()
  if self.ring == 1 then return end
  local color = Color(0.5, 1, 0.9, 1 - self.ring)
  Draw.Circle(self.Transform.Position, self.pulseRadius * self.ring, { Color = color, Outline = 10, Blend = "add" })
end

return Ship
