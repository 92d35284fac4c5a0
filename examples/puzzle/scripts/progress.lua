-- What is kept between runs, and which level is being played. A module outlasts a change of scene.
local levels = require "levels"

local progress = { level = 1 }

---The fewest moves so far, for each solved level. They go by name, so that levels can be added and reordered.
---@type table<string, integer>
local best = Save.Read("best") or {}

---@param number integer
---@return integer?
function progress.best(number) return best[levels[number].name] end

---The first level that is not solved, or else the last. No later one is open.
---@return integer
function progress.reached()
  for number = 1, #levels do
    if not progress.best(number) then return number end
  end
  return #levels
end

---@param number integer
---@param moves integer
function progress.record(number, moves)
  best[levels[number].name] = math.min(moves, progress.best(number) or moves)
  local saved, why = Save.Write("best", best)
  if not saved then Log.Warning(why) end
end

---@param number integer
function progress.play(number)
  progress.level = number
  assert(Scene.Load("assets/scenes/level.json"))
end

return progress
