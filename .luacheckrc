std = "luajit"
max_line_length = 120
self = false -- A hook is a method whether or not it uses `self`.

local function api(names)
  local globals = {}
  for name in names:gmatch("%S+") do
    globals[name] = { other_fields = true, read_only = false }
  end
  return { read_globals = globals }
end

stds.neap = api([[
  Audio Behaviour Color Draw Entity Event Field Game GameThread Input Jobs Log Physics Save Scene Time Vec2 Vec3 Window
]])
stds.neap_test = api("Test describe it")

-- Games see the engine's globals. The runtime and the build's scripts see the standard library alone.
for _, pattern in ipairs({ "**/scripts/**", "examples/**" }) do
  files[pattern] = { std = "+neap" }
end
files["**/tests/**"] = { std = "+neap+neap_test" }
files["tests/bench/love/**"] = { globals = { "love" } }

-- Annotations define the globals, as functions without bodies.
files["bindings/api/**"] = { allow_defined_top = true, unused = false, ignore = { "131", "241" } }
