-- Each run of this chunk makes a class; each load compiles it afresh.
local Receiver = {}
Receiver.__index = Receiver

function Receiver.new() return setmetatable({ total = 0 }, Receiver) end

function Receiver:Hit(amount) self.total = self.total + amount end

return Receiver
