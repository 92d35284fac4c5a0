-- The lighthouse keeper. Edit these numbers while you play: a saved change takes hold at once.
local effects = require "effects"

local JUMP_SPEED = 315
local BOUNCE_SPEED = 300
local SHORT_HOP_GRAVITY = 2.6 -- Letting go of Jump on the way up multiplies gravity by this.
local COYOTE_TIME = 0.1 -- A jump still works this long after running off a ledge,
local JUMP_BUFFER = 0.12 -- and when it is pressed this long before landing.
local KNOCKBACK = Vec2(110, -120)
local MERCY_TIME = 1.5

---@class Hero: Behaviour
---@field hearts integer
---@field maxHearts integer
---@field pearls integer
---@field checkpoint Vec2
local Hero = Behaviour("Hero")
Hero.maxHearts = Field.Int(3)
Hero.hearts = Field.Int(3)
Hero.pearls = Field.Int(0)

function Hero:OnInitialized()
  self.controller = self:GetComponent("CharacterController")
  self.animator = self:GetComponent("Animator")
  self.sprite = self:GetComponent("Sprite")
  self.dust = self:GetComponentInChildren("Particles")
  self.checkpoint = self.Transform.WorldPosition
  self.coyoteLeft, self.bufferLeft, self.mercyLeft = 0, 0, 0
end

-- Messages arrive during a hit-stop too, when PrePhysics would miss the press.
function Hero:OnJumpPressed()
  if not Time.Paused then self.bufferLeft = JUMP_BUFFER end
end

function Hero:OnDownPressed()
  if not Time.Paused then self.controller:DropThrough() end
end

---@param dt number
function Hero:PrePhysics(dt)
  local controller = self.controller
  local direction = Input.Axis("Left", "Right")
  controller:Move(direction, 0)
  if direction ~= 0 then self.sprite.FlipX = direction < 0 end

  self.coyoteLeft = controller.IsGrounded and COYOTE_TIME or self.coyoteLeft - dt
  if self.bufferLeft > 0 and self.coyoteLeft > 0 then
    self:Launch(JUMP_SPEED)
    self.dust:Emit(5)
    effects.sound("jump")
  end
  self.bufferLeft = self.bufferLeft - dt

  local isCutShort = controller.Velocity.Y < 0 and not Input.Held("Jump")
  controller.GravityScale = isCutShort and SHORT_HOP_GRAVITY or 1
end

---@param dt number
function Hero:PostPhysics(dt)
  local controller = self.controller
  if not controller.IsGrounded then
    self.animator:Play(controller.IsFalling and "fall" or "jump")
  else
    if self.animator.Clip == "fall" then self.dust:Emit(6) end
    self.animator:Play(Input.Axis("Left", "Right") ~= 0 and "run" or "idle")
  end

  self.mercyLeft = math.max(0, self.mercyLeft - dt)
  self.sprite.Flash = self.mercyLeft % 0.2 > 0.1 and 0.8 or 0
end

function Hero:OnDisable()
  self.controller:Move(0, 0)
  self.animator:Play("idle")
  self.sprite.Flash = 0
end

-- Sent by the animator, on the frames that assets/prefabs/hero.json names.
function Hero:OnFootstep()
  self.dust:Emit(1)
  effects.sound("step")
end

---@param speed number? That of a bounce off an enemy, unless given.
function Hero:Launch(speed)
  self.controller:Jump(speed or BOUNCE_SPEED)
  self.coyoteLeft, self.bufferLeft = 0, 0
end

---@param from Vec2
function Hero:Hurt(from)
  if self.mercyLeft > 0 then return end
  local away = self.Transform.WorldPosition.X < from.X and -1 or 1
  self.controller:ForceMove(Vec2(KNOCKBACK.X * away, KNOCKBACK.Y), 0.1)
  self:_LoseHeart()
end

function Hero:OnSunk()
  self:_LoseHeart()
  if self.hearts == 0 then return end
  self.controller:Teleport(self.checkpoint)
  self.controller.Velocity = Vec2(0, 0)
end

function Hero:_LoseHeart()
  self.hearts, self.mercyLeft = self.hearts - 1, MERCY_TIME
  effects.sound("hurt")
  effects.impact(4, 0.12)
  if self.hearts > 0 then return end
  effects.burst(self.Transform.WorldPosition, "#f5b83d", 30)
  self.Entity.Active = false
  Scene.Broadcast("OnHeroLost")
end

return Hero
