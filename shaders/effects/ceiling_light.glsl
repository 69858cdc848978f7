// A flush light in a dark frame. Parameters: half of its length and of its width, in metres.
void effect(inout Surface surface) {
    vec2 inset = (1.0 - abs(local.yz)) * parameters.xy;
    vec2 lit = clamp((inset - 0.035) / (fwidth(local.yz) * parameters.xy + 1e-5) + 0.5, 0.0, 1.0);
    surface.albedo = mix(vec3(0.03), vec3(4.2, 4.0, 3.7), lit.x * lit.y);
}
