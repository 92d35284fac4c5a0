-- What hot reload needs from LuaJIT's compiled functions.
local ffi = require "ffi"
local util = require "jit.util"

local bytecode = {}

-- The layout of a dump is in LuaJIT's lj_bcdump.h.
local FLAGS_OFFSET, BIG_ENDIAN, IMMUTABLE = 4, 1, 0x40

local SET_GLOBAL = bit.band(util.funcbc(assert(load("x = nil")), 2) or 0, 0xff)

---LuaJIT marks a local that nothing assigns, and compiled code then takes it for a constant. The next version of the
---file may assign it, so this gives the same chunk without those marks.
---@param chunk function
---@return function
function bytecode.with_mutable_upvalues(chunk)
  local dump = string.dump(chunk)
  local bytes, at = ffi.new("uint8_t[?]", #dump), FLAGS_OFFSET
  ffi.copy(bytes, dump, #dump)

  ---@return integer
  local function number()
    local value, scale = 0, 1
    repeat
      local byte = bytes[at]
      value, scale, at = value + byte % 128 * scale, scale * 128, at + 1
    until byte < 128
    return value
  end

  local high_byte = bit.band(number(), BIG_ENDIAN) == 0 and 1 or 0
  local name_length = number()
  at = at + name_length
  while bytes[at] ~= 0 do
    local size = number()
    local following, upvalues = at + size, bytes[at + 3]
    at = at + 4
    local _, _, instructions = number(), number(), number()
    if number() > 0 then -- The size of its debug information, then its lines.
      number()
      number()
    end
    for i = 0, upvalues - 1 do
      local place = at + instructions * 4 + i * 2 + high_byte
      bytes[place] = bit.band(bytes[place], bit.bnot(IMMUTABLE))
    end
    at = following
  end
  return assert(load(ffi.string(bytes, #dump), "=patched", "b"))
end

---@param fn function
---@return any prototype What all closures of one `function` in the source share; nil for a C function.
function bytecode.prototype(fn) return util.funcinfo(fn).proto end

---@param fn any A function or a prototype.
---@param list any[]?
---@return any[] prototypes Of the functions written inside it, at any depth, in the order written.
function bytecode.prototypes(fn, list)
  list = list or {}
  local info = util.funcinfo(fn)
  for i = 1, info.children and info.gcconsts or 0 do
    local constant = util.funck(fn, -i)
    if type(constant) == "proto" then
      list[#list + 1] = constant
      bytecode.prototypes(constant, list)
    end
  end
  return list
end

---@param fn function
---@return table<string, true> names The globals that its own statements assign.
function bytecode.assigned_globals(fn)
  local names = {}
  for position = 1, util.funcinfo(fn).bytecodes - 1 do
    local instruction = util.funcbc(fn, position) or 0
    if bit.band(instruction, 0xff) == SET_GLOBAL then names[util.funck(fn, -bit.rshift(instruction, 16) - 1)] = true end
  end
  return names
end

return bytecode
