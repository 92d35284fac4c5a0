// A grid that sways, inside a bright rim.
uniform vec2 size;

vec4 Shade(vec2 uv) {
    vec2 p = uv * size;
    vec2 to_line = abs(mod(p + 3.0 * sin(p.yx / 90.0 + Seconds) + 25.0, 50.0) - 25.0);
    vec2 to_rim = min(p, size - p);
    float grid = smoothstep(1.5, 0.0, min(to_line.x, to_line.y));
    float rim = exp(-min(to_rim.x, to_rim.y) / 9.0);
    return vec4(vec3(0.03, 0.05, 0.12) + vec3(0.2, 0.45, 0.9) * (0.16 * grid + rim), 1.0);
}
