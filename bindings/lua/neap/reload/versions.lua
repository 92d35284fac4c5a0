-- One version of a script: compiled so that it can be reloaded, and compared with the next.
local bytecode = require "neap.reload.bytecode"
local outline = require "neap.reload.outline"
local scripts = require "neap.scripts"
local values = require "neap.reload.values"

local versions = {}

---@class neap.reload.Version
---@field source string
---@field top function Its top level, which runs once.
---@field instrumented boolean
---@field locals table<string, function> For each of its locals, a function that has it as its one upvalue.
---@field made function[] The functions that its top level made.
---@field assignments table<string, neap.reload.Assignment> With the next two, there once it has been compared.
---@field keys table<string, integer> How many of its functions have each key.
---@field labels table<string, true>

local definition_of = values.weak_record() ---@type table<any, neap.reload.Definition>

---@param path string
---@param source string
---@return neap.reload.Version? version
---@return string? why It does not compile.
function versions.compile(path, source)
  local plain, why = scripts.compile(path, source)
  if not plain then return nil, why end
  local locals, made = {}, {}

  ---@param fn function
  ---@param name string?
  ---@return function
  local function note(fn, name)
    if not name then
      made[#made + 1] = fn
      return fn
    end
    while locals[name] do -- A second local of that name.
      name = name .. "'"
    end
    locals[name] = fn
    return fn
  end

  -- The additions can take a huge file past one of Lua's limits. Its locals are then found through its functions alone.
  local maker = scripts.compile(path, outline.instrument(outline.of(source)))
  local top = bytecode.with_mutable_upvalues(maker or plain)
  if maker then top = top(note) end
  return { source = source, top = top, instrumented = maker ~= nil, locals = locals, made = made }
end

---Works out what `version` is compared by. Most files are never saved, so this waits until one is.
---@param version neap.reload.Version
function versions.study(version)
  if version.keys then return end
  local file = outline.of(version.source)
  local definitions = outline.definitions(file, version.instrumented)
  version.keys, version.labels, version.assignments = {}, {}, outline.assignments(file)
  for i, prototype in ipairs(bytecode.prototypes(version.top)) do
    local definition = definitions[i]
    if definition then
      definition_of[prototype] = definition
      version.keys[definition.key], version.labels[definition.label] = (version.keys[definition.key] or 0) + 1, true
    end
  end
end

---@param version neap.reload.Version
---@param name string
---@return boolean assigns Whether it seems to anywhere, be it in a function or through `_G`.
function versions.assigns(version, name)
  local word = name:gsub("%p", "%%%0")
  return version.labels[name] or version.source:find("%f[%w_]" .. word .. "[\"'%]%s]*[=,]%f[^=]") ~= nil
end

---@param name any
---@param old neap.reload.Version
---@param new neap.reload.Version
---@return boolean by_chance Whether its value depends on the clock, the dice or the world, and on no edit.
function versions.differs_by_chance(name, old, new)
  if not new.assignments[name] then return false end
  local names, seen, is_volatile = { name }, { [name] = true }, false
  for _, each in ipairs(names) do -- The list grows on the way.
    local before, after = old.assignments[each], new.assignments[each]
    if (before and before.text) ~= (after and after.text) then return false end
    is_volatile = is_volatile or after and after.volatile or false
    for _, mentioned in ipairs(after and after.mentions or {}) do
      if not seen[mentioned] then names[#names + 1] = mentioned end
      seen[mentioned] = true
    end
  end
  return is_volatile
end

---@param fn function
---@return neap.reload.Definition? definition If it is from a version that has been studied.
function versions.definition(fn)
  local prototype = bytecode.prototype(fn)
  return prototype and definition_of[prototype]
end

---@param old neap.reload.Version
---@param new neap.reload.Version
---@return boolean edited Whether `was_edited` holds for any function at all.
function versions.any_edited(old, new)
  for key, count in next, old.keys do
    if count > (new.keys[key] or 0) then return true end
  end
  return false
end

---@param fn function Of any version of the file.
---@param old neap.reload.Version
---@param new neap.reload.Version
---@return boolean edited Whether its code is in `old` and no longer in `new`.
function versions.was_edited(fn, old, new)
  local definition = versions.definition(fn)
  return definition ~= nil and (old.keys[definition.key] or 0) > (new.keys[definition.key] or 0)
end

return versions
