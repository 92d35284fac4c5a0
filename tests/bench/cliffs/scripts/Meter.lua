-- neap run . --headless -- NAME N
-- Prints what each of the N items costs in a frame, in nanoseconds. Without arguments, it lists the workloads.
local workloads = require "workloads"

local Meter = Behaviour("Meter")

local WARMUP_FRAMES, LEAST_FRAMES, LEAST_SECONDS = 5, 6, 0.3

function Meter:OnSimulate()
  local name, n = Game.Args[1], tonumber(Game.Args[2])
  if name then
    local each_frame = workloads[name](n)
    local function frame()
      if each_frame then each_frame() end
      self.Scope:NextFrame()
    end
    for _ = 1, WARMUP_FRAMES do
      frame()
    end
    local start, frames = Time.Realtime(), 0
    while frames < LEAST_FRAMES or Time.Realtime() - start < LEAST_SECONDS do
      frame()
      frames = frames + 1
    end
    print((Time.Realtime() - start) / frames / n * 1e9)
  else
    for known in pairs(workloads) do
      print(known)
    end
  end
  Game.Quit(0)
end

return Meter
