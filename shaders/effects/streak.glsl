// A streak of light on a round mesh that runs along +X: hot in the middle and fading to its outline, from any side.
void effect(inout Surface surface) {
    vec3 to_eye = normalize(-position);
    float facing = abs(dot(surface.normal, to_eye));
    surface.emission = surface.albedo * (1.0 + 4.0 * facing) + 0.8 * facing * facing * facing;
    surface.opacity *= min(0.35 + 2.0 * facing, 1.0) * min(0.3 + 3.0 * local.x, 1.0);
}
