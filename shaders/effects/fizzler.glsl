// A veil of fine, wavering threads with motes that drift up it. uv are in metres. Parameters: a flash, from 0 to 1.
#include "lib/noise.glsl"
#include "effects/marks.glsl"

void effect(inout Surface surface) {
    float swell = value_noise(vec2(uv.x * 0.7 + 0.2 * time, uv.y * 0.5 - 0.5 * time));
    float threads = bands(uv.x * 5.0 + 0.9 * swell, 0.13);
    float pulses = value_noise(vec2(floor(uv.x * 5.0 + 0.9 * swell + 0.45) * 3.0, uv.y * 1.1 - 1.8 * time));
    float bright = threads * (0.25 + 1.3 * pulses * pulses * pulses);
    float slant = 1.0 - abs(dot(surface.normal, normalize(-position)));
    surface.albedo *= surface.albedo;  // Deep enough to show against pale walls.
    surface.emission = surface.albedo * (2.5 * bright * bright + 3.0 * parameters.x);
    surface.opacity *= 0.03 + 0.09 * swell * swell + 0.12 * slant * slant + 0.85 * bright + 0.3 * parameters.x;
}
