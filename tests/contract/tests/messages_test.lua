local support = require "support"
local class, attach = support.class, support.attach
local note, take = support.journal()

local Ear = class("Ear", {
  Hear = function(self, ...) note(self.label .. select("#", ...)) end,
  _Secret = function() note("secret") end,
  PrePhysics = function() end,
})
Ear.label = Field.String("")

describe("messages", function()
  it("calls a method by name, with every argument", function()
    local ear = attach(Ear, { label = "e" })
    Test.Equal(ear:InvokeMessage("Hear", 1, nil, nil), true)
    Test.Equal(ear:InvokeMessage("Smell"), false)
    Test.Equal(take(), "e3")
  end)

  it("does not reach hooks, engine methods, private names or data", function()
    local ear = attach(Ear)
    for _, name in ipairs({ "PrePhysics", "Destroy", "GetComponent", "_Secret", "label" }) do
      Test.Equal(ear:InvokeMessage(name), false)
      Test.Equal(ear.Entity:SendMessage(name), 0)
    end
    Test.Equal({ take(), ear.IsAlive }, { "", true })
  end)

  it("sends to enabled behaviours, and broadcasts to descendants and to the scene", function()
    local root = Entity.Spawn({
      Components = {
        { Type = Ear, label = "a" },
        { Type = Ear, label = "off", Enabled = false },
        { Type = Ear, label = "b" },
      },
      Children = { { Components = { { Type = Ear, label = "child" } } } },
    })
    attach(Ear, { label = "far" })
    Test.Equal(root:SendMessage("Hear"), 2)
    Test.Equal(take(), "a0 b0")
    root:BroadcastMessage("Hear", true)
    Test.Equal(take(), "a1 b1 child1")
    Scene.Broadcast("Hear")
    Test.Equal(take(), "a0 b0 child0 far0")
  end)

  it("posts to the next drain, unless the receiver is gone", function()
    local kept, gone = attach(Ear, { label = "kept" }), attach(Ear, { label = "gone" })
    kept.Entity:PostMessage("Hear", 1, 2)
    gone.Entity:PostMessage("Hear")
    gone.Entity:Destroy()
    Test.Equal(take(), "")
    Test.Step()
    Test.Equal(take(), "kept2")
  end)

  it("keeps a receiver's error from the sender and from other receivers", function()
    local Deaf = class("Deaf", { Hear = function() error("pardon") end })
    local entity = Entity.Spawn({ Components = { { Type = Deaf }, { Type = Ear, label = "e" } } })
    entity:SendMessage("Hear")
    Test.Equal({ take(), entity:GetComponent(Deaf).Enabled }, { "e0", false })
    Test.ExpectError("pardon")
  end)

  it("stops endless recursion at the limit", function()
    local echo = attach(class("Echo", { Ping = function(self) self.Entity:SendMessage("Ping") end }))
    echo.Entity:SendMessage("Ping")
    Test.ExpectError("100")
    Test.Equal(attach(Ear).Entity:SendMessage("Hear"), 1)
  end)

  it("lets no receiver wait in the sender's task", function()
    local idler = attach(class("Idler", { Nap = function(self) self.Scope:Delay(1) end }))
    local task = Scene.Scope:Spawn(function() idler.Entity:SendMessage("Nap") end)
    Test.Equal(task.Status, "done")
    Test.ExpectError("Scope:Spawn")
  end)
end)
