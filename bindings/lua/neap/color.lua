-- Color: an immutable FFI value whose channels are kept within 0..1.
local ffi = require "ffi"
local check = require "neap.check"
local vec = require "neap.vec"

ffi.cdef "struct neap_color { const double R, G, B, A; };"
local ctype = ffi.typeof("struct neap_color")

local color = {}

---@param channel number
---@return number
local function clamp(channel) return math.max(0, math.min(1, channel)) end

---@param r number
---@param g number
---@param b number
---@param a number
---@return Color
function color.new(r, g, b, a)
  return ctype(clamp(r), clamp(g), clamp(b), clamp(a)) --[[@as Color]]
end

---@param value any
---@return boolean
function color.is(value) return type(value) == "cdata" and ffi.istype(ctype, value) end

---@param value any
---@return boolean
local function is_number(value) return type(value) == "number" and value == value end

---Scripts pass the same few strings in every picture.
---@type table<string, Color>
local parsed = setmetatable({}, { __mode = "v" })

---@param text string
---@return Color?
local function parse(text)
  if not text:find("^#%x+$") or #text ~= 7 and #text ~= 9 then return nil end
  local function channel(at) return (at < #text and tonumber(text:sub(at, at + 1), 16) or 255) / 255 end
  local result = color.new(channel(2), channel(4), channel(6), channel(8))
  parsed[text] = result
  return result
end

---@param value any A Color, "#rrggbb", "#rrggbbaa", or a list of three or four channels.
---@return Color?
function color.read(value)
  if color.is(value) then return value end
  if type(value) == "string" then return parsed[value] or parse(value) end
  if type(value) ~= "table" or getmetatable(value) or value[5] ~= nil then return nil end
  for i = 1, value[4] == nil and 3 or 4 do
    if not is_number(value[i]) or clamp(value[i]) ~= value[i] then return nil end
  end
  return color.new(value[1], value[2], value[3], value[4] or 1)
end

---@param call string
---@param value any
---@return Color
local function required(call, value)
  return color.read(value)
    or check.fail('%s: expected a Color, "#rrggbb" or "#rrggbbaa", got %s', call, check.describe(value))
end

---@param r number|string
---@param g number?
---@param b number?
---@param a number?
---@return Color
function color.Color(r, g, b, a)
  if type(r) == "string" and g == nil then return required("Color", r) end
  if a == nil then a = 1 end
  if not (is_number(r) and is_number(g) and is_number(b) and is_number(a)) then
    check.fail("Color: expected three or four numbers from 0 to 1")
  end
  return color.new(r --[[@as number]], g --[[@as number]], b --[[@as number]], a)
end

---@type table<string, function>
local methods = {}

function methods.Lerp(from, to, t)
  local a, b = required("Color:Lerp", from), required("Color:Lerp", to)
  if not is_number(t) then check.fail("Color:Lerp: expected a number, got %s", check.describe(t)) end
  if t == 1 then return b end
  return color.new(a.R + (b.R - a.R) * t, a.G + (b.G - a.G) * t, a.B + (b.B - a.B) * t, a.A + (b.A - a.A) * t)
end

local operators = {}

function operators.__eq(a, b)
  return color.is(a) and color.is(b) and a.R == b.R and a.G == b.G and a.B == b.B and a.A == b.A
end

function operators.__tostring(a) return ("Color(%.14g, %.14g, %.14g, %.14g)"):format(a.R, a.G, a.B, a.A) end

ffi.metatype(ctype, vec.value_type("Color", { R = true, G = true, B = true, A = true }, methods, operators))

color.methods = methods

return color
