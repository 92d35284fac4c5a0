-- Fixes each frame's input from that frame's events, and from nothing else.
local C = require "neap.c"
local actions = require "neap.input.actions"
local check = require "neap.check"
local frame = require "neap.frame"
local signals = require "neap.input.signals"
local vec = require "neap.vec"

local CONTROL, MOUSE, WHEEL = C.NEAP_INPUT_CONTROL, C.NEAP_INPUT_MOUSE, C.NEAP_INPUT_WHEEL
local TEXT, PAD = C.NEAP_INPUT_TEXT, C.NEAP_INPUT_PAD

---@class neap.InputEvent A neap_input_event.
---@field type integer
---@field code integer
---@field x number
---@field y number

local input = {
  mouse = vec.new2(0, 0),
  mouse_moved = false,
  wheel = 0,
  text = "",
  pads = {}, ---@type table<integer, boolean> Whether each is connected, from 1.
}

local NOTHING = {}
local pending = {} ---@type neap.InputEvent[]
local tap ---@type (fun(events: neap.InputEvent[]): neap.InputEvent[]?)?

---Adds an event to the next frame's.
---@param type integer
---@param code integer
---@param x number
---@param y number
function input.queue(type, code, x, y)
  local last = pending[#pending]
  if type == MOUSE and last and last.type == MOUSE then pending[#pending] = nil end
  pending[#pending + 1] = { type = type, code = code, x = x, y = y }
end

---@param call string
---@param name any A key, or an action, which stands for its first key.
---@return integer code
local function control_of(call, name)
  local signal = signals.of_key(name) or actions.need(call, name)
  while not signal.code do
    signal = signal.sources[1] or check.fail("%s: %s is bound to no key", call, check.describe(name))
  end
  return signal.code
end

---@param key string
function input.press(key) input.queue(CONTROL, control_of("Test.Press", key), 1, 0) end

---@param key string
function input.release(key) input.queue(CONTROL, control_of("Test.Release", key), 0, 0) end

---@param x number In the view.
---@param y number
function input.move_mouse(x, y) input.queue(MOUSE, 0, x, y) end

---Shows each frame's events to `fn` first. It must not change or keep the list, but may return another to use instead.
---@param fn (fun(events: neap.InputEvent[]): neap.InputEvent[]?)?
function input.tap(fn) tap = fn end

---@param character integer
---@return string utf8 Empty if there is no such character.
function input.encode(character)
  if character < 0x80 then return string.char(character) end
  if character > 0x10ffff then return "" end
  local tail, room = "", 0x40
  while character >= room do
    tail, character, room = string.char(0x80 + character % 0x40) .. tail, math.floor(character / 0x40), room / 2
  end
  return string.char(0x100 - 2 * room + character) .. tail
end

---@param event neap.InputEvent
local function apply(event)
  if event.type == CONTROL then
    signals.set(event.code, event.x)
  elseif event.type == MOUSE then
    input.mouse, input.mouse_moved = vec.new2(event.x, event.y), true
  elseif event.type == WHEEL then
    input.wheel = input.wheel + event.y
  elseif event.type == TEXT then
    input.text = input.text .. input.encode(event.code)
  elseif event.type == PAD then
    input.pads[event.code + 1] = event.x == 1
  end
end

frame.on("input", function()
  local events = NOTHING
  if pending[1] then
    events, pending = pending, {}
  end
  events = tap and tap(events) or events
  input.mouse_moved, input.wheel, input.text = false, 0, ""
  signals.begin_frame()
  for i = 1, #events do
    apply(events[i])
  end
end)

local senders = {} ---@type table<string, function>

---Joins the part of step 3 in which input messages are sent. Buttons go first, since they take the press they answer.
---@param who "buttons"|"messages"
---@param send function
function input.on_messages(who, send)
  if not next(senders) then
    frame.on("input_messages", function()
      if senders.buttons then senders.buttons() end
      if senders.messages then senders.messages() end
    end)
  end
  senders[who] = send
end

return input
