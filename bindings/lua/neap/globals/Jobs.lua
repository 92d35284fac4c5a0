local check = require "neap.check"

return check.object("Jobs", {
  functions = {
    Run = function(...) return (require("neap.data.jobs").run(...)) end,
  },
})
