local Draw = require "neap.globals.Draw"
local buttons = require "neap.input.buttons"
local color = require "neap.color"
local drawables = require "neap.render.drawables"
local kinds = require "neap.kinds"
local properties = require "neap.render.properties"
local vec = require "neap.vec"

local CENTRE, MIDDLE = vec.new2(0, 0), vec.new2(0.5, 0.5)
local PRESSED_SHADE = 0.75

---@param state table
local function paint(state)
  local is_hovered = buttons.hovered == state
  local is_lit = buttons.focused() == state or is_hovered and not state.Focusable
  local fill = is_lit and state.FocusColor or state.Color
  if is_hovered and buttons.armed == state then
    fill = color.new(fill.R * PRESSED_SHADE, fill.G * PRESSED_SHADE, fill.B * PRESSED_SHADE, fill.A)
  end
  Draw.Rect(-state.Size / 2, state.Size, { Color = fill })
  if state.Text == "" then return end
  local style = { Pivot = MIDDLE, Align = "center", Font = state.Font, FontSize = state.FontSize }
  style.Color = state.TextColor
  Draw.Text(state.Text, CENTRE, style)
end

---@type neap.Kind
local SIZE = {
  name = "vec2",
  convert = function(value)
    local size, why = kinds.vec2.convert(value)
    if size and (size.X < 0 or size.Y < 0) then return kinds.refuse("a size of 0 or more", size) end
    return size, why
  end,
}

return {
  properties = {
    { "Size", SIZE, default = vec.new2(160, 40) },
    { "Text", properties.kinds.text, default = "" },
    { "Message", kinds.optional(kinds.message) },
    { "Argument", kinds.data },
    { "Target", kinds.entity },
    {
      "Focused",
      kinds.bool,
      default = false,
      get = buttons.has_focus,
      set = buttons.focus,
    },
    { "Focusable", kinds.bool, default = true },
    { "Color", kinds.color, default = color.read("#303848") },
    { "FocusColor", kinds.color, default = color.read("#3f74c8") },
    { "TextColor", kinds.color, default = color.read("#ffffff") },
    properties.font,
    properties.font_size,
    properties.order,
  },
  create = function(state)
    if state.Focused then buttons.focus(state, true) end
  end,
  running = function(state, on)
    buttons.set_running(state, on)
    drawables.show(state, on and paint or nil)
  end,
  free = function(state) buttons.focus(state, false) end,
}
