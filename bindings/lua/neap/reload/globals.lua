-- Finds which globals a top level assigns, and takes them back while its reload is undecided.
--
-- The file runs against the real globals, so `Count = (Count or 0) + 1` and `_G` mean what they always do, and its
-- functions lose no speed to a proxy. What it did is told by comparing afterwards.
local bytecode = require "neap.reload.bytecode"
local kinds = require "neap.kinds"
local snapshot = require "neap.reload.snapshot"
local values = require "neap.reload.values"
local versions = require "neap.reload.versions"

local globals = {}

local PREFIX = "_G."

---@class neap.reload.GlobalsJournal
---@field before table<string, any>
---@field contents table<string, table<neap.reload.Node, table>> By global of the file: its tables as they were.
---@field outer neap.reload.GlobalsJournal? Of the file that required this one.

local innermost ---@type neap.reload.GlobalsJournal?

---@param root any An entry of a snapshot.
---@return table<neap.reload.Node, table> contents A copy of each table at or below it, as it is now.
local function copy_tables(root)
  local contents, pending = {}, { root }
  while pending[1] ~= nil do
    local node = table.remove(pending)
    if snapshot.is_node(node) and node.kind == "table" and not contents[node] then
      contents[node] = kinds.shallow_copy(node.live)
      for _, entry in next, node.entries do
        if snapshot.is_node(entry) then pending[#pending + 1] = entry end
      end
    end
  end
  return contents
end

---@param key string Of a snapshot's exports.
---@return string? name
function globals.name_of(key) return key:sub(1, #PREFIX) == PREFIX and key:sub(#PREFIX + 1) or nil end

---@param base neap.reload.Snapshot? Of the file's last run.
---@return neap.reload.GlobalsJournal
function globals.begin(base)
  innermost = { before = kinds.shallow_copy(_G), contents = {}, outer = innermost }
  for key, entry in next, base and base.exports or {} do
    local name = globals.name_of(key)
    if name then innermost.contents[name] = copy_tables(entry) end
  end
  return innermost
end

---@param journal neap.reload.GlobalsJournal
---@return table<any, true> changed
local function changes(journal)
  local changed = {}
  for _, side in ipairs({ _G, journal.before }) do
    for name in next, side do
      if not values.equal(rawget(_G, name), journal.before[name]) then changed[name] = true end
    end
  end
  return changed
end

---@param journal neap.reload.GlobalsJournal
---@param version neap.reload.Version That has just run.
---@return table<string, any> assigned The value of each, in a list of one.
function globals.finish(journal, version)
  innermost = journal.outer
  local names, assigned = bytecode.assigned_globals(version.top), {}
  for name in next, changes(journal) do
    -- Any other was set by code that the file only called.
    if type(name) == "string" and version.source:find(name, 1, true) then names[name] = true end
  end
  for name in next, journal.contents do
    if versions.assigns(version, name) then names[name] = true end
  end
  for name in next, names do
    assigned[name] = { rawget(_G, name) }
  end
  return assigned
end

---Sets a global, so that no file further out takes it for its own doing.
---@param name string
---@param value any
function globals.set(name, value)
  rawset(_G, name, value)
  local journal = innermost
  while journal do
    journal.before[name], journal = value, journal.outer
  end
end

---What a run made of a table that it wrote into, as with `Rules = Rules or {}`, had the game not touched that table.
---@param node neap.reload.Node
---@param before table
---@param version neap.reload.Version
---@return table
local function as_written(node, before, version)
  local written = {}
  for key, entry in next, node.entries do
    local value = snapshot.live(entry)
    local definition = snapshot.is_node(entry) and entry.kind == "function" and versions.definition(value)
    local is_deleted = definition and not version.labels[definition.label]
    if key ~= snapshot.METATABLE and not is_deleted then written[snapshot.live(key)] = value end
  end
  for key, value in next, node.live do
    if not values.equal(value, before[key]) then written[key] = value end
  end
  return written
end

---@param journal neap.reload.GlobalsJournal
---@param version neap.reload.Version
---@return table<table, table> rewritten For each table that is still held by the global that held it.
function globals.rewritten(journal, version)
  local rewritten = {}
  for name, contents in next, journal.contents do
    for node, before in next, rawequal(rawget(_G, name), journal.before[name]) and contents or {} do
      rewritten[node.live] = as_written(node, before, version)
    end
  end
  return rewritten
end

---Puts back what the run found.
---@param journal neap.reload.GlobalsJournal
---@param assigned table<string, any>
function globals.undo(journal, assigned)
  for name, contents in next, journal.contents do
    for node, before in next, rawequal(rawget(_G, name), journal.before[name]) and contents or {} do
      for key in next, node.live do
        if before[key] == nil then rawset(node.live, key, nil) end
      end
      for key, value in next, before do
        rawset(node.live, key, value)
      end
    end
  end
  for name in next, assigned do
    rawset(_G, name, journal.before[name])
  end
end

---@param assigned table<string, any>
---@param value any What `require` gives.
---@return table exports As a snapshot takes them.
function globals.exports(assigned, value)
  local exports = { value = value }
  for name, box in next, assigned do
    exports[PREFIX .. name] = box[1]
  end
  return exports
end

return globals
