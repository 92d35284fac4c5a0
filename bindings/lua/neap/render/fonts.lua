-- Fonts by path, and the style that text is set in.
local ffi = require "ffi"
local C = require "neap.c"
local context = require "neap.context"
local files = require "neap.files"
local load_file = require "neap.render.load"
local properties = require "neap.render.properties"
local renderer = require "neap.render.renderer"

local fonts = {}

local ALIGNMENTS = { left = 0, center = 0.5, right = 1 }
local loaded = {} ---@type table<string, integer>
local style = ffi.new("neap_text_style") --[[@as any]]
local size = ffi.new("double[2]") --[[@as any]]

---@param path string? In its one spelling. Nil gives the built-in font.
---@return integer font
function fonts.load(path)
  if not path then return 0 end
  loaded[path] = loaded[path] or load_file(C.neap_font_load, path)
  return loaded[path]
end

---@param values table Checked values, under the names of Text's properties. Any may be missing.
---@return any style A neap_text_style, which the next call overwrites.
function fonts.style(values)
  local pivot, align = values.Pivot, ALIGNMENTS[values.Align or "left"]
  style.font = fonts.load(values.Font)
  style.size = values.FontSize or properties.font_size.default
  style.wrap, style.align = values.Wrap or 0, align
  style.pivot_x, style.pivot_y = pivot and pivot.X or align, pivot and pivot.Y or 0
  properties.write_color(style.color, values.Color)
  return style
end

---@param text string
---@param values table As for `style`.
---@return number width
---@return number height
function fonts.measure(text, values)
  C.neap_text_measure(renderer, text, #text, fonts.style(values), size)
  return size[0], size[1]
end

---@param path string
---@return boolean? ok
---@return string? why
function fonts.check(path)
  if C.neap_font_check(context.files, path, context.error) then return true end
  return nil, context.message()
end

files.on_change(function(path) C.neap_fonts_reload(renderer, path) end)

return fonts
