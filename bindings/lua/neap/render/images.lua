-- Images by path. One that cannot be read is logged once, and shows a placeholder until it can.
local C = require "neap.c"
local context = require "neap.context"
local files = require "neap.files"
local load_file = require "neap.render.load"
local renderer = require "neap.render.renderer"

local images = {}

local AS_IS = C.NEAP_IMAGE_AS_IS
local loaded = {} ---@type table<integer, table<string, integer>>

---@param path string? In its one spelling. Nil gives the white pixel.
---@param variant integer? A colour to make transparent, as 0xRRGGBB, or NEAP_IMAGE_FOR_UNIFORM.
---@return integer image
function images.load(path, variant)
  if not path then return 0 end
  variant = variant or AS_IS
  loaded[variant] = loaded[variant] or {}
  local image = loaded[variant][path]
  if image then return image end
  image = load_file(C.neap_image_load, path, variant)
  loaded[variant][path] = image
  return image
end

---@param image integer
---@return integer width
---@return integer height
---@return boolean missing
function images.size(image)
  local info = C.neap_image_describe(renderer, image)
  return info.width, info.height, info.missing
end

---@param path string
---@return boolean? ok
---@return string? why
function images.check(path)
  if C.neap_image_check(context.files, path, context.error) then return true end
  return nil, context.message()
end

files.on_change(function(path) C.neap_images_reload(renderer, path) end)

return images
