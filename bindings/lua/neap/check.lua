-- Raising for a script's mistakes: each error names the call and the script's line.
local check = {}

local RUNTIME = "=[neap] "

---@param source string A chunk's name.
---@return boolean
function check.is_runtime(source) return source:sub(1, #RUNTIME) == RUNTIME end

---@param info debuginfo
---@return string place Such as "scripts/Hero.lua:12". A long path is not cut short.
function check.place(info) return (info.source:match("^@(.*)") or info.short_src) .. ":" .. info.currentline end

---The innermost line of game code on a thread's stack, or on the running one's.
---@type fun(thread: thread?): string?
check.where = require "neap.native.where"(RUNTIME)

---@param text string
---@return string text Behind the script's line, if a script is running.
function check.locate(text)
  local place = check.where()
  return place and place .. ": " .. text or text
end

---Raises at the script's line. A user's text goes in the arguments, never in `format`.
---@param format string
---@param ... any
---@return any nothing It never returns, so a call fits wherever a value is wanted.
function check.fail(format, ...) error(check.locate(format:format(...)), 0) end

---@param value any
---@return string description Short, for an error message.
function check.describe(value)
  local kind = type(value)
  if kind == "string" then return '"' .. (#value > 60 and value:sub(1, 57) .. "..." or value) .. '"' end
  if kind == "number" and value ~= value then return "NaN" end
  if kind == "table" then
    local metatable = getmetatable(value)
    local name = type(metatable) == "table" and rawget(metatable, "__name")
    if type(name) ~= "string" then return "a table" end
    return (name:find("^[AEIOU]") and "an " or "a ") .. name
  end
  if kind == "function" or kind == "thread" or kind == "userdata" then return "a " .. kind end
  return tostring(value)
end

---Converts an argument or a property's value, or raises.
---@param call string Such as "Physics.Raycast: distance" or "RigidBody.Mass".
---@param kind neap.Kind
---@param value any
---@return any
function check.value(call, kind, value)
  local converted, why = kind.convert(value)
  if why then check.fail("%s: %s", call, why) end
  return converted
end

---Raises for a method that was given something else than its object.
---@param call string Such as "Entity:Destroy".
---@param got any
---@return any nothing
function check.bad_self(call, got)
  return check.fail("%s: was called on %s; a method takes a colon, not a dot", call, check.describe(got))
end

---Edit distance, counting a swap of neighbours as one edit.
---@param a string
---@param b string
---@return integer
local function distance(a, b)
  local before, previous = {}, {}
  for j = 0, #b do
    previous[j] = j
  end
  for i = 1, #a do
    local row = { [0] = i }
    for j = 1, #b do
      row[j] = math.min(previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (a:byte(i) == b:byte(j) and 0 or 1))
      local swapped = i > 1 and j > 1 and a:byte(i) == b:byte(j - 1) and a:byte(i - 1) == b:byte(j)
      if swapped then row[j] = math.min(row[j], before[j - 2] + 1) end
    end
    before, previous = previous, row
  end
  return previous[#b]
end

---@param name any
---@param known table Names, as a list or as keys.
---@param most integer? How many edits away it may be; more for a longer name unless given.
---@return string? nearest The one that `name` is likely a misspelling of.
function check.nearest(name, known, most)
  if type(name) ~= "string" or #name > 64 then return nil end
  local best, least = nil, most or math.min(3, math.floor(#name / 4) + 1)
  for key, value in next, known do
    local candidate = type(key) == "string" and key or value
    if type(candidate) == "string" and candidate ~= name and math.abs(#candidate - #name) <= least then
      local edits = distance(name:lower(), candidate:lower())
      if edits < #name and (edits < least or edits == least and (not best or candidate < best)) then
        best, least = candidate, edits
      end
    end
  end
  return best
end

---@param name any
---@param known table Names, as a list or as keys.
---@return string advice `; did you mean "Name"?`, or nothing.
function check.suggest(name, known)
  local nearest = check.nearest(name, known)
  return nearest and '; did you mean "' .. nearest .. '"?' or ""
end

local ASKING = "?names"

---Raises for a property that an engine object does not have.
---@param owner string
---@param key any
---@param ... table The names that it has, as keys.
function check.unknown(owner, key, ...)
  local known = {}
  for _, names in ipairs({ ... }) do
    for name in next, names do
      known[name] = true
    end
  end
  if key == ASKING then error(known, 0) end
  check.fail("%s has no property %s%s", owner, check.describe(key), check.suggest(key, known))
end

---@param object any
---@return table<string, true>? names Those of an engine object, which it tells when asked for one that it lacks.
function check.names_of(object)
  local ok, known = pcall(function() return object[ASKING] end)
  return not ok and type(known) == "table" and known or nil
end

---@class neap.ObjectProperty
---@field [1] neap.Kind? What may be assigned.
---@field get fun(): any
---@field set fun(value: any)? Read-only without one.

---Makes a global such as `Time`, on which an unknown name raises. Its metatable lists its `properties`.
---@param name string
---@param definition { functions: table<string, any>?, properties: table<string, neap.ObjectProperty>? }
---@return table
function check.object(name, definition)
  local object, properties = definition.functions or {}, definition.properties or {}
  return setmetatable(object, {
    __name = name,
    properties = properties,
    __tostring = function() return name end,
    __index = function(_, key)
      local property = properties[key]
      if not property then check.unknown(name, key, properties, object) end
      return property.get()
    end,
    __newindex = function(_, key, value)
      local property = properties[key]
      if not property then check.unknown(name, key, properties, object) end
      if not property.set then check.fail("%s.%s is read-only", name, key) end
      local converted, why = property[1].convert(value)
      if why then check.fail("%s.%s: %s", name, key, why) end
      property.set(converted)
    end,
  })
end

return check
