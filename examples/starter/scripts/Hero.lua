-- Edit this file and save it while the game runs.

---@class Hero: Behaviour
local Hero = Behaviour("Hero")
Hero.jumpSpeed = Field.Float(420)

function Hero:OnInitialized()
  self.controller = self:GetComponent("CharacterController")
  self.coins = 0
end

function Hero:PrePhysics()
  self.controller:Move(Input.Axis("Left", "Right"), 0)
  if self.controller.IsGrounded and Input.Pressed("Jump") then self.controller:Jump(self.jumpSpeed) end
end

-- A message: a coin sends it.
function Hero:Collect() self.coins = self.coins + 1 end

-- A task: it reads from top to bottom, and ends with the hero.
function Hero:OnSimulate()
  self.total = #Entity.FindAllWithTag("coin")
  self.Scope:WaitUntil(function() return self.coins >= self.total end)
  self.won = true
  self.Scope:Delay(2)
  Scene.Reload()
end

function Hero:OnGUI()
  local text = self.won and "You win!" or ("Coins: %d of %d"):format(self.coins, self.total or 0)
  Draw.Text(text, { 16, 12 }, { FontSize = 20 })
  Draw.Text("Arrows to run, space to jump", { 16, 331 }, { FontSize = 14 })
end

return Hero
