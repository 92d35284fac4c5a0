-- The two pages of the menu. Their buttons send these messages.
local levels = require "levels"
local progress = require "progress"

---@class Title: Behaviour
local Title = Behaviour("Title")
Title.front = Field.Entity()
Title.chooser = Field.Entity()

local COLUMNS = 3

function Title:OnInitialized()
  local reached = progress.reached()
  for number, level in ipairs(levels) do
    local best = progress.best(number)
    local mark = best and (best <= level.par and " ★" or " ✓") or ""
    local button = { Type = "Button", Text = level.name .. mark, Focused = number == reached }
    if number <= reached then
      button.Message, button.Argument, button.Target = "Play", number, self.Entity
    else
      button.Text, button.TextColor, button.Focusable = "Locked", "#54707e", false
    end
    local column, row = (number - 1) % COLUMNS, math.floor((number - 1) / COLUMNS)
    local position = Vec2(232 * (column - 1), 340 + 60 * row)
    Entity.Spawn("assets/prefabs/button.json", { Position = position, Components = { button } }):SetParent(self.chooser)
  end
end

---@param number integer? The furthest level unless given.
function Title:Play(number) progress.play(number or progress.reached()) end

---@param shown boolean
function Title:ShowLevels(shown)
  self.front.Active, self.chooser.Active = not shown, shown
end

function Title:Quit() Game.Quit() end

return Title
