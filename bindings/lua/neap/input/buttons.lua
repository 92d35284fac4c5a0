-- Which button has the focus, and how the mouse, the keyboard and gamepads move and press it.
local canvas = require "neap.render.canvas"
local input = require "neap.input"
local kinds = require "neap.kinds"
local messages = require "neap.world.messages"
local roster = require "neap.world.roster"
local signals = require "neap.input.signals"
local view = require "neap.render.view"

local buttons = {
  hovered = nil, ---@type table?
  armed = nil, ---@type table? The one on which the mouse button went down.
}

---@param ... string
---@return neap.Signal[]
local function keys(...)
  local list = {}
  for i, name in ipairs({ ... }) do
    list[i] = signals.of_key(name)
  end
  return list
end

local MOUSE = keys("mouse1")[1]
local ACCEPT = keys("return", "keypad enter", "pad.a")
local DIRECTIONS = {
  { x = 0, y = -1, keys = keys("up", "pad.dpad_up", "pad.left_stick_up") },
  { x = 0, y = 1, keys = keys("down", "pad.dpad_down", "pad.left_stick_down") },
  { x = -1, y = 0, keys = keys("left", "pad.dpad_left", "pad.left_stick_left") },
  { x = 1, y = 0, keys = keys("right", "pad.dpad_right", "pad.left_stick_right") },
}

-- In choosing a neighbour, a pixel to the side counts as this many ahead.
local SIDEWAYS_COST = 3

local running = roster.new()

-- Several buttons may claim the focus: one in a menu that is hidden, or under a dialogue. The last claim that can be
-- met wins, so closing a dialogue gives the focus back.
local claims = 0

---@param state table
---@return boolean
local function is_usable(state) return state.is_running and canvas.is_shown(state.entity) end

---@param state table
---@return boolean
local function takes_focus(state) return state.Focusable and is_usable(state) end

local claimants = roster.new()

---@return table? state
function buttons.focused()
  local best
  for _, state in ipairs(claimants:list()) do
    if takes_focus(state) and (not best or state.claim > best.claim) then best = state end
  end
  return best
end

---@param state table
---@return boolean focused For a button that is hidden, whether it will take the focus when it is shown.
function buttons.has_focus(state) return state.claim ~= nil and (not is_usable(state) or buttons.focused() == state) end

---@param state table
---@param on boolean
local function set_claim(state, on)
  claims = claims + 1
  state.claim = on and claims or nil
  claimants:set(state, on)
end

---Gives or takes the focus. The others on the same canvas lose their claim to it.
---@param state table
---@param on boolean
function buttons.focus(state, on)
  local own_canvas = on and is_usable(state) and (canvas.of(state.entity) or "the world")
  for _, other in ipairs(own_canvas and claimants:list() or {}) do
    if other.is_running and (canvas.of(other.entity) or "the world") == own_canvas then set_claim(other, false) end
  end
  set_claim(state, on)
end

---@param state table
---@param on boolean
function buttons.set_running(state, on)
  running:set(state, on)
  if on and state.claim then set_claim(state, true) end
end

---@param state table
---@return number x In the view.
---@return number y
local function centre_of(state)
  local position = state.entity.Transform.WorldPosition
  local left, top = canvas.origin(state.entity)
  if left then return left + position.X, top + position.Y end
  return view.to_view(position.X, position.Y)
end

---@param state table
---@return boolean
local function is_under_mouse(state)
  local entity, x, y = state.entity, input.mouse.X, input.mouse.Y
  local left, top = canvas.origin(entity)
  if left then
    x, y = x - left, y - top
  else
    x, y = view.to_world(x, y)
  end
  local width, height, ancestor = state.Size.X, state.Size.Y, entity
  while ancestor do
    width, height, ancestor = width * ancestor.Transform.ScaleX, height * ancestor.Transform.ScaleY, ancestor.Parent
  end
  local offset = (entity.Transform.WorldPosition - { x, y }):Rotated(-entity.Transform.WorldRotation)
  return math.abs(offset.X) <= math.abs(width) / 2 and math.abs(offset.Y) <= math.abs(height) / 2
end

---@return table? state The one that is drawn on top, of those under the mouse.
local function find_hovered()
  local best, best_rank
  for _, state in ipairs(running:list()) do
    if is_usable(state) and is_under_mouse(state) then
      local rank = canvas.rank(state.entity)
      if not best or rank > best_rank or rank == best_rank and state.Order >= best.Order then
        best, best_rank = state, rank
      end
    end
  end
  return best
end

---The nearest button that way on the same canvas; from the end of a row or column, the one at its other end.
---@param from table
---@param direction { x: number, y: number }
---@return table? state
local function find_neighbour(from, direction)
  local from_x, from_y = centre_of(from)
  local own_canvas = canvas.of(from.entity)
  local nearest, least, furthest_behind, most = nil, math.huge, nil, 0
  for _, state in ipairs(running:list()) do
    if takes_focus(state) and canvas.of(state.entity) == own_canvas then
      local x, y = centre_of(state)
      local ahead = (x - from_x) * direction.x + (y - from_y) * direction.y
      local aside = SIDEWAYS_COST * math.abs((x - from_x) * direction.y - (y - from_y) * direction.x)
      if ahead > 0.5 and ahead + aside < least then
        nearest, least = state, ahead + aside
      elseif -ahead - aside > most then
        furthest_behind, most = state, -ahead - aside
      end
    end
  end
  return nearest or furthest_behind
end

---@return table? state The oldest button of the uppermost canvas.
local function find_first()
  local first
  for _, state in ipairs(running:list()) do
    if takes_focus(state) and (not first or canvas.rank(state.entity) > canvas.rank(first.entity)) then
      first = state
    end
  end
  return first
end

---@param state table
local function activate(state)
  local target = state.Target or state.entity
  if state.Message and target.IsAlive then messages.from_asset(target, state.Message, kinds.copy(state.Argument)) end
end

local function follow_mouse()
  local is_used = input.mouse_moved or MOUSE.pressed or MOUSE.released
  if not (is_used or buttons.hovered or buttons.armed) then return end
  local hovered = find_hovered()
  buttons.hovered = hovered
  if is_used and hovered and hovered.Focusable then buttons.focus(hovered, true) end

  -- A click that ended in this frame may have begun in an earlier one, with the next already under way.
  local armed = buttons.armed
  if MOUSE.pressed then buttons.armed = hovered end
  if MOUSE.pressed and hovered then signals.consume(MOUSE) end
  local clicked = MOUSE.released and (armed or buttons.armed) == hovered
  if not MOUSE.held then buttons.armed = nil end
  if hovered and clicked then activate(hovered) end
end

---@param list neap.Signal[]
---@param flag "pressed"|"repeated"
---@return neap.Signal?
local function first_with(list, flag)
  for _, signal in ipairs(list) do
    if signal[flag] then return signal end
  end
end

local function follow_keys()
  for _, direction in ipairs(DIRECTIONS) do
    if first_with(direction.keys, "repeated") then
      local focused = buttons.focused()
      local following = focused and (find_neighbour(focused, direction) or focused) or find_first()
      if following then buttons.focus(following, true) end
    end
  end
  local accept = first_with(ACCEPT, "pressed")
  local focused = accept and buttons.focused()
  if accept and focused then
    signals.consume(accept)
    activate(focused)
  end
end

input.on_messages("buttons", function()
  follow_mouse()
  follow_keys()
end)

return buttons
