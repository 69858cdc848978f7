// Blurs the noise out of what the floors mirror, within each chart, and stores its square root to suit eight bits.
uniform sampler2D places;
uniform sampler2D picture;
uniform int floor_rows;

out vec4 result;

void main() {
    ivec2 texel = ivec2(gl_FragCoord.x, int(gl_FragCoord.y) % floor_rows);
    ivec2 copy = ivec2(gl_FragCoord.xy) - texel, last = ivec2(textureSize(places, 0).x, floor_rows) - 1;
    float chart = texelFetch(places, texel, 0).w;
    vec4 sum = vec4(0.0);
    for (int tap = 0; tap < 9; ++tap) {
        ivec2 offset = ivec2(tap % 3, tap / 3) - 1, there = clamp(texel + offset, ivec2(0), last);
        float weight = texelFetch(places, there, 0).w == chart ? float((2 - abs(offset.x)) * (2 - abs(offset.y))) : 0.0;
        sum += weight * vec4(texelFetch(picture, copy + there, 0).rgb, 1.0);
    }
    result = vec4(sqrt(0.5 * sum.rgb / sum.a), 1.0);
}
