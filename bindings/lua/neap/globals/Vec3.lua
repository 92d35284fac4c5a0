return require("neap.vec").Vec3
