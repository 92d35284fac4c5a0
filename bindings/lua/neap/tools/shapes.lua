-- F2: colliders, contacts, joints and controllers, drawn over the game.
local Draw = require "neap.globals.Draw"
local host = require "neap.host"
local layout = require "neap.tools.layout"
local paint = require "neap.tools.paint"
local picture = require "neap.render.picture"
local projection = require "neap.tools.projection"
local theme = require "neap.tools.theme"

local shapes = {}

local KINDS = {
  { "static", "#c5cfe0ff", "static" },
  { "one_way", "#c9a66bff", "one way" },
  { "kinematic", "#6cb2ffff", "kinematic" },
  { "dynamic", "#7bd88fff", "dynamic" },
  { "asleep", "#3f8566ff", "asleep" },
  { "trigger", "#f5e663ff", "trigger" },
  { "controller", "#ff9f5aff", "controller" },
  { "grounded", "#5ee6e6ff", "controller on the ground" },
  { "joint", "#c792eaff", "joint" },
  { "velocity", "#ffffffff", "velocity" },
  { "contact", "#ff5c6cff", "contact" },
}
local MOST_DRAWN = 40000
local SHADE = "#00000080" -- Thin lines are lost on a colourful game.

local styles = {}
for _, kind in ipairs(KINDS) do
  styles[kind[1]] = { Color = kind[2], Outline = 2 }
end

local hide ---@type function?

---@param area neap.Box
---@param seen table<string, boolean>
---@param note string?
local function draw_legend(area, seen, note)
  local row = paint.cut(area, "bottom", theme.tab_height)
  paint.fill(row, theme.panel)
  paint.cut(row, "left", theme.padding)
  for _, kind in ipairs(KINDS) do
    if seen[kind[1]] then paint.word(row, "■ " .. kind[3] .. " ", kind[2]) end
  end
  if note then paint.word(row, note, theme.dim) end
end

---@param width number
---@param height number
local function draw(width, height)
  local seen, count = {}, 0
  paint.fill(paint.box(0, 0, width, height), SHADE)
  local shift_x, shift_y, scale = projection.of_world()
  local function draw_shape(kind, x1, y1, x2, y2, radius)
    seen[kind], count = true, count + 1
    if count > MOST_DRAWN then return end
    local from = { shift_x + x1 * scale, shift_y + y1 * scale }
    if radius > 0 then return Draw.Circle(from, radius * scale, styles[kind]) end
    Draw.Line(from, { shift_x + x2 * scale, shift_y + y2 * scale }, styles[kind])
    if kind == "contact" then Draw.Circle(from, 3.5, { Color = styles[kind].Color }) end
  end
  local left, top = -shift_x / scale, -shift_y / scale
  if host.loaded["neap.physics.system"] then -- Loading it would add physics to a game that has none.
    require("neap.physics.debug").each(left, top, left + width / scale, top + height / scale, draw_shape)
  end
  local note = count == 0 and "No physics shape is in view" or count > MOST_DRAWN and "Too many to draw them all" or nil
  draw_legend(layout.free(width, height), seen, note)
end

function shapes.toggle()
  if hide then hide() end
  hide = not hide and picture.overlay(theme.order.shapes, draw) or nil
end

return shapes
