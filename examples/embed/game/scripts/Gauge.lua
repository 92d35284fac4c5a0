local report = rawget(_G, "Report") or print -- The host defines it; `neap run` does not.

local Gauge = Behaviour("Gauge")

function Gauge:OnInitialized() self.readings = {} end

-- The host's thread posts this message.
function Gauge:Reading(value) table.insert(self.readings, value) end

function Gauge:OnSimulate()
  self.Scope:WaitUntil(function() return #self.readings == 3 end)
  report(table.concat(self.readings, ", "))
  Game.Quit()
end

return Gauge
