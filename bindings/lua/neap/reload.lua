-- Hot reload of scripts. Each load keeps a copy of what it made, the base. A saved file is run aside, and merged three
-- ways with that base and with the running game. Then the old functions are replaced wherever they are held.
local context = require "neap.context"
local files = require "neap.files"
local globals = require "neap.reload.globals"
local guard = require "neap.guard"
local kinds = require "neap.kinds"
local refusals = require "neap.reload.refusals"
local scripts = require "neap.scripts"
local snapshot = require "neap.reload.snapshot"
local trial = require "neap.reload.trial"
local values = require "neap.reload.values"
local versions = require "neap.reload.versions"

local definitions = context.engine and require "neap.reload.definitions"

local reload = {}

local CAN_FETCH = require("ffi").abi("gc64") -- See bindings/c/native/prefetch.h.

---@class neap.reload.Record A script that has run.
---@field script neap.Script
---@field name string What it was first required as.
---@field version neap.reload.Version The one that is running.
---@field base neap.reload.Snapshot
---@field classes table<string, neap.Class>? Those that it has defined.
---@field refused string? The text that it was last saved with, if that could not be applied.
---@field needs table<string, true>? The files which that text asked for before it raised.
---@field busy boolean?
---@field sources table<string, true> The names of its chunks: more than one once it has been moved.

---@class neap.reload.Batch The files that one frame applies.
---@field edits neap.reload.AppliedEdit[]
---@field due table<string, true> Those not yet tried.
---@field refused table<string, true>
---@field mended string[] Those that may have put an error right.
---@field replacements table
---@field joins table
---@field needs table<string, true>? Of the top level that is running.

---@class neap.reload.AppliedEdit
---@field path string
---@field sources table<string, true>
---@field old neap.reload.Version
---@field new neap.reload.Version
---@field classes neap.Class[]? Those that it defines.

local records = {} ---@type table<string, neap.reload.Record>
values.records[records] = true

local batch ---@type neap.reload.Batch?
local listeners = {}

