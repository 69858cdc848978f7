// A veil of fine, wavering threads with motes that drift up it. uv are in metres. Parameters: a flash, from 0 to 1.
#include "lib/noise.glsl"
#include "effects/marks.glsl"

void effect(inout Surface surface) {
    float swell = value_noise(vec2(uv.x * 0.7 + 0.2 * time, uv.y * 0.5 - 0.5 * time));
    float threads = bands(uv.x * 5.0 + 0.9 * swell, 0.1);
    float pulses = value_noise(vec2(floor(uv.x * 5.0 + 0.9 * swell + 0.45) * 3.0, uv.y * 1.1 - 1.8 * time));
    float bright = threads * (0.15 + 1.3 * pulses * pulses * pulses);
    float slant = 1.0 - abs(dot(surface.normal, normalize(-position)));
    surface.emission = surface.albedo * (3.5 * bright + 3.0 * parameters.x);
    surface.opacity *= 0.06 + 0.09 * swell + 0.15 * slant * slant + 0.6 * bright + 0.3 * parameters.x;
}
