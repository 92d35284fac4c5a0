-- What a reload does to live behaviours: OnReload, a new start for OnSimulate, and another chance after an error.
local C = require "neap.c"
local calls = require "neap.world.calls"
local classes = require "neap.world.classes"
local context = require "neap.context"
local guard = require "neap.guard"
local log = require "neap.log"
local migration = require "neap.reload.migration"
local references = require "neap.native.references"
local registry = require "neap.world.registry"
local revival = require "neap.reload.revival"
local shortcuts = require "neap.reload.shortcuts"
local simulation = require "neap.world.simulation"
local task = require "neap.tasks.task"
local ticks = require "neap.world.ticks"
local values = require "neap.reload.values"
local versions = require "neap.reload.versions"

local behaviours = {}

local state = guard.state

function behaviours.install()
  -- Plans hold no code, and are a third of all the objects in a game.
  values.records[registry.nodes], values.records[registry.origins] = true, true
  -- These hold nothing that the registry's other lists do not.
  values.records[registry.owners], values.records[registry.running], values.records[registry.positions] =
    true, true, true
  revival.install()
end

---@param edits neap.reload.AppliedEdit[]
---@return fun(fn: function): boolean is_edited
local function edited_in(edits)
  local verdicts = {}
  return function(fn)
    if verdicts[fn] == nil then
      verdicts[fn] = false
      for _, edit in ipairs(edits) do
        if edit.sources[debug.getinfo(fn, "S").source] and versions.was_edited(fn, edit.old, edit.new) then
          verdicts[fn] = true
        end
      end
    end
    return verdicts[fn]
  end
end

---@param is_edited fun(fn: function): boolean
---@param fn function|false|nil
---@param ... function
---@return boolean
local function any_of(is_edited, fn, ...)
  if not fn then return false end
  return is_edited(fn) or any_of(is_edited, ...)
end

---Call it while the old functions are still in place.
---@param edits neap.reload.AppliedEdit[]
---@return table<table, true> stale The behaviours whose OnSimulate is in the middle of edited code.
function behaviours.find_stale(edits)
  local stale, with_code = {}, {}
  for _, edit in ipairs(edits) do
    if versions.any_edited(edit.old, edit.new) then with_code[#with_code + 1] = edit end
  end
  if not with_code[1] then return stale end
  local is_edited = edited_in(with_code)

  local scope = task.scopes.first

  ---@param node neap.Task
  local function examine(node)
    -- A tail call takes the task's own function off the stack, but not out of its author's mind.
    if node.bookmark and node.thread and any_of(is_edited, node.fn, references.stack(node.thread)) then
      stale[registry.components[scope.slot]] = true
    end
  end

  while scope do
    shortcuts.each_task(scope, examine)
    scope = scope.next
  end
  return stale
end

---@param set table<table, any>
---@return table[] living In creation order.
local function in_order(set)
  local list, serials = {}, {}
  for behaviour in next, set do
    if behaviour.IsAlive then
      list[#list + 1], serials[behaviour] = behaviour, registry.serial_of(behaviour)
    end
  end
  table.sort(list, function(a, b) return serials[a] < serials[b] end)
  return list
end

---@param behaviour table Of an edited class.
---@return boolean due Whether its OnSimulate failed, is new, or is now another class's.
local function needs_start(behaviour)
  local run, fn = simulation.runs[behaviour.__slot], getmetatable(behaviour).flat.OnSimulate
  if run then return run.status == "failed" or run.status == "running" and run.fn ~= fn end
  return fn ~= nil and bit.band(context.world.components[behaviour.__slot].stages, C.NEAP_STAGE_SIMULATED) ~= 0
end

---@param count integer
---@param noun string
---@return string
local function counted(count, noun) return ("%d %s%s"):format(count, noun, count == 1 and "" or "s") end

---@param stale table<table, true>
local function restart(stale)
  local names, starts, dropped = {}, {}, {}
  for _, behaviour in ipairs(in_order(stale)) do
    local name = getmetatable(behaviour).name
    if not starts[name] then names[#names + 1] = name end
    state.turn = state.turn + 1
    starts[name], dropped[name] = (starts[name] or 0) + 1, (dropped[name] or 0) + simulation.restart(behaviour)
  end
  for _, name in ipairs(names) do
    local instances, resumptions = counted(starts[name], "instance"), counted(dropped[name], "resumption")
    log.info(("%s:OnSimulate restarts in %s; dropped %s"):format(name, instances, resumptions))
  end
end

---@param edits neap.reload.AppliedEdit[]
---@return neap.Class[]
local function edited_classes(edits)
  local defined = {}
  for _, edit in ipairs(edits) do
    table.move(edit.classes, 1, #edit.classes, #defined + 1, defined)
  end
  return migration.family_of(defined)
end

---Call it once the new functions are in place.
---@param edits neap.reload.AppliedEdit[]
---@param stale table<table, true>
---@param mended_paths string[] Every file whose save may have mended an error.
function behaviours.refresh(edits, stale, mended_paths)
  if edits[1] then ticks.recompile() end
  local listening, mended = {}, {}
  for _, class in ipairs(edited_classes(edits)) do
    for _, behaviour in ipairs(classes.instances(class)) do
      listening[behaviour] = class.flat.OnReload
      mended[behaviour] = calls.has_failed(behaviour) or nil
      stale[behaviour] = stale[behaviour] or needs_start(behaviour) or nil
    end
  end
  revival.find(mended_paths, mended, stale)

  restart(stale)
  for _, behaviour in ipairs(in_order(listening)) do
    local earlier = revival.last_failure(behaviour)
    state.turn = state.turn + 1
    if behaviour.IsAlive then calls.hook(behaviour, "OnReload") end
    if revival.last_failure(behaviour) ~= earlier then mended[behaviour] = nil end
  end
  for _, behaviour in ipairs(in_order(mended)) do
    state.turn = state.turn + 1
    if behaviour.IsAlive and calls.has_failed(behaviour) then behaviour.Enabled = true end
  end
end

return behaviours
