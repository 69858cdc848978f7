// A portal's rim: a white-hot line on the outline, flames that lick inward and outward from it, and a glow on the wall.
// `local.yz` is 1 from the centre on the outline. Parameters: -, whether it is toothed, power.
#include "lib/swirl.glsl"

void effect(inout Surface surface) {
    float radius = length(local.yz) + 1e-6;
    float pixel = fwidth(radius) + 1e-5;
    vec2 round_it = local.yz / radius;
    float off = radius - 1.0;

    float flame = sin(7.0 * round_it.x + 2.1 * time + 2.0 * sin(5.0 * round_it.y - 1.3 * time) + 9.0 * off)
                * sin(9.0 * round_it.y + 1.7 * time + 2.0 * sin(6.0 * round_it.x + 1.1 * time) - 14.0 * off);
    flame *= max(1.0 - 6.0 * pixel, 0.0);
    float outer = 0.034 + 0.008 * flame + parameters.y * 0.085 * teeth(round_it);
    float inner = 0.03 + 0.012 * flame;
    // The band is never thinner than the opening's own stepped edge, which it has to hide.
    float band = clamp((outer - off) / pixel + 0.7, 0.0, 1.0) * clamp((off + inner) / pixel + 0.7, 0.0, 1.0);
    float core = clamp(1.0 - abs(off) / (0.02 + pixel), 0.0, 1.0) * (0.02 / (0.02 + pixel));
    float halo = off > 0.0 ? max(1.0 - off / 0.28, 0.0) : max(1.0 + off / (0.12 + 0.05 * flame), 0.0);
    halo *= halo * halo;

    surface.emission = parameters.z * (surface.albedo * (band * (1.3 + 0.6 * flame) + 0.8 * halo + 6.0 * core) + 0.5 * core * core);
    surface.albedo *= parameters.z;
    surface.opacity = max(band, 0.75 * halo * parameters.z);
}
