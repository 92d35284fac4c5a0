-- Calls one hook of every behaviour, class by class. Each class gets a loop of its own, compiled afresh, so that the
-- JIT inlines that class's hook instead of piling up side traces in a shared loop.
local C = require "neap.c"
local calls = require "neap.world.calls"
local classes = require "neap.world.classes"
local context = require "neap.context"
local frame = require "neap.frame"
local guard = require "neap.guard"

local xpcall = xpcall
local clock, state, trace = context.clock, guard.state, guard.trace

local ticks = {}

-- It runs one empty place too far, so that a side trace from the last behaviour rejoins the loop like any other.
local LOOP = string.dump(assert(loadstring(
  [[
  local state, list, from, to, hook, dt = ...
  for i = from, to + 1 do
    local behaviour = list[i]
    if behaviour then
      state.cursor = i
      hook(behaviour, dt)
    end
  end
]],
  "=[neap] tick loop"
)))

---@class neap.Schedule
---@field version integer
---@field classes neap.Class[] Those with the hook, in order.
---@field loops table<neap.Class, function>

local schedules = {} ---@type table<string, neap.Schedule>

---@param a neap.Class
---@param b neap.Class
---@return boolean
local function ticks_before(a, b)
  local a_order, b_order = a.flat.Order or 0, b.flat.Order or 0
  if a_order ~= b_order then return a_order < b_order end
  if a.name ~= b.name then return a.name < b.name end
  return a.id < b.id
end

---@param name string
---@return neap.Schedule
local function schedule_of(name)
  local schedule = schedules[name]
  if schedule and schedule.version == classes.schedule_version then return schedule end
  schedule = { version = classes.schedule_version, classes = {}, loops = schedule and schedule.loops or {} }
  for _, class in ipairs(classes.all) do
    if class.flat[name] then table.insert(schedule.classes, class) end
  end
  table.sort(schedule.classes, ticks_before)
  schedules[name] = schedule
  return schedule
end

---Makes every loop anew, so that none keeps the JIT's verdict on code that has been replaced.
function ticks.recompile() schedules = {} end

---@type fun(class: neap.Class, hook: string, seconds: number)?
local measure

---Reports the time that each class takes in each hook from now on. Nil stops that.
---@param fn fun(class: neap.Class, hook: string, seconds: number)?
function ticks.measure(fn) measure = fn end

---@param schedule neap.Schedule
---@param class neap.Class
---@param name string
---@param dt number?
local function run_class(schedule, class, name, dt)
  local loop = schedule.loops[class]
  if not loop then
    loop = assert(loadstring(LOOP))
    schedule.loops[class] = loop
  end
  local from, to = class.first, class.count
  while from <= to and class.flat[name] do
    state.turn = state.turn + 1
    local ok, report = xpcall(loop, trace, state, class.ticking, from, to, class.flat[name], dt)
    if ok then return end
    from = state.cursor + 1
    calls.failed(class.instances[state.cursor] --[[@as table]], name, report)
  end
end

---@param name string
---@param scaled number|false|nil The `dt` for most classes; false when they are to stand still.
---@param unscaled number?
local function run(name, scaled, unscaled)
  local schedule = schedule_of(name)
  local ordered = schedule.classes
  for i = 1, #ordered do
    local class = ordered[i]
    local dt = scaled
    if class.flat.Unscaled then dt = unscaled end
    if dt ~= false and class.first <= class.count then
      local report = measure
      local start = report and C.neap_realtime()
      run_class(schedule, class, name, dt)
      if report then report(class, name, C.neap_realtime() - start) end
    end
  end
end

-- Their calls go to another loop each time.
jit.off(run)
jit.off(run_class)

---Calls `OnDraw` or `OnGUI` on every behaviour that has begun and runs.
---@param name string
function ticks.run(name)
  local cursor, depth, limit = state.cursor, guard.open()
  run(name)
  guard.close(depth, limit)
  state.cursor = cursor
end

---@param name string
---@return function
local function tick(name)
  local function tick_all()
    if schedule_of(name).classes[1] then run(name, not clock.still and clock.delta, clock.unscaled_delta) end
  end
  jit.off(tick_all)
  return tick_all
end

frame.on("pre_physics", tick("PrePhysics"))
frame.on("post_physics", tick("PostPhysics"))

return ticks
