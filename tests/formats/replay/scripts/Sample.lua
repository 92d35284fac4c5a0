-- The game that version1.replay was recorded in. It prints what each kind of record brought.
local Sample = Behaviour("Sample")

local WORD = "before"

function Sample:OnSimulate()
  print("save", Save.Read("version1").at, Game.Args[1], math.random(1000))
  print("job", self.Scope:Await(Jobs.Run("double", "Of", 21)), Time.FrameCount)
end

function Sample.PrePhysics()
  if Input.Pressed("space") then print("space", Time.FrameCount, Input.Mouse(), Input.Text(), WORD) end
end

return Sample
