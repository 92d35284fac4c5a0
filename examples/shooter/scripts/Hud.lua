-- Shows the state of play, and pauses it.
---@class Hud: Behaviour
local Hud = Behaviour("Hud")
Hud.Unscaled = true

local BRIGHT, DIM, TRACK = "#7dffe0", "#8fa3c8", "#ffffff28"

function Hud:OnInitialized()
  self.director = self:GetComponent("Director")
  self.ship = self.director.ship:GetComponent("Ship")
  self.fullHealth = self.ship.health
end

function Hud:PrePhysics()
  if Input.Pressed("Pause") then Time.Paused = not Time.Paused end
end

---@param heading string
---@param hint string?
local function banner(heading, hint)
  local middle = Game.Size.X / 2
  Draw.Rect({ 0, 96 }, { Game.Size.X, hint and 124 or 88 }, { Color = "#04060fb0" })
  Draw.Text(heading, { middle, 108 }, { FontSize = 54, Align = "center", Color = BRIGHT })
  if hint then Draw.Text(hint, { middle, 180 }, { FontSize = 18, Align = "center" }) end
end

function Hud:OnGUI()
  local director, ship, right = self.director, self.ship, Game.Size.X - 20
  for point = 1, self.fullHealth do
    Draw.Circle({ 4 + 24 * point, 28 }, 8, { Color = point <= ship.health and BRIGHT or TRACK })
  end
  Draw.Rect({ 20, 46 }, { 112, 6 }, { Color = TRACK })
  Draw.Rect({ 20, 46 }, { 112 * ship.charge, 6 }, { Color = ship.charge == 1 and BRIGHT or DIM })
  Draw.Text(director.score, { right, 12 }, { FontSize = 28, Align = "right" })
  Draw.Text("Best " .. director.best, { right, 46 }, { FontSize = 14, Align = "right", Color = DIM })

  if Time.Paused then
    banner("PAUSED", "Escape goes on")
  elseif director.heading then
    banner(director.heading, director.hint)
  end
end

return Hud
