// Puts the finished main view on the target, stretched if it was drawn smaller, with bloom and a slight vignette.
uniform sampler2D picture;
uniform sampler2D second_picture;

in vec2 uv;
out vec4 result;

void main() {
#ifdef STRETCHED
    result = texture(picture, uv);
#else
    result = texelFetch(picture, ivec2(uv * vec2(textureSize(picture, 0))), 0);
#endif
#ifdef BLOOM
    // Light adds in linear space, which squaring comes near enough to. The screen blend keeps it from clipping.
    vec3 halo = 0.9 * textureLod(second_picture, uv, 0.0).rgb;
    vec2 off_center = uv - 0.5;
    float vignette = 1.0 - 0.9 * dot(off_center, off_center) * length(off_center);
    vec3 base = result.rgb * result.rgb * vignette;
    result.rgb = sqrt(base + (1.0 - base) * halo / (1.0 + halo));
#endif
}
