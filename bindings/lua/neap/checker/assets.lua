-- Checks scenes, prefabs, maps and sheets, and the files and messages that they name.
local ffi = require "ffi"
local check = require "neap.check"
local classes = require "neap.world.classes"
local files = require "neap.files"
local game_file = require "neap.player.game_file"
local hooks = require "neap.world.hooks"
local json = require "neap.data.json"
local kinds = require "neap.kinds"
local plans = require "neap.world.plans"
local settings = require "neap.settings"
local sorts = require "neap.checker.sorts"

---@class neap.Audit
---@field found neap.Findings
---@field game neap.GameText
---@field checked table<string, string|false> By sort and path: what is wrong with the file as a whole.
---@field messages table<string, string[]> By name, the places that name it.
---@field has_started boolean Whether scripts may have defined more classes by now.
local Audit = {}
Audit.__index = Audit

local assets = {}

---@param found neap.Findings
---@param game neap.GameText
---@return neap.Audit
function assets.new(found, game)
  return setmetatable({ found = found, game = game, checked = {}, messages = {}, has_started = false }, Audit)
end

---@param value any
---@param wanted string
---@param keys any[] Gets the way to it.
---@return boolean
local function find_in(value, wanted, keys)
  if not kinds.is_plain_table(value) then return value == wanted end
  for key, item in next, value do
    keys[#keys + 1] = key
    if find_in(item, wanted, keys) then return true end
    keys[#keys] = nil
  end
  return false
end

---@param place_of fun(keys: any[]): string
---@return neap.Visitor
function Audit:visitor(place_of)
  return function(part, name, kind, value, keys, key)
    local function place(text)
      local way = { unpack(keys) }
      way[#way + 1] = key
      find_in(value, text, way)
      return place_of(way)
    end
    if value == nil then return end
    if kind.file then return self:need(value, kind.file, place(value)) end
    for _, message in
      ipairs(kind.is_message and value ~= "" and { value } or kind.messages and kind.messages(value) or {})
    do
      self.messages[message] = self.messages[message] or {}
      table.insert(self.messages[message], place(message))
    end
    local is_uniform = name == "Uniforms" and not part.type.is_behaviour
    for _, item in next, kinds.is_plain_table(value) and value or { value } do
      if type(item) == "string" and is_uniform and not item:find("^#") then
        self:need(item, "image", place(item))
      elseif type(item) == "string" and part.type.is_behaviour then
        self:mention(item, place(item))
      end
    end
  end
end

---@param list string[]
---@param path string
function Audit:report(list, path)
  for _, text in ipairs(list) do
    -- A class that is defined inside a function is there once that has been called.
    local unknown = self.has_started and text:match('unknown type "(.-)"')
    if not self.game.class_files[unknown] then self.found:add(text, path .. ":1") end
  end
end

---@param self neap.Audit
---@param path string
---@param sort "scene"|"prefab"
local function check_description(self, path, sort)
  local visit = self:visitor(function(keys) return path .. ":" .. (json.line_of(path, keys) or 1) end)
  self:report(plans.audit(path, sort, visit), path)
end

---@param self neap.Audit
---@param path string
---@return string? why
local function check_map(self, path)
  local blueprints = require "neap.maps.blueprints"
  local map, why = require("neap.maps.library").load(path)
  if not map then return why end
  for i = 0, map.data.image_count - 1 do
    local image = map.data.images[i]
    self:need(ffi.string(image.path), "image", ffi.string(image.file) .. ":" .. image.line)
  end
  local list, problems, warnings = blueprints.of(map, 0)
  local descriptions, origin = blueprints.descriptions(map, list)
  local listed = {}
  local visit = self:visitor(function(keys) return path .. ":" .. origin.lines[keys[2]] end)
  plans.list(descriptions, origin, listed, visit)
  self:report(problems, path)
  self:report(warnings, path)
  self:report(listed, path)
end

---@param self neap.Audit
---@param path string
---@return string? why
local function check_sheet(self, path)
  local sheet, why = require("neap.animation.sheets").find(path)
  if sheet then self:need(sheet.image, "image", path .. ":" .. (json.line_of(path, { "meta", "image" }) or 1)) end
  return why
end

---@type table<string, fun(self: neap.Audit, path: string, sort: any): string?>
local CHECKS = {
  scene = check_description,
  prefab = check_description,
  map = check_map,
  sheet = check_sheet,
  image = function(_, path) return select(2, require("neap.render.images").check(path)) end,
  font = function(_, path) return select(2, require("neap.render.fonts").check(path)) end,
  shader = function(_, path) return select(2, require("neap.render.shaders").check(path)) end,
  sound = function(_, path) return select(2, require("neap.sound.library").read(path, true)) end,
}

---Checks that a file is there and, once, that it is a good one of its sort.
---@param named string
---@param sort string?
---@param place string Where it is named.
function Audit:need(named, sort, place)
  local path, why = files.resolve(named)
  if path and not files.exists(path) then
    why = select(2, files.read(path))
  elseif path and CHECKS[sort] then
    local key = sort .. " " .. path
    if self.checked[key] == nil then
      self.checked[key], self.checked[path] = false, false
      self.checked[key] = CHECKS[sort](self, path, sort) or false
    end
    why = self.checked[key] or nil
  end
  if why then self.found:add(why, place) end
end

---Takes a text that is not known to be a path as one, if it looks like an asset's.
---@param text string
---@param place string
function Audit:mention(text, place)
  if sorts.looks_like_an_asset(text) then self:need(text, nil, place) end
end

function Audit:check_start()
  for i, path in ipairs(settings.Autoload) do
    self:need(path, "prefab", game_file.place({ "Autoload", i }))
  end
  if settings.Scene then self:need(settings.Scene, "scene", game_file.place({ "Scene" })) end
  self.has_started = true
end

---A script may put any path together, so files that nothing names are checked too.
function Audit:check_rest()
  for _, path in ipairs(files.list("assets")) do
    if self.checked[path] == nil and path ~= game_file.PATH then
      local sort, why = sorts.guess(path)
      if why then self.found:add(why, path .. ":1") end
      if sort then self:need(path, sort, path .. ":1") end
    end
  end
end

---@param game neap.GameText
---@return table<string, true> names Those of a script that has not loaded, or not defined its class yet, included.
local function answered_messages(game)
  local names = {}
  for _, class in ipairs(classes.all) do
    for name in next, class.messages do
      names[name] = true
    end
  end
  for class_name, source in next, game.class_files do
    if not classes.by_name[class_name] then game.unloaded[source.path] = source.text end
  end
  for _, text in next, game.unloaded do
    for name in text:gmatch("function%s+[%w_]+[:.](%a[%w_]*)") do
      names[name] = not hooks.ids[name] or nil
    end
  end
  return names
end

function Audit:check_messages()
  local answered = answered_messages(self.game)
  for name, places in next, self.messages do
    local advice = check.suggest(name, answered)
    if hooks.ids[name] or name:find("^_") then advice = "; hooks and names that start with _ are not messages" end
    for _, place in ipairs(answered[name] and {} or places) do
      self.found:add(("no class answers the message %s%s"):format(check.describe(name), advice), place)
    end
  end
end

return assets
