return require("neap.tasks.events").new
