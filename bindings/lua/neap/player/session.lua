-- The moments of a session, as the player calls them from C.
local C = require "neap.c"
local context = require "neap.context"
local files = require "neap.files"
local game_file = require "neap.player.game_file"
local guard = require "neap.guard"
local log = require "neap.log"
local player = require "neap.player"
local random = require "neap.random"
local settings = require "neap.settings"

local session = {}

local options, hooks = player.options, player.hooks

---Comes first, whatever the command.
function session.prepare()
  require("neap.replay").prepare()
  C.neap_clock_set_rate(context.clock, settings.FrameRate)
  random.seed(options.seed)
  require("neap.watchdog").install()
end

---Whoever plays a packed game has no terminal to read the log in.
local function copy_log_to_file()
  local folder = player.save_folder()
  local file = folder and io.open(folder .. "/log.txt", "w")
  if not file then return end
  log.listen(function(level, text)
    file:write(("[frame %d] %s: "):format(context.clock.frame, level), text, "\n")
    file:flush()
  end)
end

---Comes next in a run, before its window opens.
---@return string title
---@return integer width
---@return integer height
---@return boolean pixel_art
function session.open()
  if options.packed then copy_log_to_file() end
  if options.tools then require("neap.reload.window").install() end
  if settings.problem then log.error(settings.problem) end
  for _, warning in ipairs(settings.warnings) do
    log.warn_once(warning)
  end
  if options.tools or options.profile then require("neap.tools.start").install() end
  return settings.Title, settings.Size[1], settings.Size[2], settings.PixelArt
end

---@return boolean? started
---@return string? why
local function start()
  for _, fn in ipairs(hooks.before_start) do
    fn()
  end
  if not (options.scene or settings.Scene or settings.Autoload[1]) then
    log.warning('there is nothing to play: assets/game.json names no "Scene". `neap new DIR` makes a game that has one')
  end
  for _, named in ipairs(game_file.first_files(settings)) do
    local is_used = named.path ~= settings.Scene or not options.scene
    if is_used and not files.exists(named.path) then
      return nil, named.place .. ": " .. select(2, files.read(named.path))
    end
  end
  return require("neap.boot").start(options.scene or settings.Scene)
end

---Spawns Autoload and loads the first scene.
---@return boolean started If not, the log says why.
function session.start()
  if settings.problem then return false end
  local ok, started, why = xpcall(start, guard.trace)
  if ok and started then return true end
  log.error(guard.text(ok and why or started))
  return false
end

---@param doing string
---@param list function[]
local function call_each(doing, list)
  for i = 1, #list do
    guard.call(doing, list[i])
  end
end

function session.between_frames()
  log.flush()
  guard.call("reading the input", require("neap.input.raw").dispatch)
  call_each("the player, between frames", hooks.between_frames)
end

---@return boolean saved If not, the log says why.
function session.screenshot()
  local saved, why = require("neap.render.picture").screenshot(options.screenshot)
  if not saved then log.error("--screenshot: " .. why) end
  return saved == true
end

---Comes last, before the teardown.
function session.finish()
  call_each("the player, as the game ends", hooks.before_end)
  log.flush()
end

return session
