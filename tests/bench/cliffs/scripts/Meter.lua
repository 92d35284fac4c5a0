-- neap run . --headless -- NAME N
-- Prints what each of the N items costs in a frame, in nanoseconds, and the time that 99 frames in 100 stay under, over
-- the mean. Without arguments, it lists the workloads.
local workloads = require "workloads"

local Meter = Behaviour("Meter")

local WARMUP_SECONDS, LEAST_FRAMES, LEAST_SECONDS = 0.3, 6, 1

---Runs frames for that long, and gives the time of each.
function Meter:_Time(seconds, each_frame)
  local times, total = {}, 0
  while #times < LEAST_FRAMES or total < seconds do
    local start = Time.Realtime()
    if each_frame then each_frame() end
    self.Scope:NextFrame()
    times[#times + 1] = Time.Realtime() - start
    total = total + times[#times]
  end
  return times, total / #times
end

function Meter:OnSimulate()
  local name, n = Game.Args[1], tonumber(Game.Args[2])
  if name then
    local each_frame = workloads[name](n)
    self:_Time(WARMUP_SECONDS, each_frame)
    local times, mean = self:_Time(LEAST_SECONDS, each_frame)
    table.sort(times)
    print(mean / n * 1e9, times[math.ceil(#times * 0.99)] / mean)
  else
    for known in pairs(workloads) do
      print(known)
    end
  end
  Game.Quit(0)
end

return Meter
