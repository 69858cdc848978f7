// Tone mapping happens in the surface shaders, not in a last pass. It depends on nothing but the pixel, so a portal view
// can hold finished 8-bit colour, which its parent copies bit for bit however deep the chain; and MSAA averages after
// it, so that edges against bright lights are smooth too. The curve has an inverse, which bloom uses.

vec3 linear_from_srgb(vec3 color) {
    return color * (color * (color * 0.3053 + 0.6822) + 0.0125);
}

// Within about 3 steps of 255 of the true curve, and a square root is much cheaper than pow() without a GPU.
vec3 srgb_from_linear(vec3 color) {
    vec3 root = sqrt(max(color, 0.0));
    return root * (1.14 - 0.14 * root);
}

vec3 displayed(vec3 radiance) {
    // Very bright colours pale towards white, as they do on film.
    radiance += 0.1 * max(max(radiance.r, max(radiance.g, radiance.b)) - 1.5, 0.0);
    return srgb_from_linear(radiance * inversesqrt(1.0 + radiance * radiance));
}

vec3 radiance_of(vec3 shown) {
    vec3 mapped = linear_from_srgb(shown);
    return mapped * inversesqrt(max(1.0 - mapped * mapped, 0.03));
}
