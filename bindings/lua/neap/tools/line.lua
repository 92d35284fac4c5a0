-- A line of UTF-8 text being edited. Positions are counts of the bytes before them.
local line = {}

local CHARACTER = "[^\128-\191][\128-\191]*"

---@class neap.Line
---@field text string
---@field caret integer
---@field anchor integer The selection's other end.
local Line = {}
Line.__index = Line

---@param text string?
---@return neap.Line line With all of it selected, so that typing replaces it.
function line.new(text)
  text = text or ""
  return setmetatable({ text = text, caret = #text, anchor = 0 }, Line)
end

---@param text string
function Line:set(text)
  self.text, self.caret, self.anchor = text, #text, #text
end

---@return integer from
---@return integer to
function Line:selection() return math.min(self.caret, self.anchor), math.max(self.caret, self.anchor) end

---Replaces the selection.
---@param text string
function Line:insert(text)
  local from, to = self:selection()
  self.text = self.text:sub(1, from) .. text .. self.text:sub(to + 1)
  self.caret, self.anchor = from + #text, from + #text
end

---@param position integer
---@param selects boolean?
function Line:move(position, selects)
  self.caret = position
  if not selects then self.anchor = position end
end

---@param direction integer -1 or 1.
---@param by_word boolean?
---@return integer position One step from the caret.
function Line:neighbour(direction, by_word)
  local text, caret = self.text, self.caret
  if direction > 0 then
    local pattern = by_word and "^[^%w_\128-\255]*[%w_\128-\255]*" or "^" .. CHARACTER
    return select(2, text:find(pattern, caret + 1)) or #text
  end
  local pattern = by_word and "^[^%w_\128-\255]*[%w_\128-\255]*" or "^[\128-\191]*.?"
  return caret - #text:sub(1, caret):reverse():match(pattern)
end

---Acts on an editing key, and ignores any other.
---@param event table A key's press, from neap.input.raw.
---@param clipboard { clipboard: (fun(): string), set_clipboard: fun(text: string) }
function Line:press(event, clipboard)
  local name, from, to = event.name, self:selection()
  local shortcut = event.control and event.letter
  if name == "left" or name == "right" then
    local leaves_selection = from < to and not event.shift
    local position = self:neighbour(name == "left" and -1 or 1, event.control)
    self:move(leaves_selection and (name == "left" and from or to) or position, event.shift)
  elseif name == "home" or name == "end" then
    self:move(name == "home" and 0 or #self.text, event.shift)
  elseif name == "backspace" or name == "delete" then
    if from == to then self:move(self:neighbour(name == "backspace" and -1 or 1, event.control), true) end
    self:insert("")
  elseif shortcut == "a" then
    self.anchor, self.caret = 0, #self.text
  elseif shortcut == "v" then
    self:insert((clipboard.clipboard():gsub("\r\n?", "\n"):gsub("\n$", "")))
  elseif (shortcut == "c" or shortcut == "x") and from < to then
    clipboard.set_clipboard(self.text:sub(from + 1, to))
    if shortcut == "x" then self:insert("") end
  end
end

return line
