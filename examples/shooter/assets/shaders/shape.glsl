// A glowing regular polygon that points right and fills half of its sprite. The sprite's Color tints it.
uniform float sides = 32.0;
uniform float fill = 0.0; // How solid its inside is.

vec4 Shade(vec2 uv) {
    vec2 p = uv * 4.0 - 2.0;
    float sector = 6.2831853 / sides;
    float from_side = mod(atan(p.y, p.x), sector) - sector / 2.0;
    float outside = length(p) * cos(from_side) - cos(sector / 2.0);
    float line = smoothstep(0.16, 0.06, abs(outside));
    float glow = 0.45 * exp(-3.0 * abs(outside)) * smoothstep(2.0, 1.2, length(p));
    return vec4(1.0, 1.0, 1.0, max(max(line, glow), outside < 0.0 ? fill : 0.0));
}
