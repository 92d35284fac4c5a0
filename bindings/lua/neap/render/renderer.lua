-- The session's neap_renderer, made on first use.
local ffi = require "ffi"
local C = require "neap.c"
local context = require "neap.context"
local files = require "neap.files"
local settings = require "neap.settings"

---@return any view A neap_view.
local function view() return ffi.new("neap_view", settings.Size[1], settings.Size[2], settings.PixelArt) end

local display = context.player.display
local renderer = C.neap_renderer_new(context.engine, display, view())

files.on_change(function(path)
  if path == "assets/game.json" then
    C.neap_renderer_set_view(renderer, view())
    C.neap_display_set_title(display, settings.Title)
  end
end)
require("neap.stats").provide("DrawCalls", function() return C.neap_renderer_draw_calls(renderer) end)

return renderer
