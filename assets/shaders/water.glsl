// The sea in front of the level, on a plain rectangle of `size` pixels.
uniform vec2 size;

const vec3 FOAM = vec3(0.94, 1.0, 0.97);
const vec3 SHALLOW = vec3(0.25, 0.66, 0.72);
const vec3 DEEP = vec3(0.11, 0.2, 0.43);

vec4 Shade(vec2 uv) {
    vec2 pixel = floor(uv * size);
    float swell = 1.6 * sin(pixel.x / 13.0 + Seconds * 1.9) + 1.2 * sin(pixel.x / 29.0 - Seconds * 1.1);
    float depth = pixel.y - floor(4.0 + swell);
    if (depth < 0.0) return vec4(0.0);
    if (depth < 1.0) return vec4(FOAM, 0.9);

    float band = min(floor(depth / 5.0) / 5.0, 1.0);
    float glint = sin(pixel.x / 7.0 + depth * 2.3 + Seconds) * sin(pixel.x / 23.0 - depth * 5.1 - Seconds * 0.7);
    vec3 water = mix(SHALLOW, DEEP, band);
    return vec4(mix(water, FOAM, step(0.93, glint) * 0.35), 0.62 + 0.3 * band);
}
