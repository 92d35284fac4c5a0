-- Old Claw. The whole fight is one task, which reads from top to bottom.
-- Edit it in the middle of a fight: each Step is a bookmark, so he goes on from the one that he was in.
local effects = require "effects"

local WAKE_DISTANCE = 190
local HALF_WIDTH = 26
local CHARGE_SPEED = 170
local LEAP_HEIGHT, LEAP_TIME = 80, 1.1
local WAVE_SPEED = 100
local DAZE_TIME = 2.4

---@class Boss: Behaviour
---@field wounds integer
local Boss = Behaviour("Boss")
Boss.wounds = Field.Int(0)

function Boss:OnInitialized()
  self.animator = self:GetComponent("Animator")
  self.sprite = self:GetComponent("Sprite")
  self.hazard = self:GetComponent("Hazard")
  self.hero = Entity.Find("hero").Transform
  self.floor = self.Transform.Y
  self.stomped = Event()
end

function Boss:OnSimulate()
  local scope = self.Scope

  scope:Step("sleep", function()
    scope:WaitUntil(function() return self.Transform.X - self.hero.X < WAKE_DISTANCE end)
    Scene.Broadcast("OnBossAwake", self, Vec2((self:_Wall(-1) + self:_Wall(1)) / 2, self.floor))
    Audio.PlayMusic("assets/music/boss.wav", { Fade = 0.5 })
    self:_Threaten(1)
  end)

  scope:Step("charge", function()
    self:_UntilStomped(function() self:_Charge() end)
  end)

  scope:Step("leap", function()
    self:_UntilStomped(function()
      self:_Leap()
      self:_Leap()
    end)
  end)

  scope:Step("storm", function()
    self:_UntilStomped(function()
      scope:All(function() self:_DropRocks(6) end, function()
        self:_Charge()
        self:_Leap()
      end)
    end)
  end)

  scope:Step("flee", function()
    Audio.StopMusic(1)
    self.hazard.Enabled = false
    for _ = 1, 6 do
      effects.burst(self.Transform.WorldPosition + Vec2(math.random(-16, 16), math.random(-8, 16)), "#ffa577", 20)
      self:_Thud()
      scope:Delay(0.15)
    end
    scope:Tween(self.Transform, { Y = self.floor + 120, Rotation = math.pi }, 0.9, "inBack")
  end)

  Scene.Broadcast("OnBossBeaten")
  self.Entity:Destroy()
end

function Boss:OnStomped() self.stomped:Fire() end

---Attacks, and lies dazed, over and over. A stomp ends the race, and so cancels the loop wherever it is.
---@param attack function
function Boss:_UntilStomped(attack)
  local scope = self.Scope
  scope:Race(function() scope:Await(self.stomped) end, function()
    while true do
      self.hazard.Enabled, self.hazard.stompable = true, false
      attack()
      self.animator:Play("dazed")
      self.hazard.stompable = true
      scope:Delay(DAZE_TIME)
    end
  end)
  self.wounds = self.wounds + 1
  effects.impact(5, 0.15)
  effects.burst(self.Transform.WorldPosition, "#c0bde0", 30)
  self.sprite.Flash = 1
  scope:Tween(self.sprite, { Flash = 0 }, 1.2, "outQuad")
end

---Gives the player fair warning.
---@param seconds number
---@return integer direction Towards the hero: -1 or 1.
function Boss:_Threaten(seconds)
  self.sprite.FlipX = self.hero.X < self.Transform.X
  self.animator:Play("threaten")
  effects.sound("roar")
  self.Scope:Delay(seconds)
  return self.sprite.FlipX and -1 or 1
end

---@param direction integer
---@return number x As far as he can go that way.
function Boss:_Wall(direction)
  local hit =
    assert(Physics.Raycast(Vec2(self.Transform.X, self.floor), Vec2(direction, 0), 400, { Layers = { "default" } }))
  return hit.Point.X - direction * HALF_WIDTH
end

function Boss:_Thud()
  effects.sound("thud")
  effects.impact(3)
end

function Boss:_Charge()
  local wall = self:_Wall(self:_Threaten(0.7))
  self.animator:Play("run")
  self.Scope:Tween(self.Transform, { X = wall, Y = self.floor }, math.abs(wall - self.Transform.X) / CHARGE_SPEED)
  self:_Thud()
end

function Boss:_Leap()
  local scope, transform = self.Scope, self.Transform
  self:_Threaten(0.6)
  local landing = math.min(math.max(self.hero.X, self:_Wall(-1)), self:_Wall(1))
  scope:All(function() scope:Tween(transform, { X = landing }, LEAP_TIME) end, function()
    self.hazard.Enabled = false -- A blow from below could not be dodged.
    scope:Tween(transform, { Y = self.floor - LEAP_HEIGHT }, LEAP_TIME / 2, "outQuad")
    self.hazard.Enabled = true
    scope:Tween(transform, { Y = self.floor }, LEAP_TIME / 2, "inQuad")
  end)
  self:_Thud()
  for _, direction in ipairs({ -1, 1 }) do
    Entity.Spawn("assets/prefabs/wave.json", {
      Position = transform.WorldPosition + Vec2(16 * direction, 14),
      Components = {
        { Type = "Sprite", FlipX = direction < 0 },
        { Type = "RigidBody", Velocity = { WAVE_SPEED * direction, 0 } },
      },
    })
  end
end

---@param count integer
function Boss:_DropRocks(count)
  for _ = 1, count do
    local x = math.random(self:_Wall(-1), self:_Wall(1))
    Entity.Spawn("assets/prefabs/rock.json", { Position = { x, self.floor - 150 } })
    self.Scope:Delay(0.4)
  end
end

return Boss
