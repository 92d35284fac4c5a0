-- The rules, which know nothing of the engine. A state is never changed, so undoing is going back to an older one.
local board = {}

local STRIDE = 100 -- A cell is the number row * STRIDE + column, which can key a table.

---What to add to a cell for each way.
board.WAYS = { Left = -1, Right = 1, Up = -STRIDE, Down = STRIDE }

---@class Board
---@field tiles table<integer, "wall"|"deck"> By cell.
---@field berths table<integer, boolean> By cell.
---@field start State

---@class State
---@field docker integer
---@field crates integer[]

---@param rows string[]
---@return Board
function board.parse(rows)
  local tiles, berths, start = {}, {}, { crates = {} }
  for row, text in ipairs(rows) do
    for column, mark in text:gmatch("()(%S)") do
      local cell = row * STRIDE + column
      tiles[cell] = mark == "#" and "wall" or "deck"
      if mark == "." or mark == "*" then berths[cell] = true end
      if mark == "$" or mark == "*" then table.insert(start.crates, cell) end
      if mark == "@" then start.docker = cell end
    end
  end
  return { tiles = tiles, berths = berths, start = start }
end

---@param cell integer
---@return integer column
---@return integer row
function board.locate(cell) return cell % STRIDE, math.floor(cell / STRIDE) end

---@param state State
---@param cell integer
---@return integer? index
local function crateAt(state, cell)
  for index, crate in ipairs(state.crates) do
    if crate == cell then return index end
  end
end

---The state after a move, or nil if the way is blocked.
---@param layout Board
---@param state State
---@param way string
---@return State?
function board.move(layout, state, way)
  local to = state.docker + board.WAYS[way]
  if layout.tiles[to] ~= "deck" then return nil end
  local pushed, beyond = crateAt(state, to), to + board.WAYS[way]
  if not pushed then return { docker = to, crates = state.crates } end
  if layout.tiles[beyond] ~= "deck" or crateAt(state, beyond) then return nil end
  local crates = { unpack(state.crates) }
  crates[pushed] = beyond
  return { docker = to, crates = crates }
end

---@param layout Board
---@param state State
---@return boolean
function board.isSolved(layout, state)
  for _, crate in ipairs(state.crates) do
    if not layout.berths[crate] then return false end
  end
  return true
end

return board
