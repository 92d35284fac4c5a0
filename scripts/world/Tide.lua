-- The sea: a sprite with a shader, which rises and falls, and swallows what drops in.
local effects = require "effects"

local RISE, SECONDS = 8, 5

---@class Tide: Behaviour
local Tide = Behaviour("Tide")

function Tide:OnInitialized() self.low = self.Transform.Y end

function Tide:OnSimulate()
  while true do
    self.Scope:Tween(self.Transform, { Y = self.low - RISE }, SECONDS, "inOutSine")
    self.Scope:Tween(self.Transform, { Y = self.low }, SECONDS, "inOutSine")
  end
end

---@param contact Contact
function Tide:OnTriggerEnter(contact)
  effects.sound("splash")
  effects.burst(contact.Other.Transform.WorldPosition, "#c8f4ee", 24)
  contact.Other:SendMessage("OnSunk")
end

return Tide
