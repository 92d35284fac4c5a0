local C = require "neap.c"
local check = require "neap.check"
local context = require "neap.context"
local kinds = require "neap.kinds"

local display = context.player.display

-- The display outlives the session. A real window stays full screen through a restart.
C.neap_display_show_cursor(display, true)
if not C.neap_display_has_window(display) then C.neap_display_set_fullscreen(display, false) end

return check.object("Window", {
  properties = {
    Fullscreen = {
      kinds.bool,
      get = function() return C.neap_display_is_fullscreen(display) end,
      set = function(on) C.neap_display_set_fullscreen(display, on) end,
    },
    CursorVisible = {
      kinds.bool,
      get = function() return C.neap_display_shows_cursor(display) end,
      set = function(on) C.neap_display_show_cursor(display, on) end,
    },
  },
})
