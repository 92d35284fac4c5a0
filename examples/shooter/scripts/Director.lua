-- The whole game from top to bottom. Each wave is a Step, so editing one as you play starts only that wave again.
local Burst = require "Burst"

---@class Director: Behaviour
---@field heading string? What the Hud shows in the middle.
---@field hint string? And below it.
local Director = Behaviour("Director")
Director.ship = Field.Entity()
Director.score = Field.Int(0)
Director.wave = Field.Int(0)

local REACH = Vec2(620, 370) -- Enemies arrive this far from the centre at most.
local ELBOW_ROOM, SHIP_ROOM = 60, 280

function Director:OnInitialized() self.best = Save.Read("best") or 0 end

function Director:OnSimulate()
  local scope = self.Scope
  scope:Step("title", function() self:_Prompt("RIPTIDE", "WASD moves, the mouse shoots, space pulses. Press Enter") end)

  local ending = scope:Race(function() self:_Waves() end, function()
    scope:WaitUntil(function() return not self.ship.IsAlive end)
  end)

  local isRecord = self.score > self.best
  if isRecord then
    self.best = self.score
    local saved, why = Save.Write("best", self.best)
    if not saved then Log.Warning(why) end
  end
  self:_Prompt(ending == 1 and "THE TIDE TURNS" or "SUNK", isRecord and "A new best! Press Enter" or "Press Enter")
  Scene.Reload()
end

function Director:_Waves()
  local scope = self.Scope
  self:_Wave(1, function() self:_Send("chaser", 8, 0.7) end)
  self:_Wave(2, function()
    self:_Send("gunner", 3, 0.3)
    scope:Delay(2)
    self:_Send("chaser", 10, 0.5)
  end)
  self:_Wave(3, function()
    scope:All(function() self:_Send("gunner", 5, 2) end, function() self:_Send("chaser", 24, 0.4) end)
  end)
  self:_Wave(4, function()
    local queen = self:_Arrive("queen")
    while queen.IsAlive do
      self:_Send("chaser", 3, 0.2)
      scope:Timeout(4, function()
        scope:WaitUntil(function() return not queen.IsAlive end)
      end)
    end
  end)
end

---Announces a wave, sends it, and waits until it is beaten.
---@param number integer
---@param send function
function Director:_Wave(number, send)
  self.Scope:Step("wave " .. number, function()
    self.wave, self.heading = number, "WAVE " .. number
    self.Scope:Delay(1.2)
    self.heading = nil
    send()
    self.Scope:WaitUntil(function() return #Entity.FindAllWithTag("enemy") == 0 end)
  end)
end

---@param kind string
---@param count integer
---@param gap number In seconds.
function Director:_Send(kind, count, gap)
  for _ = 1, count do
    self:_Arrive(kind)
    self.Scope:Delay(gap)
  end
end

---Spawns an enemy in a free place, away from the ship.
---@param kind string
---@return Entity
function Director:_Arrive(kind)
  local place
  repeat
    self.Scope:NextFrame() -- A crowded arena holds up the wave, not the game.
    place = REACH * Vec2(2 * math.random() - 1, 2 * math.random() - 1)
    local isNearShip = Physics.OverlapCircle(place, SHIP_ROOM, { Layers = { "ship" } })[1]
  until not isNearShip and not Physics.OverlapCircle(place, ELBOW_ROOM)[1]
  Burst.At(place, "#6080ff", 16)
  return Entity.Spawn(("assets/prefabs/%s.json"):format(kind), { Position = place })
end

---@param heading string
---@param hint string
function Director:_Prompt(heading, hint)
  self.heading, self.hint = heading, hint
  self.Scope:WaitUntil(function() return Input.Pressed("Start") end)
  self.heading, self.hint = nil, nil
end

---@param points integer
function Director:Score(points) self.score = self.score + points end

return Director
