-- Scope:Tween
local C = require "neap.c"
local check = require "neap.check"
local color = require "neap.color"
local context = require "neap.context"
local easings = require "neap.tasks.easing"
local kinds = require "neap.kinds"
local registry = require "neap.world.registry"
local task = require "neap.tasks.task"
local vec = require "neap.vec"
local waits = require "neap.tasks.waits"

local tween = {}

---@class neap.Track
---@field key string|number
---@field from any
---@field to any
---@field kind neap.Kind?

---@param value any
---@return neap.Kind?
local function kind_of(value)
  if type(value) == "number" then return kinds.float end
  if vec.is2(value) then return kinds.vec2 end
  if vec.is3(value) then return kinds.vec3 end
  if color.is(value) or type(value) == "string" and color.read(value) then return kinds.color end
  return vec.read2(value) and kinds.vec2 or vec.read3(value) and kinds.vec3 or nil
end

---@param object any
---@param goals any
---@return neap.Track[] tracks In the order of their keys, so that a replay assigns them alike.
local function read_tracks(object, goals)
  if type(object) ~= "table" and type(object) ~= "cdata" or kind_of(object) and type(object) == "cdata" then
    check.fail("Scope:Tween: expected a table, a transform or a component, got %s", check.describe(object))
  end
  if not kinds.is_plain_table(goals) then
    check.fail("Scope:Tween: expected a table of goals, got %s", check.describe(goals))
  end
  local builtin = registry.type_of(object) --[[@as neap.Builtin?]]
  local tracks = {}
  for key, goal in next, goals do
    local call, value = "Scope:Tween: " .. tostring(key), object[key]
    local kind = kind_of(value)
    if not kind then return check.fail("%s is %s, not a number, a vector or a colour", call, check.describe(value)) end
    local property = builtin and builtin.properties and builtin.properties[key]
    local track = { key = key, from = check.value(call, kind, value), to = check.value(call, kind, goal) }
    if property then
      track.kind = property[2]
      check.value(call, track.kind, track.to)
    end
    tracks[#tracks + 1] = track
  end
  table.sort(tracks, function(a, b) return tostring(a.key) < tostring(b.key) end)
  return tracks
end

---@param easing any
---@return fun(t: number): number
local function read_easing(easing)
  local curve = type(easing) == "function" and easing or easings[easing == nil and "linear" or easing]
  return curve
    or check.fail(
      "Scope:Tween: there is no easing %s%s",
      check.describe(easing),
      check.suggest(tostring(easing):gsub("^[Ee]ase", ""), easings)
    )
end

---@param object any
---@param track neap.Track
---@param share number Below 0 or above 1 when the easing overshoots.
local function move(object, track, share)
  local from, kind = track.from, track.kind
  local value = type(from) == "number" and from + (track.to - from) * share or from:Lerp(track.to, share)
  if kind and kind.name == "int" then value = math.floor(value + 0.5) end
  -- An overshoot past what a property takes, such as a volume below 0, rests at the nearer end.
  if kind and select(2, kind.convert(value)) then value = share < 0.5 and from or track.to end
  object[track.key] = value
end

---@param current neap.Task
---@param object any
---@param goals any
---@param seconds number
---@param easing any
function tween.run(current, object, goals, seconds, easing)
  local tracks, curve = read_tracks(object, goals), read_easing(easing)
  local origin, duration = waits.ticks(current), tonumber(C.neap_clock_ticks_in(context.clock, seconds))
  current.deadline = origin + duration
  while true do
    task.suspend("Tween", 0)
    local elapsed = tonumber(waits.ticks(current) - origin)
    if elapsed >= duration then break end
    local share = check.value("Scope:Tween: the easing", kinds.float, curve(elapsed / duration))
    for i = 1, #tracks do
      move(object, tracks[i], share)
    end
  end
  for _, track in ipairs(tracks) do
    object[track.key] = track.to
  end
end

return tween
