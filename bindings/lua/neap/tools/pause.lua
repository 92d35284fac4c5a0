-- F7 and F8: stopping the frames, and running one.
local context = require "neap.context"
local paint = require "neap.tools.paint"
local picture = require "neap.render.picture"
local theme = require "neap.tools.theme"

local pause = {}

local hide ---@type function?

---@param width number
local function draw(width)
  local text = ("Paused after frame %s    F8 steps, F7 goes on"):format(paint.count(context.clock.frame))
  local size = math.min(width, paint.width(text) + 4 * theme.padding)
  local box = paint.box((width - size) / 2, theme.padding, size, theme.tab_height)
  paint.fill(box, theme.panel)
  paint.frame(box, theme.warning)
  paint.text(box, text, theme.warning, 0.5)
end

---@param is_paused boolean
function pause.set(is_paused)
  context.player.paused = is_paused
  if hide then hide() end
  hide = is_paused and picture.overlay(theme.order.pause, draw) or nil
end

function pause.toggle() pause.set(not context.player.paused) end

---Pauses a running game, and gives a paused one a frame.
function pause.step()
  context.player.single_step = context.player.paused
  pause.set(true)
end

return pause
