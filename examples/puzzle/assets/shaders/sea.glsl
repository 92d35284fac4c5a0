// Slow bands of water, darker with depth.
vec4 Shade(vec2 uv) {
    float swell = uv.y * 9.0 + 0.12 * sin(uv.x * 14.0 + Seconds * 0.7 + uv.y * 20.0);
    float depth = (floor(swell) + smoothstep(0.0, 0.03, fract(swell))) / 10.0;
    return vec4(mix(vec3(0.13, 0.33, 0.42), vec3(0.05, 0.13, 0.2), depth), 1.0);
}
