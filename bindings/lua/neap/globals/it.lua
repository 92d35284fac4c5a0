return require("neap.player").options.testing and require("neap.testing.cases").it
