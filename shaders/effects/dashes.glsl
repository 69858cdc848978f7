// Marks along a flight from the origin, lit in turn by a wave that runs outward.
void effect(inout Surface surface) {
    float wave = fract(length(local) * 0.45 - 1.1 * time);
    surface.albedo *= 0.9 + 1.6 * wave * wave;
    surface.opacity *= (0.5 + 0.7 * wave) * smoothstep(0.3, 0.9, length(position));
}
