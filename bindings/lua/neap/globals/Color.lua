return require("neap.color").Color
