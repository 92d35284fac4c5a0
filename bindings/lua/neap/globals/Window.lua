local C = require "neap.c"
local check = require "neap.check"
local context = require "neap.context"
local kinds = require "neap.kinds"

return check.object("Window", {
  properties = {
    Fullscreen = {
      kinds.bool,
      get = function() return C.neap_display_is_fullscreen(context.player.display) end,
      set = function(on) C.neap_display_set_fullscreen(context.player.display, on) end,
    },
    CursorVisible = {
      kinds.bool,
      get = function() return C.neap_display_shows_cursor(context.player.display) end,
      set = function(on) C.neap_display_show_cursor(context.player.display, on) end,
    },
  },
})
