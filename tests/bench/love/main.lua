-- love . WORKLOAD N
-- A workload is a module: a function of N that returns frame(dt) and check().
local DT, WARMUP, MEASURED = 1 / 60, 60, 240

function love.run()
  local args = love.arg.parseGameArguments(arg)
  local workload, n = args[1], assert(tonumber(args[2]), "usage: love . WORKLOAD N")
  local frame, check = require(workload)(n)
  local now = love.timer.getTime

  for _ = 1, WARMUP do
    frame(DT)
  end
  local start, worst = now(), 0
  local last = start
  for _ = 1, MEASURED do
    frame(DT)
    local time = now()
    worst, last = math.max(worst, time - last), time
  end

  print(("RESULT %s %d %.5f %.5f %.0f"):format(workload, n, (last - start) * 1000 / MEASURED, worst * 1000, check()))
  return function() return 0 end
end
