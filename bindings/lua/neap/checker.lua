-- `neap check`: finds what would fail in a game, without playing it.
local assets = require "neap.checker.assets"
local code = require "neap.checker.code"
local files = require "neap.files"
local findings = require "neap.checker.findings"
local loading = require "neap.checker.loading"
local settings = require "neap.settings"
local sources = require "neap.checker.sources"

local checker = {}

---@return integer count How many findings were printed.
function checker.run()
  if not files.list("assets")[1] and not files.list("scripts")[1] and not files.list("tests")[1] then
    error("there is no game here: the folder has nothing in assets/, scripts/ or tests/", 0)
  end
  local found = findings.new()
  for _, problem in ipairs(settings.problems) do
    found:add(problem, "assets/game.json:1")
  end
  for _, warning in ipairs(settings.warnings) do
    found:add(warning, "assets/game.json:1")
  end
  local game = sources.read(found)
  local audit = assets.new(found, game)
  loading.without_effects(function()
    code.bind_actions(game)
    -- The game starts with no script loaded, so what it starts with is checked while that is so.
    audit:check_start()
    loading.run_scripts(found, game)
    code.check(found, game, audit)
    audit:check_rest()
  end)
  audit:check_messages()
  loading.check_hooks(found, game, audit.messages)

  local lines = found:sorted()
  for _, line in ipairs(lines) do
    io.stdout:write(line, "\n")
  end
  io.stdout:flush()
  io.stderr:write(("%s problem%s found\n"):format(lines[1] and #lines or "No", #lines == 1 and "" or "s"))
  return #lines
end

return checker
