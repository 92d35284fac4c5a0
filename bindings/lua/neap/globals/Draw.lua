local ffi = require "ffi"
local C = require "neap.c"
local check = require "neap.check"
local clear = require "table.clear"
local fonts = require "neap.render.fonts"
local images = require "neap.render.images"
local kinds = require "neap.kinds"
local painter = require "neap.render.painter"
local properties = require "neap.render.properties"
local renderer = require "neap.render.renderer"
local sprites = require "neap.render.sprites"
local vec = require "neap.vec"

local Draw = {}

local NONE = {}
local BLENDS = properties.BLENDS

---@type table<string, neap.Kind>
local OPTIONS = {
  Color = kinds.color,
  Outline = kinds.non_negative,
  Order = kinds.float,
  Blend = properties.kinds.blend,
  Flash = properties.kinds.flash,
  Shader = properties.kinds.shader,
  Uniforms = properties.kinds.uniforms,
  Size = kinds.vec2,
  Region = properties.kinds.box,
  Pivot = kinds.vec2,
  FlipX = kinds.bool,
  FlipY = kinds.bool,
  Rotation = kinds.float,
  Scale = properties.kinds.scale,
  Font = properties.kinds.font,
  FontSize = kinds.positive,
  Align = properties.kinds.align,
  Wrap = properties.kinds.wrap,
}

local chosen = {}
local ink = ffi.new("neap_ink") --[[@as any]]
local box = ffi.new("neap_box") --[[@as any]]
local look = ffi.new("neap_look") --[[@as any]]
local pose = ffi.new("neap_pose") --[[@as any]]
local room = 64
local points = ffi.new("double[?]", room * 2) --[[@as any]]

---Checks an option and those after it. As a loop, this would cut the trace of the script's own loop in pieces.
---@param call string
---@param options table
---@param key any
---@param value any
---@return table checked
local function choose(call, options, key, value)
  if key == nil then return chosen end
  local kind = OPTIONS[key]
  if not kind then check.fail("%s has no option %s%s", call, check.describe(key), check.suggest(key, OPTIONS)) end
  local converted, why = kind.convert(value)
  if why then check.fail("%s: %s: %s", call, key, why) end
  chosen[key] = converted
  return choose(call, options, next(options, key))
end

---@param call string
---@param options any
---@return table checked Which the next call overwrites.
local function read(call, options)
  if options == nil then return NONE end
  if not kinds.is_plain_table(options) then
    check.fail("%s: expected a table of options, got %s", call, check.describe(options))
  end
  clear(chosen)
  return choose(call, options, next(options))
end

---Reads the options, and aims the brush by them.
---@param call string
---@param options any
---@return table checked
local function begin(call, options)
  options = read(call, options)
  if not painter.space then check.fail("%s: works only inside OnDraw and OnGUI", call) end
  painter.aim(options)
  C.neap_brush_set_effects(renderer, BLENDS[options.Blend or "alpha"], options.Flash or 0)
  return options
end

---@param options table
---@return any ink
local function dip(options)
  properties.write_color(ink.color, options.Color)
  ink.outline = options.Outline or 0
  return ink
end

---@param argument string
---@param value any
---@return number x
---@return number y
local function point(argument, value)
  local x, y = vec.read2(value)
  if x and y and x - x == 0 and y - y == 0 then return x, y end
  return check.value(argument, kinds.vec2, value), 0 -- Which raises.
end

---@param options table
local function turn_and_scale(options)
  local scale = options.Scale
  pose.rotation, pose.scale_x, pose.scale_y = options.Rotation or 0, scale and scale.X or 1, scale and scale.Y or 1
end

function Draw.Rect(top_left, size, options)
  local x, y = point("Draw.Rect: topLeft", top_left)
  local width, height = point("Draw.Rect: size", size)
  box.left, box.top, box.right, box.bottom = x, y, x + width, y + height
  C.neap_brush_box(renderer, box, dip(begin("Draw.Rect", options)))
end

function Draw.Circle(centre, radius, options)
  local x, y = point("Draw.Circle: centre", centre)
  radius = check.value("Draw.Circle: radius", kinds.non_negative, radius)
  C.neap_brush_circle(renderer, x, y, radius, dip(begin("Draw.Circle", options)))
end

function Draw.Line(from, to, options)
  points[0], points[1] = point("Draw.Line: from", from)
  points[2], points[3] = point("Draw.Line: to", to)
  options = begin("Draw.Line", options)
  dip(options).outline = options.Outline or 1
  C.neap_brush_line(renderer, points, ink)
end

function Draw.Polygon(corners, options)
  if not kinds.is_plain_table(corners) or #corners < 3 then
    check.fail("Draw.Polygon: points: expected a list of three or more, got %s", check.describe(corners))
  end
  local count = #corners
  if count > room then
    room = count * 2
    points = ffi.new("double[?]", room * 2)
  end
  for i = 1, count do
    points[i * 2 - 2], points[i * 2 - 1] = point("Draw.Polygon: points", corners[i])
  end
  C.neap_brush_polygon(renderer, points, count, dip(begin("Draw.Polygon", options)))
end

function Draw.Image(path, position, options)
  path = check.value("Draw.Image: path", properties.kinds.image, path or false)
  pose.x, pose.y = point("Draw.Image: position", position)
  options = begin("Draw.Image", options)
  turn_and_scale(options)
  sprites.write_look(look, options, images.load(path))
  C.neap_brush_look(renderer, look, pose)
end

function Draw.Text(text, position, options)
  text = check.value("Draw.Text: text", properties.kinds.text, text)
  pose.x, pose.y = point("Draw.Text: position", position)
  options = begin("Draw.Text", options)
  turn_and_scale(options)
  C.neap_brush_text(renderer, text, #text, fonts.style(options), pose)
end

function Draw.MeasureText(text, options)
  text = check.value("Draw.MeasureText: text", properties.kinds.text, text)
  return vec.new2(fonts.measure(text, read("Draw.MeasureText", options)))
end

return check.object("Draw", { functions = Draw })
