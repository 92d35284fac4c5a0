return require("neap.vec").Vec2
