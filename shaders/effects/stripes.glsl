// Slanting warning stripes on a ribbon.
#include "effects/marks.glsl"

void effect(inout Surface surface) {
    float stripe = bands(uv.x * 3.0 + 0.25 * uv.y, 0.5) * within(abs(uv.y) - 0.8);
    surface.albedo = mix(INLAY, surface.albedo, stripe);
    surface.emission *= stripe;
    surface.opacity *= wall_left();
}
