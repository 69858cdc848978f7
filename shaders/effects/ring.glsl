// A ring on the floor, with four notches and a diamond. Parameters: the progress of a ripple, from 0 to 1.
#include "effects/marks.glsl"

void effect(inout Surface surface) {
    vec2 place = abs(local.yz);
    float radius = length(place), ripple = parameters.x;
    float hoop = max(abs(radius - 0.85) - 0.045, 0.12 - min(place.x, place.y));
    float diamond = abs(0.7071 * (place.x + place.y) - 0.17) - 0.025;
    float line = min(hoop, diamond);
    float wave = max(1.0 - abs(radius - ripple * 0.9) * 9.0, 0.0) * (1.0 - ripple) * min(8.0 * ripple, 1.0);
    float lit = within(line), inlay = within(min(abs(radius - 0.85) - 0.11, diamond - 0.05));
    surface.albedo = mix(INLAY, surface.albedo * 1.8, max(lit, 1.0 - inlay));
    surface.opacity *= max(inlay, wave) * wall_left();
}
