-- What a script's tokens say of it: its functions, its own locals, and what its top level assigns.
local tokens = require "neap.reload.tokens"

local outline = {}

local is_name = tokens.is_name

---@param text string
---@return table<string, true>
local function set_of(text)
  local set = {}
  for word in text:gmatch("%S+") do
    set[word] = true
  end
  return set
end

local OPENS, CLOSES = set_of "function do if repeat", set_of "end until"
local BEGINS_STATEMENT = set_of "local return do if for while repeat goto ::"
local OPENS_BRACKET, CLOSES_BRACKET = set_of "( [ {", set_of ") ] }"
local ENDS_VALUE = set_of ") ] } end true false nil"
local SEPARATES = set_of ", ; ) ] }"

-- What gives another answer each time, without anybody having edited it.
local VOLATILE = set_of "os io Time Entity Scene Game Save Input Physics collectgarbage"

---@class neap.reload.OutlineItem A function, or a place where new locals of the file are in scope.
---@field first integer The token `function`, or the one that the place precedes.
---@field last integer? A function's `end`.
---@field parent neap.reload.OutlineItem? The function that it is written in.
---@field names string[]? The locals.

---@class neap.reload.Outline
---@field source string
---@field words string[]
---@field starts integer[]
---@field items neap.reload.OutlineItem[] In the order written.

