-- The state of everything that can be pressed. A signal is one control, or a group that is down while any of its
-- sources is: "pad.a" and the actions are groups.
local context = require "neap.context"
local controls = require "neap.input.controls"

local signals = {}

-- A stick lets go a little below where it presses, so that it cannot flutter on the edge.
local PRESS_AT, RELEASE_BELOW = 0.5, 0.4
local REPEAT_DELAY, REPEAT_INTERVAL = 0.4, 0.1

---@class neap.Signal
---@field code integer? For one control.
---@field value number How far down that control is.
---@field sources neap.Signal[]
---@field groups neap.Signal[] Those that have it as a source.
---@field held boolean
---@field pressed boolean
---@field released boolean
---@field repeated boolean
---@field presses_owed integer A frame shows one press, so a second one in the same frame waits for the next.
---@field releases_owed integer
---@field age integer Frames since it was pressed.
---@field is_active boolean

local by_code, by_name = {}, {} ---@type table<integer, neap.Signal>, table<string, neap.Signal>
local active = {} ---@type neap.Signal[] Those that the next frame must look at, in the order pressed.

---@return neap.Signal
function signals.new()
  return {
    value = 0,
    sources = {},
    groups = {},
    held = false,
    pressed = false,
    released = false,
    repeated = false,
    presses_owed = 0,
    releases_owed = 0,
    age = 0,
    is_active = false,
  }
end

---@param signal neap.Signal
---@param flag "held"|"pressed"|"repeated"
---@return boolean
local function any_source(signal, flag)
  for _, source in ipairs(signal.sources) do
    if source[flag] then return true end
  end
  return false
end

---@param signal neap.Signal
---@param held boolean
---@param silently boolean? Without a press or a release.
local function set_held(signal, held, silently)
  if signal.held == held then return end
  signal.held, signal.age = held, 0
  if not signal.is_active then
    active[#active + 1], signal.is_active = signal, true
  end
  if held and not silently then
    signal.presses_owed = signal.presses_owed + (signal.pressed and 1 or 0)
    signal.pressed, signal.repeated = true, true
  elseif not silently then
    signal.releases_owed = signal.releases_owed + (signal.released and 1 or 0)
    signal.released = true
  end
  for _, group in ipairs(signal.groups) do
    set_held(group, held or any_source(group, "held"), silently)
  end
end

---Replaces a group's sources. A key that is down already makes it held, and not pressed.
---@param group neap.Signal
---@param sources neap.Signal[]
function signals.connect(group, sources)
  for _, source in ipairs(group.sources) do
    for i = #source.groups, 1, -1 do
      if source.groups[i] == group then table.remove(source.groups, i) end
    end
  end
  group.sources = sources
  for _, source in ipairs(sources) do
    table.insert(source.groups, group)
  end
  set_held(group, any_source(group, "held"), true)
end

---@param code integer
---@return neap.Signal
local function of_code(code)
  if not by_code[code] then
    by_code[code] = signals.new()
    by_code[code].code = code
  end
  return by_code[code]
end

---@param name any
---@return neap.Signal? signal Nil unless it names a key, a mouse button or a gamepad control.
function signals.of_key(name)
  local codes = not by_name[name] and controls.find(name)
  if not codes then return by_name[name] end
  local sources = {}
  for i, code in ipairs(codes) do
    sources[i] = of_code(code)
  end
  by_name[name] = sources[2] and signals.new() or sources[1]
  if sources[2] then signals.connect(by_name[name], sources) end
  return by_name[name]
end

---@param code integer
---@param value number
function signals.set(code, value)
  if not controls.name(code) then return end
  signals.of_key(controls.name_on_any_pad(code)) -- A group that is made later would miss this press.
  local signal = of_code(code)
  signal.value = value
  set_held(signal, value >= (signal.held and RELEASE_BELOW or PRESS_AT))
end

---@param code integer
---@return number
function signals.value_of_code(code) return by_code[code] and by_code[code].value or 0 end

---@param signal neap.Signal
---@return number value From 0 to 1; for a group, that of its furthest source.
function signals.value(signal)
  local value = signal.value
  for _, source in ipairs(signal.sources) do
    value = math.max(value, signals.value(source))
  end
  return value
end

---@param signal neap.Signal
---@return boolean
local function is_due_to_repeat(signal)
  local rate = context.clock.rate
  local since_first = signal.age - math.ceil(REPEAT_DELAY * rate - 1e-6)
  return signal.held and since_first >= 0 and since_first % math.ceil(REPEAT_INTERVAL * rate - 1e-6) == 0
end

---Forgets the last frame's presses and releases.
function signals.begin_frame()
  local kept = 0
  for i = 1, #active do
    local signal = active[i]
    signal.age = signal.age + 1
    signal.pressed, signal.presses_owed = signal.presses_owed > 0, math.max(signal.presses_owed - 1, 0)
    signal.released, signal.releases_owed = signal.releases_owed > 0, math.max(signal.releases_owed - 1, 0)
    signal.repeated = signal.pressed or is_due_to_repeat(signal)
    signal.is_active = signal.held or signal.pressed or signal.released
    active[i] = nil
    if signal.is_active then
      kept = kept + 1
      active[kept] = signal
    end
  end
end

---@return integer? code The first control that was pressed in this frame.
function signals.first_pressed()
  for _, signal in ipairs(active) do
    if signal.pressed and signal.code then return signal.code end
  end
end

---@param signal neap.Signal
local function hide_from_groups(signal)
  for _, group in ipairs(signal.groups) do
    group.pressed = group.pressed and any_source(group, "pressed")
    group.repeated = group.repeated and (group.pressed or any_source(group, "repeated"))
    hide_from_groups(group)
  end
end

---Hides this frame's press under every name that it shows under.
---@param signal neap.Signal
function signals.consume(signal)
  if not signal.repeated then return end
  for _, source in ipairs(signal.sources) do
    signals.consume(source)
  end
  signal.pressed, signal.repeated = false, false
  hide_from_groups(signal)
end

return signals
