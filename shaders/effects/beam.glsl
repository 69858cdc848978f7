// A laser's beam on a tube: a white-hot thread in a haze, from any side. Parameters: its direction, and its length.
void effect(inout Surface surface) {
    vec3 sideways = cross(parameters.xyz, position);
    float off = abs(dot(surface.normal, sideways)) * inversesqrt(dot(sideways, sideways) + 1e-12);
    // The thread is never thinner than a pixel, so that a far beam does not break up.
    float thread = 1.0 - smoothstep(0.1, 0.3 + min(fwidth(off), 0.7), off);
    float haze = (1.0 - off) * (1.0 - off);
    float ripple = 0.9 + 0.1 * sin(local.x * parameters.w * 5.0 - 30.0 * time);
    surface.emission = (surface.albedo * (0.6 + 3.0 * thread) + 1.1 * max(1.0 - 7.0 * off, 0.0)) * ripple;
    surface.opacity *= max(thread, 0.75 * haze);
}
