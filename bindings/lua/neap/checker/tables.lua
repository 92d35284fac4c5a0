-- Reads the tables and the lists of arguments that are written out in a script.
local color = require "neap.globals.Color"
local tokens = require "neap.reload.tokens"
local vec2 = require "neap.globals.Vec2"
local vec3 = require "neap.globals.Vec3"

local tables = {}

---@class neap.TableEntry Places are those of tokens.
---@field key string? If it is given as a name.
---@field at integer
---@field first integer Its value's.
---@field last integer

local DEPTHS = { ["("] = 1, ["{"] = 1, ["["] = 1, ["function"] = 1, ["if"] = 1, ["do"] = 1, ["repeat"] = 1 }
for _, closer in ipairs({ ")", "}", "]", "end", "until" }) do
  DEPTHS[closer] = -1
end
local MAKERS = { Vec2 = vec2, Vec3 = vec3, Color = color }

---@param source neap.Source
---@param open integer A brace or a round bracket.
---@return neap.TableEntry[] entries
function tables.items(source, open)
  local words, entries, depth, start = source.words, {}, 0, open + 1
  for at = open, #words do
    local word = words[at]
    depth = depth + (DEPTHS[word] or 0)
    if depth == 0 or depth == 1 and (word == "," or word == ";") then
      local key = words[start + 1] == "=" and words[start] or nil
      if at > start then
        table.insert(entries, { key = key, at = start, first = key and start + 2 or start, last = at - 1 })
      end
      start = at + 1
    end
    if depth == 0 then break end
  end
  return entries
end

---@param source neap.Source
---@param open integer?
---@return neap.TableEntry[] entries None unless a table begins there.
function tables.entries(source, open) return open and source.words[open] == "{" and tables.items(source, open) or {} end

---@param source neap.Source
---@param entry neap.TableEntry
---@return any value Nil unless it is made of literals, vectors and colours alone.
function tables.constant(source, entry)
  local words = source.words
  for at = entry.first, entry.last do
    local word = words[at]
    local is_known = word == "true" or word == "false" or MAKERS[word] or words[at + 1] == "="
    if word == ":" or (tokens.is_name(word) or tokens.KEYWORDS[word]) and not is_known then return nil end
  end
  local text = source.text:sub(source.starts[entry.first], source.starts[entry.last] + #words[entry.last] - 1)
  local chunk = loadstring("return " .. text)
  local ran, value = pcall(setfenv(chunk or function() end, MAKERS))
  if ran then return value end
end

return tables
