-- The cases that a test file declares with `describe` and `it`.
local check = require "neap.check"
local kinds = require "neap.kinds"

local cases = {}

---@class neap.testing.Case
---@field name string Behind the names of its groups.
---@field key string Finds the same case in another run of the file. It holds no zero byte.
---@field body function

local declared = {} ---@type neap.testing.Case[]
local uses = {} ---@type table<string, integer>
local prefix, closed = "", false

---@param call string
---@param name any
---@param body any
local function check_declaration(call, name, body)
  check.value(call .. ": name", kinds.string, name)
  check.value(call .. ": fn", kinds.callback, body)
  if closed then check.fail("%s: cannot be called inside a case", call) end
end

---@param name string
---@param body function
function cases.describe(name, body)
  check_declaration("describe", name, body)
  local outer = prefix
  prefix = outer .. name .. " "
  body()
  prefix = outer
end

---@param name string
---@param body function
function cases.it(name, body)
  check_declaration("it", name, body)
  name = (prefix .. name):gsub("%z", "\\0")
  uses[name] = (uses[name] or 0) + 1
  declared[#declared + 1] = { name = name, key = uses[name] .. " " .. name, body = body }
end

---@return neap.testing.Case[] cases In the order declared. No more can follow.
function cases.close()
  closed = true
  return declared
end

return cases
