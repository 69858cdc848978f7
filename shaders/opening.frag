// What shows in a portal's opening: the child view (THROUGH, or RECTANGLE if it is rimless), the reused tail (TAIL), a
// see-through mark in the tail's own picture (HOLE), or else the closed face. Each pixel's ray is met with the portal's
// plane here, so the outline and the depth are those of the true opening whatever the backing's shape.
#include "lib/opening.glsl"
#include "lib/color.glsl"
#include "lib/swirl.glsl"
#include "lib/inverse_bilinear.glsl"

// At depth 8 each round shrinks the picture by only a tenth, so it takes dozens to come near the vanishing point.
const int TAIL_ROUNDS = 64;
const float FADING_ROUNDS = 24.0;
const float GUN_DEPTH = 0.02;  // In the main view, the first-person gun has the depths below this to itself.

uniform sampler2D picture;
uniform vec3 level_center;

in vec3 ray;
out vec4 result;

vec3 closed_face(vec2 place, vec3 position) {
#if defined(POSITION)
    return position + eye + level_center;
#elif defined(NORMAL)
    return portal.front.xyz;
#else
    return portal.look.w > 0.5 ? portal.look.rgb : displayed(swirl(place, linear_from_srgb(portal.look.rgb), time));
#endif
}

vec2 within_inner(vec2 uv) {
    return inverse_bilinear(uv, inner[0].xy, inner[0].zw, inner[1].xy, inner[1].zw);
}

// The tail's picture covers the portal's rectangle, and has alpha 0 where the portal shows inside itself. There, the
// same picture is read again, at the pixel's place within that inner portal. Going by alpha and not by the outline
// keeps whatever stands before the inner portal, and blends rims and glass over what lies beyond them.
//
// Plain reuse shrinks each copy by the same ratio, where true ones shrink ever more slowly as the eye falls behind. So
// for parallel portals each round follows the ray from where the eye would be by then, and reads the picture at the
// point where that ray meets the far wall. Every rim then lies just where an exact view would put it.
vec3 reused(vec2 uv, float texels_per_pixel, vec3 closed) {
    float growth = inversesqrt(max(abs(cross_2d(inner[1].xy - inner[0].xy, inner[1].zw - inner[0].zw)) / 2.0, 1e-6));
    float shrink = stride.z / (stride.z + stride.w);
    vec3 viewer = stride.xyz;
    vec3 color = vec3(0.0);
    float clear = 1.0;
    for (int turn = 0; turn < TAIL_ROUNDS && clear > 0.004; ++turn) {
        float spread = 1.0 + stride.w / viewer.z;
        uv = clamp(mix(stride.xy, mix(viewer.xy, uv, spread), shrink), 0.0, 1.0);
        texels_per_pixel *= spread * shrink;
        vec4 layer = textureLod(picture, uv, log2(max(texels_per_pixel, 1.0)));
#ifdef COLOR
        layer.rgb = mix(layer.rgb, closed * layer.a, max(float(turn - TAIL_ROUNDS) / FADING_ROUNDS + 1.0, 0.0));
#endif
        color += clear * layer.rgb;
        clear *= 1.0 - layer.a;
        uv = clamp(within_inner(uv), 0.0, 1.0);
        if (stride.w > 0.0) {
            viewer = vec3(within_inner(mix(stride.xy, viewer.xy, shrink)), viewer.z + stride.w);
        }
        texels_per_pixel *= growth;
    }
    return color + clear * closed;
}

void main() {
    // The ray meets the plane at ray / nearness. Left as (ray, nearness), that point stays finite at the horizon.
    float nearness = -dot(portal.front.xyz, ray) / portal.front.w;
    vec4 meeting = vec4(ray, nearness);
    vec4 projected = projection * meeting;
    float depth = 0.5 + 0.5 * projected.z / max(projected.w, 1e-9);
    vec3 position = ray / max(nearness, 1e-6);
    vec2 place = vec2(dot(portal.across, vec4(position, 1.0)), dot(portal.along, vec4(position, 1.0)));

    // Derivatives come before the discard: after it, they are undefined.
    vec2 step_x = dFdx(place), step_y = dFdy(place);
    vec2 footprint = abs(step_x) + abs(step_y) + 1e-9;
    float slope = fwidth(depth);

    // A rectangle keeps the pixels that its edge only partly covers: the samples in them are the backing's to decide.
    bool rectangle = portal.look.w > 0.5;
    vec2 slack = rectangle && recess == 0.0 ? vec2(1e9) : rectangle ? min(0.5 * footprint, 0.02) : vec2(0.0);
    if (nearness <= 0.0 || dot(exit_plane, meeting) < 0.0 || portal_radius(portal, place / (1.0 + slack)) > 1.0) {
        discard;
    }

    // The wall's mask stops a pixel short of the outline, so that no crack opens. In that overlap the opening must win.
    // Inside it the bias is a hair: enough that the early depth test spares the wall's shader, and too little to open a
    // gap in something that straddles the portal.
    bool overlap = portal_radius(portal, place) > 1.0 - 2.5 * (footprint.x + footprint.y);
    float nearest = exit_plane.xyz == vec3(0.0) ? GUN_DEPTH : 0.0;
    gl_FragDepth = clamp(depth - (overlap ? 1.0 : 0.02) * slope - (overlap ? 2e-6 : 3e-7), nearest, 1.0);

#if defined(THROUGH) || defined(RECTANGLE)
    vec2 pixel = gl_FragCoord.xy + lookup.xy;
#if defined(COLOR) && defined(RECTANGLE)
    // In the child's pixels on the very edge, some samples look past the exit into rock. Take the next pixel inward.
    vec2 inward = -sign(place) * step(1.0 - footprint, abs(place));
    vec2 shift = vec2(dot(step_x / footprint, inward), dot(step_y / footprint, inward));
    pixel += sign(shift) * step(0.25, abs(shift));
#endif
    result = vec4(texelFetch(picture, ivec2(clamp(pixel, vec2(0.5), lookup.zw - 0.5)), 0).rgb, 1.0);
#elif defined(TAIL)
    float texels_per_pixel = 0.5 * lookup.z * sqrt(footprint.x * footprint.y);
#ifdef COLOR
    vec3 closed = portal.look.rgb;  // What is left after the last round is too small for a swirl.
#else
    vec3 closed = closed_face(place, position);
#endif
    result = vec4(reused(clamp(0.5 + 0.5 * place, 0.0, 1.0), texels_per_pixel, closed), 1.0);
#elif defined(HOLE)
    result = vec4(0.0);
#else
    result = vec4(closed_face(place, position), 1.0);
#endif
}
