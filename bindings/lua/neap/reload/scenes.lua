-- Loads the scene again when its file is edited.
local files = require "neap.files"
local refusals = require "neap.reload.refusals"
local scene = require "neap.world.scene"

local scenes = {}

function scenes.install()
  local load = scene.load
  local path, text, refused ---@type string?, string?, string? Of the scene that was last asked for.

  function scene.load(source) ---@diagnostic disable-line: duplicate-set-field
    local ok, why = load(source)
    if not ok then return nil, why end
    path = type(source) == "string" and files.resolve(source) or nil
    text, refused = path and files.read_text(path), nil
    return true
  end

  files.on_change(function(saved)
    local now = saved == path and files.read_text(saved)
    if now == text then refused = nil end
    if not now or not now:find("%S") or now == text or now == refused then return end
    local ok, why = scene.load(saved)
    if ok then return end
    refused = now
    refusals.log(saved, why)
  end)
end

return scenes
