-- A value of the right type may be refused or logged. It must not crash or hang the engine, or trip the runtime up.
local calls = require "calls"
local subjects = require "subjects"
local types = require "types"

local claimed = 0

local function judge(complain, what, ok, why)
  if not ok and tostring(why):find("[neap]", 1, true) then complain("%s: %s", what, why:sub(1, 300)) end
  Test.FinishJobs()
  Test.Step(3)
  Test.Pixel(0, 0)
  local logs = Test.Logs()
  for i = claimed + 1, #logs do
    local text = logs[i].Level == "error" and Test.ExpectError(logs[i].Text) or ""
    if text:find("[neap]", 1, true) then complain("%s: %s", what, text:sub(1, 300)) end
  end
  claimed = #logs
  Scene.Load({ Entities = {} })
  Test.Step()
end

local function label(value)
  if type(value) == "table" then return "a vector of " .. value[1] end
  return tostring(value):sub(1, 12)
end

calls.for_each(function(call, complain)
  if call.class == "Test" then return end -- Asked for 2^31 frames, it runs them.
  for i, parameter in ipairs(call.parameters) do
    for _, value in ipairs(types.extreme(parameter)) do
      local arguments = call:arguments()
      arguments[i] = value
      judge(complain, ("%s with %s for %s"):format(call.title, label(value), parameter.name), call:try(arguments))
    end
  end
end, function(class, field, complain)
  for _, value in ipairs(field.read_only and {} or types.extreme(field)) do
    local subject = subjects.make(class)
    judge(
      complain,
      ("%s.%s = %s"):format(class, field.name, label(value)),
      pcall(function() subject[field.name] = value end)
    )
  end
end)
