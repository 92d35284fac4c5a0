-- The controls that the tools share. Each draws itself and leaves its spots for neap.tools.ui.
local paint = require "neap.tools.paint"
local theme = require "neap.tools.theme"
local ui = require "neap.tools.ui"

local widgets = {}

local SCROLLBAR, ROWS_A_NOTCH, TEXT_MARGIN = 8, 3, 5

---@param value number
---@param low number
---@param high number
---@return number
local function clamp(value, low, high) return math.max(low, math.min(value, high)) end

---@param box neap.Box
---@param label string
---@param press function
---@param is_on boolean?
function widgets.button(box, label, press, is_on)
  paint.fill(box, is_on and theme.selected or theme.control)
  if ui.spot(box, { press = press }) then paint.fill(box, theme.hover) end
  paint.text(paint.inset(box, 2, 0), label, theme.text, 0.5)
end

---@param label string
---@return number
function widgets.button_width(label) return paint.width(label) + 2 * theme.padding end

---@param box neap.Box The mark is at its left.
---@param is_on boolean
---@param set fun(on: boolean)
function widgets.checkbox(box, is_on, set)
  local mark = paint.box(box.x, box.y + (box.h - 14) / 2, 14, 14)
  paint.fill(mark, theme.well)
  paint.frame(mark, ui.spot(box, { press = function() set(not is_on) end }) and theme.accent or theme.border)
  if is_on then paint.fill(paint.inset(mark, 3, 3), theme.accent) end
end

---@param box neap.Box
---@param fraction number
---@param set fun(fraction: number)
---@param color any?
function widgets.slider(box, fraction, set, color)
  local track = paint.box(box.x + 3, box.y + box.h / 2 - 2, box.w - 6, 4)
  local function move(x) set(clamp((x - track.x) / math.max(1, track.w - 1), 0, 1)) end
  local hovered = ui.spot(box, { press = move, drag = move })
  local reach = track.w * (fraction == fraction and clamp(fraction, 0, 1) or 0)
  paint.fill(track, theme.control)
  paint.fill(paint.box(track.x, track.y, reach, track.h), color or theme.accent)
  paint.fill(paint.box(track.x + reach - 3, box.y + 2, 6, box.h - 4), hovered and theme.text or theme.dim)
end

---@param line neap.Line
---@param from integer
---@param to integer
---@return number
local function span(line, from, to) return paint.width(paint.one_line(line.text:sub(from + 1, to))) end

---@param line neap.Line
---@param width number
---@return integer first Where what is shown begins, so that the caret is in it.
local function first_shown(line, width)
  local first = math.max(0, line.caret - 300)
  while first < line.caret and (line.text:find("^[\128-\191]", first + 1) or span(line, first, line.caret) > width) do
    first = math.min(line.caret, first + (line.text:find("^[\128-\191]", first + 1) and 1 or 4))
  end
  return first
end

---@param box neap.Box
---@param line neap.Line
---@return fun(x: number): integer position The one nearest to a place in the window.
local function draw_line(box, line)
  local first, from, to = first_shown(line, box.w - 14), line:selection()
  local function at(position) return math.min(box.w, span(line, first, clamp(position, first, first + 400))) end
  paint.fill(paint.box(box.x + at(from), box.y + 2, at(to) - at(from), box.h - 4), theme.selected)
  paint.text(box, line.text:sub(first + 1), theme.text)
  paint.fill(paint.box(box.x + at(line.caret), box.y + 2, 1, box.h - 4), theme.accent)
  return function(x) return math.min(#line.text, first + paint.fitting(line.text:sub(first + 1), x - box.x + 3)) end
end

---A box of text.
---@param box neap.Box
---@param entry neap.Entry
---@param hint string? Shown while it is empty.
function widgets.entry(box, entry, hint)
  local focus, inner = ui.entry(entry) and ui.focus, paint.inset(box, TEXT_MARGIN, 0)
  local text = focus and focus.line.text or entry.line and entry.line.text or entry.text or ""
  paint.fill(box, theme.well)
  if text == "" and hint then paint.text(paint.inset(inner, 2, 0), hint, theme.dim) end
  if focus then
    local position = draw_line(inner, focus.line)
    ui.spot(box, {
      entry_id = entry.id,
      press = function(x) focus.line:move(position(x)) end,
      drag = function(x) focus.line:move(position(x), true) end,
    })
    paint.frame(box, focus.problem and theme.error or theme.accent)
  else
    paint.text(inner, text, theme.text)
    if ui.spot(box, { press = function() ui.give_keyboard(entry) end }) then paint.frame(box, theme.border) end
  end
end

---@class neap.Scroll
---@field top number The first row shown, from 0.
---@field reveal integer? A row to bring into view.

---Draws only the rows that show, however many there are.
---@param box neap.Box
---@param scroll neap.Scroll
---@param count integer
---@param draw_row fun(box: neap.Box, index: integer)
function widgets.list(box, scroll, count, draw_row)
  local shown = math.max(1, math.floor(box.h / theme.row))
  local last_top = math.max(0, count - shown)
  if scroll.reveal then scroll.top = clamp(scroll.top, scroll.reveal - shown, scroll.reveal - 1) end
  scroll.top, scroll.reveal = clamp(math.floor(scroll.top + 0.5), 0, last_top), nil
  ui.spot(box, { wheel = function(notches) scroll.top = scroll.top - notches * ROWS_A_NOTCH end })

  if last_top > 0 then
    local track = paint.cut(box, "right", SCROLLBAR)
    local length = math.max(theme.row, track.h * shown / count)
    local travel = math.max(1, track.h - length)
    local function move(_, y) scroll.top = (y - track.y - length / 2) / travel * last_top end
    local hovered = ui.spot(track, { press = move, drag = move })
    local thumb = paint.box(track.x + 2, track.y + travel * scroll.top / last_top, SCROLLBAR - 4, length)
    paint.fill(thumb, hovered and theme.dim or theme.border)
  end
  ui.within(box, function()
    for i = 1, math.min(shown + 1, count - scroll.top) do
      draw_row(paint.box(box.x, box.y + (i - 1) * theme.row, box.w, theme.row), scroll.top + i)
    end
  end)
end

---Says why a panel is empty.
---@param box neap.Box
---@param text string
function widgets.placeholder(box, text)
  paint.text(paint.inset(paint.cut(box, "top", 3 * theme.row), theme.padding, 0), text, theme.dim, 0.5)
end

return widgets
