-- The three-way merge. Where the new version made what the old one did, the running value stays; else the edit wins.
local pairing = require "neap.reload.pairing"
local snapshot = require "neap.reload.snapshot"
local values = require "neap.reload.values"
local versions = require "neap.reload.versions"

local merge = {}

local is_node, live, METATABLE = snapshot.is_node, snapshot.live, snapshot.METATABLE

local MAX_DEPTH = 256

---@class neap.reload.Place Where entries are kept in the running game.
---@field get fun(object: any, key: any): any
---@field set fun(object: any, key: any, value: any)

---@class neap.reload.Edit
---@field sources table<string, true> The names of the file's chunks.
---@field old neap.reload.Version
---@field new neap.reload.Version
---@field base neap.reload.Snapshot What `old` made.
---@field fresh neap.reload.Snapshot What `new` made. The merge turns it into the next base.
---@field exports neap.reload.Place
---@field members neap.reload.Place? Of classes.
---@field replacements table Gets what must be replaced wherever it is held, and by what.
---@field joins table Gets, by the id of each new variable, the node of the running one.

local TABLE = {
  get = function(object, key)
    if key == METATABLE then return debug.getmetatable(object) end
    return rawget(object, key)
  end,
  set = function(object, key, value)
    if key == METATABLE then return debug.setmetatable(object, value) end
    rawset(object, key, value)
  end,
}

local CELL = {
  get = function(cell) return select(2, debug.getupvalue(cell.live, cell.index)) end,
  set = function(cell, _, value) debug.setupvalue(cell.live, cell.index, value) end,
}

-- All versions of one function share a token here, so another file's reload does not look like an edit of this one.
local lineage = values.weak_record()

---@param edit neap.reload.Edit
---@param name any
---@param old any
---@param new any
---@return boolean unedited Whether the entries are the same thing; what is inside it may still differ.
local function is_same(edit, name, old, new)
  if is_node(old) and is_node(new) and new.partner == old then return true end
  local is_plain = not is_node(new)
  old, new = live(old), live(new)
  if type(old) == "function" and lineage[old] and lineage[old] == lineage[new] then return true end
  if values.equal(old, new) or values.are_like_objects(old, new) then return true end
  return is_plain and versions.differs_by_chance(name, edit.old, edit.new)
end

---@param key any
---@return any key The same among the partner's entries.
local function counterpart(key) return is_node(key) and key.partner or key end

---@param edit neap.reload.Edit
---@param node neap.reload.Node Of the new version, with a partner.
---@param depth integer
---@return boolean edited Whether anything that it alone holds was.
local function holds_edit(edit, node, depth)
  local old = node.partner --[[@as neap.reload.Node]]
  if node.kind == "function" then return versions.was_edited(old.live, edit.old, edit.new) end
  for key, entry in next, node.entries do
    if not is_same(edit, key, old.entries[counterpart(key)], entry) then return true end
    local own = is_node(entry) and entry.partner and entry.degree == 1 and depth < MAX_DEPTH
    if own and holds_edit(edit, entry, depth + 1) then return true end
  end
  for key in next, old.entries do
    if node.entries[counterpart(key)] == nil then return true end
  end
  return false
end

local merge_table

---@param edit neap.reload.Edit
---@param place neap.reload.Place
---@param object any
---@param key any
---@param name any What the source calls it.
---@param old any
---@param new any
---@param depth integer
local function merge_entry(edit, place, object, key, name, old, new, depth)
  if not is_same(edit, name, old, new) then return place.set(object, key, live(new)) end
  if not is_node(new) or not new.partner then
    -- An event that this run handed to other modules is the running one there too.
    if values.is_event(new) and values.is_event(old) and old ~= new then edit.replacements[new] = old end
    return
  end
  local running = place.get(object, key)
  if rawequal(running, old.live) then
    if new.kind == "function" then place.set(object, key, new.live) end
  elseif new.degree == 1 and old.degree == 1 and holds_edit(edit, new, depth) then
    -- The game has put something else here, such as a copy of the table.
    if type(running) ~= "table" or new.kind ~= "table" then return place.set(object, key, new.live) end
    local is_copy = not snapshot.is_owned(running) and not values.is_engine_object(running)
    if is_copy and depth < MAX_DEPTH then merge_table(edit, TABLE, running, old, new, depth + 1) end
  end
