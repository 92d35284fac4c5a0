// Darkens the corners, and closes like a spyglass between scenes.
uniform float opening; // From 0, shut, to 1.

const vec2 VIEW = vec2(320.0, 180.0);
const vec3 NIGHT = vec3(0.106, 0.078, 0.188);

vec4 Shade(vec2 uv) {
    float fromCentre = length(floor(uv * VIEW) + 0.5 - VIEW / 2.0) / length(VIEW / 2.0);
    float darkness = fromCentre > opening ? 1.0 : 0.35 * smoothstep(0.6, 1.1, fromCentre);
    return vec4(mix(Sample(uv).rgb, NIGHT, darkness), 1.0);
}
