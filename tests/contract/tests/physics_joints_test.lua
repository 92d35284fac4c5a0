local kit = require "physics_support"
local support = require "support"
local ball, crate, each_frame = support.ball, kit.crate, kit.each_frame

local ORIGIN = Vec2(0, 0)

local function distance(entity, from) return entity.Transform.WorldPosition:Distance(from or ORIGIN) end

describe("joints", function()
  it("swings a rod from an entity without a body, and follows that entity", function()
    local nail, bob = Entity.Spawn({}), ball(100, 0)
    local rod = bob:AddComponent("DistanceJoint", { Other = nail })
    Test.Equal(rod.Length, 100)
    local leftmost = 0
    each_frame(90, function()
      Test.Near(distance(bob), 100, 2.5)
      leftmost = math.min(leftmost, bob.Transform.X)
    end)
    assert(leftmost < -90)
    nail.Transform.X = 30
    Test.Step(30)
    Test.Near(distance(bob, Vec2(30, 0)), 100, 2.5)
  end)

  it("lets a rope go slack", function()
    local bob = ball(0, 10)
    bob:AddComponent("DistanceJoint", { OtherAnchor = { 0, 0 }, MaxLength = 100 })
    Test.Step(10)
    Test.Near(bob:GetComponent("RigidBody").Velocity.Y, 980 / 6)
    Test.Step(120)
    Test.Near(bob.Transform.Y, 100, 0.5)
  end)

  it("stretches a spring by weight over stiffness, and survives any stiffness", function()
    local bob, stiff = ball(0, 50, { Mass = 2 }), ball(100, 50)
    bob:AddComponent("SpringJoint", { OtherAnchor = { 0, 0 }, Stiffness = 98, Damping = 10 })
    stiff:AddComponent("SpringJoint", { OtherAnchor = { 100, 0 }, Stiffness = 1e300, Damping = 0 })
    Test.Step(300)
    Test.Near(bob.Transform.Y, 70, 2)
    Test.Near(stiff.Transform.Y, 50, 1)
  end)

  it("stops a hinge at its limit", function()
    local door = crate(20, 0, 40, 4)
    door:AddComponent("HingeJoint", { Anchor = { -20, 0 }, MinAngle = -0.2, MaxAngle = 0.5 })
    Test.Step(120)
    Test.Near(door.Transform.Rotation, 0.5, 0.02)
    Test.Near(door.Transform.Position, Vec2(20, 0):Rotated(0.5), 0.5)
  end)

  it("drives a car with motors, as strongly as they are allowed", function()
    support.block(-500, 16, 2000, 40, { Friction = 1 })
    local car, motors = crate(0, 0, 60, 10), {}
    for i = 1, 2 do
      motors[i] = ball(i * 50 - 75, 8):AddComponent("HingeJoint", { Other = car, MotorSpeed = 10 })
    end
    Test.Step(120)
    Test.Near(car:GetComponent("RigidBody").Velocity.X, 80, 2)
    for _, motor in ipairs(motors) do
      motor.MotorSpeed, motor.MaxMotorTorque = 0, 1
    end
    Test.Step(30)
    assert(car:GetComponent("RigidBody").Velocity.X > 70)
  end)

  it("lets go when it, or the other side, is disabled or destroyed", function()
    for _, cut in ipairs({
      function(joint) joint.Enabled = false end,
      function(joint) joint:Destroy() end,
      function(joint) joint.Other.Active = false end,
      function(joint) joint.Other:Destroy() end,
    }) do
      local bob = ball(0, 50)
      local joint = bob:AddComponent("DistanceJoint", { Other = ball(0, 0, { Mode = "kinematic" }) })
      Test.Step(60)
      assert(bob:GetComponent("RigidBody").IsSleeping)
      cut(joint)
      Test.Step(30)
      assert(bob.Transform.Y > 150)
    end
  end)

  it("refuses itself, something destroyed and crossed limits", function()
    local bob, gone = ball(0, 0, { FixedRotation = true }), ball(50, 0)
    local hinge = bob:AddComponent("HingeJoint", { MotorSpeed = 1, MinAngle = 1, MaxAngle = 2 })
    bob:AddComponent("SpringJoint", { Other = bob })
    gone:Destroy()
    Test.Step(5)
    Test.Raises(function() hinge.Other = bob end, "itself")
    Test.Raises(function() hinge.Other = gone end, "destroyed")
    Test.Raises(function() bob:AddComponent("DistanceJoint", { MinLength = 5, MaxLength = 4 }) end, "MinLength")
    Test.Near(bob.Transform.Position, ORIGIN, 0.01)
  end)

  it("is saved in a snapshot along with every other component", function()
    local nail, lost = ball(0, 0, { Mode = "kinematic", AngularVelocity = 1 }), ball(0, 500)
    local bob = ball(100, 0, { Mass = 3 })
    bob.Name = "Bob"
    bob:AddComponent("DistanceJoint", { Other = nail })
    bob:AddComponent("HingeJoint", { Other = lost })
    ball(300, 0):AddComponent("SpringJoint", { Length = 20 })
    kit.polygon({ { 0, 900 }, { 9, 900 }, { 9, 909 } }, { Layer = "glass" }):AddComponent("EdgeCollider")
    kit.hero(900, 0, { Speed = 5 }).Entity:AddComponent("CapsuleCollider", { IsTrigger = true })
    lost:Destroy()
    Test.Step(20)
    local saved = Scene.Snapshot()
    Test.Step(20)
    local later = bob.Transform.Position
    assert(Scene.Load(saved))
    Test.Step()
    Test.Equal(Scene.Snapshot(), saved)
    Test.Step(20)
    Test.Near(Entity.Find("Bob").Transform.Position, later, 0.1)
  end)
end)
