-- Runs a version of a script and records what it made. A second run is aside: the game is left as it was found.
local ffi = require "ffi"
local births = require "neap.native.births"
local context = require "neap.context"
local globals = require "neap.reload.globals"
local snapshot = require "neap.reload.snapshot"

local definitions = context.engine and require "neap.reload.definitions"

local trial = {}

---@class neap.reload.Trial
---@field version neap.reload.Version
---@field taken neap.reload.Snapshot
---@field value any What the top level returned.
---@field defined neap.reload.Definitions? A worker has no classes.
---@field replacements table What stood in for something during the run, and for what.

---@param born userdata
---@param own any The file's own module.
---@return fun(object: any): boolean
local function newness(born, own)
  local libraries = {}
  for _, module in next, package.loaded do
    if type(module) == "table" and module ~= own then libraries[module] = true end
  end
  return function(object) return births.includes(born, object) and not libraries[object] end
end

---C types are declared for good, and a file that declares some must still be able to run again.
---@param replacements table
---@return function restore
local function allow_redeclaring(replacements)
  local cdef, metatype = ffi.cdef, ffi.metatype

  function ffi.cdef(...) -- luacheck: ignore 122
    local ok, why = pcall(cdef, ...)
    if not ok and not tostring(why):find("attempt to redefine", 1, true) then error(why, 2) end
  end

  function ffi.metatype(ctype, metatable) -- luacheck: ignore 122
    local ok, result = pcall(metatype, ctype, metatable)
    if not ok and not tostring(result):find("protected metatable", 1, true) then error(result, 2) end
    return ffi.typeof(ctype)
  end

  replacements[ffi.cdef], replacements[ffi.metatype] = cdef, metatype
  return function()
    ffi.cdef, ffi.metatype = cdef, metatype -- luacheck: ignore 122
  end
end

---@param path string
---@param name string What it is required as.
---@param version neap.reload.Version
---@param last neap.reload.Record? What its last run made.
---@param call fun(fn: function, ...): boolean, any Runs the top level, protected.
---@return neap.reload.Trial? outcome
---@return any problem
function trial.run(path, name, version, last, call)
  local replacements, registered = {}, package.loaded[name]
  local journal = globals.begin(last and last.base)
  local defined = definitions and definitions.begin(last and last.classes)
  local restore = last and version.source:find("ffi", 1, true) and allow_redeclaring(replacements)

  local born, ok, value = births.during(call, version.top, name)

  if restore then restore() end
  if defined then definitions.finish(defined) end
  local assigned = globals.finish(journal, version)
  if ok and value == nil and package.loaded[name] ~= registered then value = package.loaded[name] end
  if last then package.loaded[name] = registered end

  local taken
  if ok then
    taken = snapshot.take({
      version = version,
      source = "@" .. path,
      exports = globals.exports(assigned, value),
      classes = defined and defined.written or {},
      rewritten = globals.rewritten(journal, version),
      is_new = newness(born, value),
    })
  end

  births.forget(born)
  if last then globals.undo(journal, assigned) end
  if defined and (last or not ok) then definitions.undo(defined) end
  for global in next, assigned do
    globals.set(global, rawget(_G, global))
  end
  if not ok then return nil, value end
  return { version = version, taken = taken, value = value, defined = defined, replacements = replacements }
end

return trial
