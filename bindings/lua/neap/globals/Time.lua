local C = require "neap.c"
local check = require "neap.check"
local context = require "neap.context"
local kinds = require "neap.kinds"

local clock = context.clock

return check.object("Time", {
  functions = {
    Freeze = function(seconds) C.neap_clock_freeze(clock, check.value("Time.Freeze", kinds.non_negative, seconds)) end,
    Realtime = function() return C.neap_realtime() end,
  },
  properties = {
    FrameCount = { get = function() return clock.frame end },
    Now = { get = function() return clock.now end },
    Delta = { get = function() return clock.delta end },
    Scale = {
      kinds.range(0, 8),
      get = function() return clock.scale end,
      set = function(scale) clock.scale = scale end,
    },
    Paused = {
      kinds.bool,
      get = function() return clock.paused end,
      set = function(paused) clock.paused = paused end,
    },
  },
})
