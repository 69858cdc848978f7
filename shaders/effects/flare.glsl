// A soft ball of light with a white heart.
#include "effects/marks.glsl"

void effect(inout Surface surface) {
    float heat = max(1.0 - length(on_facing_disc()), 0.0);
    heat *= heat;
    surface.emission = surface.albedo * (0.5 + 5.0 * heat) + 5.0 * heat * heat * heat;
    surface.opacity *= min(2.0 * heat, 1.0);
}