---@param words string[]
---@param at integer The token `local`.
---@return string[]
local function declared(words, at)
  if words[at + 1] == "function" then return { words[at + 2] } end
  local names = {}
  repeat
    names[#names + 1] = words[at + 1]
    at = at + 2
  until words[at] ~= ","
  return names
end

---@param source string
---@return neap.reload.Outline
function outline.of(source)
  source = source:gsub("^#", "--#")
  local words, starts = tokens.scan(source)
  local items, blocks, inside, names = {}, {}, nil, nil
  for i = 1, #words do
    local word = words[i]
    if #blocks == 0 and BEGINS_STATEMENT[word] and (word ~= "goto" or is_name(words[i + 1])) then
      if names then items[#items + 1] = { first = i, names = names } end
      names = word == "local" and declared(words, i) or nil
    end
    if word == "function" then
      inside = { first = i, parent = inside }
      items[#items + 1], blocks[#blocks + 1] = inside, inside
    elseif OPENS[word] then
      blocks[#blocks + 1] = true
    elseif CLOSES[word] and table.remove(blocks) == inside and inside then
      inside.last, inside = i, inside.parent
    end
  end
  if names then items[#items + 1] = { first = #words + 1, names = names } end
  return { source = source, words = words, starts = starts, items = items }
end

---The source as a chunk that takes `note` and returns the top level, on the same lines. That calls `note(fn)` with each
---function that it makes, and `note(reader, name)` with a function whose one upvalue is that local.
---@param file neap.reload.Outline
---@return string
function outline.instrument(file)
  local source, words, starts = file.source, file.words, file.starts
  local parts, copied = { "local __neap = ... return function(...) " }, 0

  ---@param token integer
  ---@param text string
  ---@param replace boolean? In place of the token, not before it.
  local function put(token, text, replace)
    local at = starts[token] or #source + 1
    parts[#parts + 1] = source:sub(copied + 1, at - 1)
    parts[#parts + 1] = starts[token] and text or "\n" .. text
    copied = at - 1 + (replace and #words[token] or 0)
  end

  for _, item in ipairs(file.items) do
    local at = item.first
    if item.names then
      for _, name in ipairs(item.names) do
        put(at, (' __neap(function() return %s end, "%s");'):format(name, name))
      end
    elseif not item.parent and words[at + 1] == "(" then
      put(at, " __neap(")
      put(item.last, "end)", true)
    elseif not item.parent and words[at - 1] ~= "local" then
      put(at, " ", true)
      repeat
        at = at + 1
        if words[at] == ":" then put(at, ".", true) end
      until words[at] == "("
      local self = words[at - 2] ~= ":" and "" or words[at + 1] == ")" and "self" or "self,"
      put(at, "=__neap(function(" .. self, true)
      put(item.last, "end)", true)
    end
  end
  put(#words + 1, "end")
  return table.concat(parts)
end

---@param words string[]
---@param first integer The token `function`.
---@return string label Its name, or else what is written just before it.
---@return integer parameters The token that opens them.
local function label_of(words, first)
  local last = first + 1
  while words[last] ~= "(" do
    last = last + 1
  end
  if last > first + 1 then return table.concat(words, "", first + 1, last - 1), last end
  if words[first - 1] == "=" and is_name(words[first - 2]) then return words[first - 2], last end
  local from = first
  while from > math.max(1, first - 8) and not tokens.KEYWORDS[words[from - 1]] and words[from - 1] ~= "}" do
    from = from - 1
  end
  return "(" .. tokens.text(words, from, first - 1), last
end

---@class neap.reload.Definition A function as it is written.
---@field label string Says which one it is, from one version of the file to the next.
---@field key string The same in two versions unless it was edited.

---@param file neap.reload.Outline
---@param instrumented boolean Whether to count the functions that `instrument` adds, each as false.
---@return (neap.reload.Definition|false)[] definitions In the order written.
function outline.definitions(file, instrumented)
  local definitions, named = {}, {}
  for _, item in ipairs(file.items) do
    if item.names then
      for _ = 1, instrumented and #item.names or 0 do
        definitions[#definitions + 1] = false
      end
    else
      local label, parameters = label_of(file.words, item.first)
      local outer = item.parent and named[item.parent] or ""
      named[item] = label:find("^%(") and outer or outer .. label .. "/"
      local key = named[item] .. tokens.text(file.words, parameters, item.last)
      definitions[#definitions + 1] = { label = outer .. label, key = key }
    end
  end
  return definitions
end

---@param words string[]
---@param first integer
---@return integer last The end of the expression, or a `function` in it.
local function expression_end(words, first)
  local depth = 0
  for i = first, #words do
    local word, after = words[i], words[i + 1]
    depth = depth + (OPENS_BRACKET[word] and 1 or CLOSES_BRACKET[word] and -1 or 0)
    if word == "function" or word == "{" or not after then return i end
    local ends = ENDS_VALUE[word] or not tokens.KEYWORDS[word] and word:find("^[%w_\128-\255\"'[]") and word ~= "["
    local begins = is_name(after) or tokens.KEYWORDS[after] and after ~= "and" and after ~= "or"
    if depth <= 0 and ends and (begins or SEPARATES[after]) then return i end
  end
  return #words
end

---@class neap.reload.Assignment All that the top level assigns to one name, be it a local, a global or a key.
---@field text string
---@field mentions string[] The names in it.
---@field volatile boolean? It asks the clock, the dice or the world.
---@field borrowed boolean It takes its value from some other table, or from a function there.

---@param file neap.reload.Outline
---@return table<string, neap.reload.Assignment>
function outline.assignments(file)
  local words, skip, found, texts, at = file.words, {}, {}, {}, 2
  for _, item in ipairs(file.items) do
    if item.last then skip[item.first] = item.last end
  end
  while at < #words do
    local name = words[at - 1]
    if words[at] == "=" and is_name(name) then
      local last = expression_end(words, at + 1)
      local assignment = found[name] or { borrowed = true, mentions = {} }
      found[name], texts[name] = assignment, texts[name] or {}
      table.insert(texts[name], tokens.text(words, at + 1, last))
      local builds = words[last] == "{" or words[last] == "function"
      local indexes = is_name(words[at + 1]) and last > at + 1 and words[at + 2]:find("^[.:[]$") ~= nil
      assignment.borrowed = assignment.borrowed and indexes and not builds
      for i = at + 1, builds and 0 or last do
        if is_name(words[i]) then table.insert(assignment.mentions, words[i]) end
        local asks = words[i] == "random" or VOLATILE[words[i]] and words[i - 1] ~= "."
        assignment.volatile = assignment.volatile or asks
      end
    end
    at = (skip[at] or at) + 1
  end
  for name, assignment in next, found do
    assignment.text = table.concat(texts[name], "\n")
  end
  return found
end

return outline
