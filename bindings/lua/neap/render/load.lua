-- Reads a file for the renderer, which logs what is wrong with it behind the line of the script that asked.
local C = require "neap.c"
local check = require "neap.check"
local log = require "neap.log"
local renderer = require "neap.render.renderer"

---@param loader function One of C's, such as neap_image_load.
---@param ... any Its arguments after the renderer.
---@return integer number
return function(loader, ...)
  C.neap_renderer_blame(renderer, check.where() or "")
  local number = loader(renderer, ...)
  C.neap_renderer_blame(renderer, "")
  log.flush()
  return number
end
