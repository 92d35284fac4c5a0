// A rounded square with a shaded foot. The sprite's Color tints it.
uniform float rounding = 0.25; // 1 makes a disc.
uniform float hollow = 0.0;    // The share of the middle that is darker.

vec4 Shade(vec2 uv) {
    vec2 p = abs(uv * 2.0 - 1.0) - 1.0 + rounding;
    float inside = rounding - length(max(p, 0.0)) - min(max(p.x, p.y), 0.0);
    float shade = 1.0 - 0.2 * smoothstep(0.8, 0.9, uv.y) - 0.2 * smoothstep(0.0, 0.04, inside - 1.0 + hollow);
    return vec4(vec3(shade), smoothstep(0.0, 0.04, inside));
}
