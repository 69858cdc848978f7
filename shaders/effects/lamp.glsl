// A lamp's globe: brightest in the middle while it is on, and grey glass while it is off.
void effect(inout Surface surface) {
    float facing = abs(dot(surface.normal, normalize(-position)));
    surface.emission *= 0.25 + facing * facing;
    surface.albedo = mix(surface.albedo, vec3(1.0), 0.5) * (0.04 + 0.16 * facing);
}
