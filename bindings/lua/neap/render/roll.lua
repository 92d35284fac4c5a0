-- A set of component states that is a dense list too. Joining and leaving take the same time however long it is.
local roll = {}

---@class neap.Roll
---@field [integer] table
---@field places table<table, integer>

---@return neap.Roll
function roll.new() return { places = {} } end

---@param list neap.Roll
---@param state table
---@param present any
function roll.set(list, state, present)
  local place = list.places[state]
  if present and not place then
    list[#list + 1] = state
    list.places[state] = #list
  elseif place and not present then
    local last = list[#list]
    list[place], list.places[last] = last, place
    list[#list], list.places[state] = nil, nil
  end
end

return roll
