-- Plays one level: keeps the history of states, and slides the pieces to the newest.
local board = require "board"
local levels = require "levels"
local progress = require "progress"

---@class Level: Behaviour
---@field history State[]
---@field crates Entity[]
local Level = Behaviour("Level")
Level.dialogue = Field.Entity()
Level.verdict = Field.Entity()

local CELL, SLIDE_SECONDS = 56, 0.12
local LOOSE, STOWED = "#d9822b", "#62c08c"
local FACING = { Right = 0, Down = math.pi / 2, Left = math.pi, Up = -math.pi / 2 }

function Level:OnInitialized()
  self.level = levels[progress.level]
  self.layout = board.parse(self.level.rows)
  self.history = { self.layout.start }

  for cell, tile in pairs(self.layout.tiles) do
    self:_Place(tile, cell)
    if self.layout.berths[cell] then self:_Place("berth", cell) end
  end
  self.docker = self:_Place("docker", self.layout.start.docker)
  self.crates = {}
  for index, cell in ipairs(self.layout.start.crates) do
    self.crates[index] = self:_Place("crate", cell)
  end
  self:_Slide()
end

function Level:OnSimulate()
  local scope = self.Scope
  scope:WaitUntil(function() return self:_IsSolved() end)
  local moves, par = #self.history - 1, self.level.par
  progress.record(progress.level, moves)
  self:GetComponent("Particles"):Emit(120)
  scope:Delay(0.5)

  local praise = moves <= par and "Nobody could do better." or ("It can be done in %d."):format(par)
  self.verdict:GetComponent("Text").Text = ("Stowed in %d moves.\n%s"):format(moves, praise)
  self.dialogue.Active = true
  scope:Tween(self.dialogue.Transform, { Y = 0 }, 0.4, "outBack")
end

function Level:PrePhysics()
  if Input.Repeated("Undo") then self:Undo() end
  for way in pairs(board.WAYS) do
    if Input.Repeated(way) then self:Move(way) end
  end
end

---@param way string
function Level:Move(way)
  if self:_IsSolved() then return end
  self.docker.Transform.Rotation = FACING[way]
  self.history[#self.history + 1] = board.move(self.layout, self.history[#self.history], way)
  self:_Slide()
end

function Level:Undo()
  if #self.history == 1 or self:_IsSolved() then return end
  table.remove(self.history)
  self:_Slide()
end

function Level:Restart() progress.play(progress.level) end

function Level:Leave() assert(Scene.Load("assets/scenes/title.json")) end

function Level:GoOn()
  if progress.level == #levels then return self:Leave() end
  progress.play(progress.level + 1)
end

---@return boolean
function Level:_IsSolved() return board.isSolved(self.layout, self.history[#self.history]) end

---Where a cell is, from the middle of the board.
---@param cell integer
---@return Vec2
function Level:_Position(cell)
  local rows = self.level.rows
  return (Vec2(board.locate(cell)) - Vec2(#rows[1] + 1, #rows + 1) / 2) * CELL
end

---@param kind string
---@param cell integer
---@return Entity
function Level:_Place(kind, cell)
  local piece = Entity.Spawn(("assets/prefabs/%s.json"):format(kind), { Position = self:_Position(cell) })
  piece:SetParent(self.Entity)
  return piece
end

-- A move never waits for the last one's tweens. It cancels them, and starts from where the pieces are.
function Level:_Slide()
  local scope, state, tweens = self.Scope, self.history[#self.history], {}
  local function add(object, goals)
    table.insert(tweens, function() scope:Tween(object, goals, SLIDE_SECONDS, "outQuad") end)
  end

  add(self.docker.Transform, { Position = self:_Position(state.docker) })
  for index, cell in ipairs(state.crates) do
    local crate = self.crates[index]
    add(crate.Transform, { Position = self:_Position(cell) })
    add(crate:GetComponent("Sprite"), { Color = self.layout.berths[cell] and STOWED or LOOSE })
  end
  if self.sliding then self.sliding:Cancel() end
  self.sliding = scope:Spawn(function() scope:All(unpack(tweens)) end)
end

function Level:OnGUI()
  local heading = ("%d. %s"):format(progress.level, self.level.name)
  local tally = ("Moves %d    Par %d"):format(#self.history - 1, self.level.par)
  Draw.Text(heading, { 24, 18 }, { FontSize = 26, Color = "#f4ead5" })
  Draw.Text(tally, { Game.Size.X - 24, 24 }, { FontSize = 18, Align = "right", Color = "#a9c7d4" })
end

return Level
