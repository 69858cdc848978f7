// A face of an overlay, with a line about a pixel wide where u is 0.
void effect(inout Surface surface) {
    float line = clamp(1.6 - uv.x / (fwidth(uv.x) + 1e-6), 0.0, 1.0);
    surface.albedo *= 0.8 + 0.2 * dot(surface.normal, vec3(0.5, 0.3, 0.8));
    surface.emission = line * surface.albedo;
    surface.opacity = mix(surface.opacity, 1.0, line);
}
