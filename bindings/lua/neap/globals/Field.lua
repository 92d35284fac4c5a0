return require("neap.check").object("Field", { functions = require("neap.world.fields").makers })
