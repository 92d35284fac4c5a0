-- The best time, kept between runs.
local records = {}

local SLOT = "records"

---@return number? seconds
function records.best()
  local saved = Save.Read(SLOT)
  return saved and saved.best
end

---@param seconds number
---@return boolean isBest
function records.submit(seconds)
  if seconds >= (records.best() or math.huge) then return false end
  local saved, why = Save.Write(SLOT, { best = seconds })
  if not saved then Log.Warning("The best time was not saved:", why) end
  return true
end

---@param seconds number
---@return string text Such as "1:07.3".
function records.format(seconds)
  local tenths = math.floor(seconds * 10)
  return ("%d:%04.1f"):format(math.floor(tenths / 600), tenths % 600 / 10)
end

return records
