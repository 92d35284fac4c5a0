-- Who gets the pointer and the keyboard. Drawing leaves a list of spots, and events are matched with those between
-- frames, so that nothing changes the world while it is being drawn.
local line = require "neap.tools.line"
local paint = require "neap.tools.paint"
local picture = require "neap.render.picture"
local raw = require "neap.input.raw"

local ui = {}

---@class neap.Spot
---@field press fun(x: number, y: number)?
---@field drag fun(x: number, y: number)? After a press, until the button is released.
---@field wheel fun(notches: number)?
---@field is_game boolean? Whether a click with Shift goes through to the game.
---@field entry_id any The box of text that it belongs to.
---@field box neap.Box?
---@field clip neap.Box?

---@class neap.Entry What a box of text does.
---@field id any Tells it from the others, from picture to picture.
---@field text string?
---@field line neap.Line? Its own, if it keeps what is typed while it does not have the keyboard.
---@field commit (fun(text: string): string?)? Gives a message to refuse.
---@field press (fun(event: table): boolean?)? Hears keys first, and gives true for one that it used.
---@field changed fun()?

local spots = {} ---@type neap.Spot[]
local entries = {} ---@type neap.Entry[]
local clip, dragged ---@type neap.Box?, neap.Spot?

---The box of text that has the keyboard.
---@type { entry: neap.Entry, line: neap.Line, problem: string? }?
ui.focus = nil

function ui.begin_picture()
  spots, entries = {}, {}
end

---Gives the keyboard back to the game if its box is no longer shown.
function ui.end_picture()
  for _, entry in ipairs(entries) do
    if ui.focus and entry.id == ui.focus.entry.id then return end
  end
  ui.focus = nil
end

---Keeps what `draw` draws, and the spots that it leaves, inside `box`.
---@param box neap.Box
---@param draw function
function ui.within(box, draw)
  clip = box
  picture.clip(box.x, box.y, box.w, box.h)
  draw()
  clip = nil
  picture.clip()
end

---@param spot neap.Spot
---@param x number
---@param y number
---@return boolean
local function covers(spot, x, y)
  return paint.contains(spot.box, x, y) and (not spot.clip or paint.contains(spot.clip, x, y))
end

---Later spots are on top.
---@param box neap.Box
---@param spot neap.Spot
---@return boolean hovered
function ui.spot(box, spot)
  spot.box, spot.clip = paint.inset(box, 0, 0), clip
  spots[#spots + 1] = spot
  return not dragged and covers(spot, raw.pointer())
end

---@param x number
---@param y number
---@param handler string?
---@return neap.Spot? spot The top one there, of those that have the handler.
local function spot_at(x, y, handler)
  for i = #spots, 1, -1 do
    if covers(spots[i], x, y) and (not handler or spots[i][handler]) then return spots[i] end
  end
end

---Notes that a box of text is shown.
---@param entry neap.Entry
---@return boolean has_keyboard
function ui.entry(entry)
  entries[#entries + 1] = entry
  return ui.focus ~= nil and ui.focus.entry.id == entry.id
end

---@param entry neap.Entry
function ui.give_keyboard(entry) ui.focus = { entry = entry, line = entry.line or line.new(entry.text) } end

---Applies what was typed and takes the keyboard away, unless that is refused.
---@return boolean
local function commit()
  local focus = ui.focus
  if not focus then return true end
  focus.problem = focus.entry.commit and focus.line.text ~= focus.entry.text and focus.entry.commit(focus.line.text)
    or nil
  if not focus.problem then ui.focus = nil end
  return not focus.problem
end

---@param id any
---@param direction integer
local function focus_neighbour(id, direction)
  for i, entry in ipairs(entries) do
    if entry.id == id then return ui.give_keyboard(entries[(i - 1 + direction) % #entries + 1]) end
  end
end

---@param event table A key's press, or text.
local function type_into_focus(event)
  local focus = assert(ui.focus)
  local entry, before, name = focus.entry, focus.line.text, event.name
  if event.kind == "text" then
    focus.line:insert(event.text)
  elseif entry.press and entry.press(event) then
    return
  elseif name == "escape" then
    ui.focus = nil
  elseif ui.is_enter(event) then
    commit()
  elseif name == "tab" then
    if commit() then focus_neighbour(entry.id, event.shift and -1 or 1) end
  else
    focus.line:press(event, raw)
  end
  if focus.line.text == before then return end
  focus.problem = nil
  if entry.changed then entry.changed() end
end

---@param event table
---@return boolean
function ui.is_enter(event) return event.name == "return" or event.name == "keypad enter" end

---@param event table A mouse button's.
---@return boolean swallowed
local function click(event)
  local spot = spot_at(event.x, event.y, event.name == "mouse1" and "press" or nil)
  if event.name ~= "mouse1" then return spot ~= nil and spot.wheel ~= nil end
  dragged = event.down and spot and spot.drag and spot or nil
  if not (event.down and spot) or spot.is_game and event.shift then return false end
  if not (ui.focus and spot.entry_id == ui.focus.entry.id) and not commit() then ui.focus = nil end
  spot.press(event.x, event.y)
  return true
end

---@param event table From neap.input.raw.
---@return boolean swallowed
function ui.hear(event)
  local kind, name = event.kind, event.name
  if kind == "wheel" then
    local spot = spot_at(event.x, event.y, "wheel")
    if spot then spot.wheel(event.wheel) end
    return spot ~= nil
  elseif kind == "mouse" then
    if dragged then dragged.drag(event.x, event.y) end
    return dragged ~= nil
  elseif kind == "key" and name:find("^mouse") then
    return click(event)
  end
  local is_typing = kind == "text" or kind == "key" and not name:find("^f%d+$") and not name:find("^pad%d*%.")
  if not (ui.focus and is_typing) then return false end
  if kind == "text" or event.down then type_into_focus(event) end
  return true
end

function ui.reset()
  spots, entries, dragged, ui.focus = {}, {}, nil, nil
end

return ui
