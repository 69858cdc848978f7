// Where a shot failed: a flash, and a ragged ring that spreads and breaks up. Parameters: its age, from 0 to 1.
#include "lib/noise.glsl"

void effect(inout Surface surface) {
    float age = parameters.x, left = 1.0 - age;
    float radius = length(local.yz) + 1e-6;
    float ragged = value_noise(local.yz / radius * 3.5 + 7.0);
    float front = (1.0 - left * left * left) * (0.7 + 0.15 * ragged) + 0.1;
    float ring = max(1.0 - abs(radius - front) / (0.03 + 0.09 * left), 0.0) * smoothstep(age - 0.3, age, ragged);
    float flash = max(1.0 - radius * 2.2, 0.0) * left * left * left;
    surface.emission = surface.albedo * 3.0 * (ring + flash) + 2.0 * flash * flash;
    surface.opacity = min(1.5 * ring * left + 2.5 * flash, 1.0);
}