end

---@param edit neap.reload.Edit
---@param place neap.reload.Place
---@param object any
---@param old neap.reload.Node
---@param new neap.reload.Node
---@param depth integer
function merge_table(edit, place, object, old, new, depth)
  local listed = old.length == new.length and 0 or math.max(old.length, new.length)
  if listed > 0 then
    local index = 1
    while index <= listed or place.get(object, index) ~= nil do
      place.set(object, index, live(new.entries[index]))
      index = index + 1
    end
  end

  ---@param key any
  ---@return boolean
  local function is_done(key) return type(key) == "number" and key >= 1 and key <= listed and key % 1 == 0 end

  for key, entry in next, old.entries do
    if new.entries[counterpart(key)] == nil and not is_done(key) then
      merge_entry(edit, place, object, live(key), key, entry, nil, depth)
    end
  end
  for key, entry in next, new.entries do
    if not is_done(key) then
      merge_entry(edit, place, object, live(key), key, old.entries[counterpart(key)], entry, depth)
    end
  end
end

---Points each new node at the running table or variable that it stands for, and new functions at those variables.
---@param edit neap.reload.Edit
local function adopt(edit)
  for _, node in ipairs(edit.fresh.nodes) do
    local old = node.partner
    if old and node.kind == "cell" then
      local id = debug.upvalueid(node.live, node.index)
      if id ~= debug.upvalueid(old.live, old.index) then edit.joins[id] = old end
    elseif old and node.kind == "function" then
      lineage[old.live] = lineage[old.live] or {}
      lineage[node.live], edit.replacements[old.live] = lineage[old.live], node.live
    elseif old and node.live ~= old.live then
      edit.replacements[node.live], node.live = old.live, old.live
    end
  end

  ---@param holder function
  ---@param index integer
  local function join(holder, index)
    local cell = edit.joins[debug.upvalueid(holder, index)]
    if cell then debug.upvaluejoin(holder, index, cell.live, cell.index) end
  end

  for _, node in ipairs(edit.fresh.nodes) do
    if node.kind == "cell" then join(node.live, node.index) end
    for index = 1, node.kind == "function" and debug.getinfo(node.live, "u").nups or 0 do
      join(node.live, index)
    end
  end
end

---Leaves the running engine objects in the next base, and nothing that refers to the last.
---@param edit neap.reload.Edit
local function settle(edit)
  ---@param old table
  ---@param new table
  local function keep_objects(old, new)
    for key, entry in next, new do
      if not is_node(entry) and values.are_like_objects(old[key], entry) then new[key] = old[key] end
    end
  end

  keep_objects(edit.base.exports, edit.fresh.exports)
  for _, node in ipairs(edit.fresh.nodes) do
    if node.partner then keep_objects(node.partner.entries, node.entries) end
    node.partner = nil
  end
end

---@param edit neap.reload.Edit
function merge.run(edit)
  pairing.run(edit)
  -- A variable of another file, reached through a closure of that file, is not this one's to merge.
  local shared = {}
  for _, node in ipairs(edit.fresh.nodes) do
    local old = node.kind == "cell" and node.partner
    if old then shared[node] = debug.upvalueid(node.live, node.index) == debug.upvalueid(old.live, old.index) end
  end
  adopt(edit)

  for _, node in ipairs(edit.fresh.nodes) do
    local old = node.partner
    if old and node.kind == "cell" and not shared[node] then
      local name = debug.getupvalue(node.live, node.index)
      merge_entry(edit, CELL, node, "value", name, old.entries.value, node.entries.value, 0)
    elseif old and (node.kind == "table" or node.kind == "class") then
      merge_table(edit, node.kind == "class" and edit.members or TABLE, node.live, old, node, 0)
    end
  end
  local old, new = edit.base.exports, edit.fresh.exports
  for key, entry in next, old do
    if new[key] == nil then merge_entry(edit, edit.exports, nil, key, nil, entry, nil, 0) end
  end
  for key, entry in next, new do
    merge_entry(edit, edit.exports, nil, key, key:match("^_G%.(.*)"), old[key], entry, 0)
  end
  settle(edit)
end

return merge