---Calls `fn` for each script that is saved without a fault, before any of the game hears of it.
---@param fn fun(path: string, has_changed: boolean, is_loaded: boolean)
function reload.on_working(fn) listeners[#listeners + 1] = fn end

---@param path string
---@param has_changed boolean
local function note_working(path, has_changed)
  if has_changed then table.insert(assert(batch).mended, path) end
  for _, fn in ipairs(listeners) do
    fn(path, has_changed, records[path] ~= nil)
  end
end

---@param script neap.Script
---@param source string
---@param name string
---@return any value
local function run_first(script, source, name)
  local version, why = versions.compile(script.path, source)
  if not version then error(why, 0) end
  local outcome, problem = trial.run(script.path, name, version, nil, scripts.protect)
  if not outcome then error(problem, 0) end
  snapshot.claim(outcome.taken)
  records[script.path] = {
    script = script,
    name = name,
    version = version,
    base = outcome.taken,
    classes = outcome.defined and definitions.known(outcome.defined),
    sources = { ["@" .. script.path] = true },
  }
  return outcome.value
end

---@param script neap.Script
---@return neap.reload.Place place Of what `require` gives, and of the globals.
local function exports_of(script)
  return {
    get = function(_, key)
      if key == "value" then return script.value end
      return rawget(_G, globals.name_of(key))
    end,
    set = function(_, key, value)
      if key ~= "value" then return globals.set(globals.name_of(key) or key, value) end
      if value == nil then return end
      script.value = value
      for name in next, script.names do
        package.loaded[name] = value
      end
    end,
  }
end

---Runs the saved text aside.
---@param record neap.reload.Record
---@param source string
---@return neap.reload.Trial? outcome
---@return any problem
local function attempt(record, source)
  local path = record.script.path
  local version, why = versions.compile(path, source)
  record.needs = nil
  if not version then return nil, why end
  versions.study(record.version)
  versions.study(version)

  local current = assert(batch)
  local outer = current.needs
  record.needs = {}
  current.needs, record.busy = record.needs, true

  ---The watchdog times the top level by itself, without the work before it.
  local function enter(...)
    if not outer then guard.state.turn = guard.state.turn + 1 end
    return scripts.enter(path, ...)
  end

  local outcome, problem = trial.run(path, record.name, version, record, enter)
  current.needs, record.busy = outer, nil

  -- A file that is caught half written may well compile.
  local is_cut_short = outcome and outcome.value == nil and record.base.exports.value ~= nil
  if is_cut_short and not (outcome and outcome.defined and next(outcome.defined.classes)) then
    local last_line = select(2, source:gsub("%s+$", ""):gsub("\n", "")) + 1
    return nil, ("%s:%d: the file no longer ends by returning its module"):format(path, last_line)
  end
  return outcome, problem
end

---@param record neap.reload.Record
---@param outcome neap.reload.Trial
local function commit(record, outcome)
  local current, defined = assert(batch), outcome.defined

  ---@param members neap.reload.Place?
  local function merge(members)
    require("neap.reload.merge").run({
      sources = record.sources,
      old = record.version,
      new = outcome.version,
      base = record.base,
      fresh = outcome.taken,
      exports = exports_of(record.script),
      members = members,
      replacements = current.replacements,
      joins = current.joins,
    })
  end

  if defined then
    definitions.commit(defined, merge)
  else
    merge()
  end
  for stand_in, original in next, outcome.replacements do
    current.replacements[stand_in] = original
  end
  snapshot.claim(outcome.taken)

  table.insert(current.edits, {
    path = record.script.path,
    sources = record.sources,
    old = record.version,
    new = outcome.version,
    classes = defined and defined.classes,
  })
  record.version, record.base, record.classes = outcome.version, outcome.taken, defined and definitions.known(defined)
  record.refused, record.needs = nil, nil
end

---A script that turns up with the name of one that has gone, and its text or its class, has moved there.
---@param path string
---@param source string
---@return neap.reload.Record?
local function follow_move(path, source)
  local name, found = path:match("([^/]*)%.lua$"), nil
  for old, record in next, records do
    local is_alike = source == record.version.source or record.classes and record.classes[name]
    if is_alike and old:match("([^/]*)%.lua$") == name and not files.exists(old) and (not found or old < found) then
      found = old
    end
  end
  if not found then return nil end
  local record = records[found]
  records[found], records[path], record.sources["@" .. path] = nil, record, true
  scripts.move(record.script, path)
  return record
end

---@param path string
---@param retry boolean? Try a text that was refused once more.
local function apply(path, retry)
  local current, record = assert(batch), records[path]
  if not (current.due[path] or retry) or record and record.busy then return end
  current.due[path] = nil
  local source = files.read_text(path)
  if not source or not source:find("%S") then return end
  local moved = not record and follow_move(path, source)
  record = record or moved
  if not record then
    -- It runs when it is first needed, and any error comes then.
    if scripts.compile(path, source) then note_working(path, true) end
    return
  end
  if source == record.version.source and not moved then
    record.refused, record.needs = nil, nil
    return note_working(path, false)
  end
  if source == record.refused and not retry then return end

  local outcome, problem = attempt(record, source)
  if outcome then
    commit(record, outcome)
    return note_working(path, true)
  end
  local is_news = source ~= record.refused
  record.refused, current.refused[path] = source, true
  if is_news then refusals.log(path, problem) end
end

---A file that raised for want of something in another gets a second chance when that one is saved.
---@param paths string[]
local function retry_dependents(paths)
  local current, news = assert(batch), {}
  for _, path in ipairs(paths) do
    news[path] = not records[path]
  end
  for _, edit in ipairs(current.edits) do
    news[edit.path] = true
  end
  for _, path in ipairs(kinds.sorted_keys(records)) do
    local is_due = false
    for needed in next, not current.refused[path] and records[path].needs or {} do
      is_due = is_due or news[needed]
    end
    if is_due then apply(path, true) end
  end
end

---@param current neap.reload.Batch
local function replace_everywhere(current)
  local references, passed, roots = require "neap.native.references", {}, {}
  if context.engine then
    require("neap.reload.subscriptions").carry_over(current.replacements)
    passed, roots = require("neap.reload.shortcuts").through_tasks(current.replacements)
  end
  references.replace(current.replacements, current.joins, values.records, passed, roots, CAN_FETCH)
  jit.flush() -- Compiled code has the old functions and their variables built in.
end

---@param paths string[] That were saved, in order.
local function apply_all(paths)
  local current = { edits = {}, due = {}, refused = {}, mended = {}, replacements = {}, joins = {} }
  for _, path in ipairs(paths) do
    if path:find("%.lua$") then
      current.due[path] = true
    elseif files.exists(path) then
      table.insert(current.mended, path)
    end
  end
  if next(current.due) then
    batch = current
    for _, path in ipairs(paths) do
      guard.call("the reload of " .. path, apply, path)
    end
    guard.call("a reload", retry_dependents, paths)
    batch = nil
  end

  local behaviours, stale = context.engine and require "neap.reload.behaviours", {}
  if current.edits[1] then
    stale = behaviours and behaviours.find_stale(current.edits)
    replace_everywhere(current)
  end
  if behaviours then behaviours.refresh(current.edits, stale, current.mended) end
end

---Of the files saved together, one that another requires goes first.
---@param path string
local function wanted(path)
  if not batch then return end
  if batch.needs then batch.needs[path] = true end
  if records[path] and batch.due[path] then apply(path) end
end

---Applies whatever has changed in the scripts that have run, for a state that hears of no saves.
function reload.refresh() apply_all(kinds.sorted_keys(records)) end

function reload.install()
  scripts.hooks.run, scripts.hooks.wanted = run_first, wanted
  if not context.engine then return end
  files.on_changes(apply_all)
  for _, name in ipairs({ "behaviours", "prefabs", "scenes" }) do
    require("neap.reload." .. name).install()
  end
end

return reload
