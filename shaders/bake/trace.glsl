// What the bake's passes share. Each fragment is one texel of the light map, or a probe in the rows above it.
#include "lib/noise.glsl"

const int TABLE_WIDTH_BITS = 10;
const int MOST_LEGS = 3;
const float PI = 3.14159265;
const float LIFT = 0.004;  // Metres off the surface at which rays start.

uniform sampler2D places;   // A point, and its chart: -1 for a probe and -2 for an unused texel.
uniform sampler2D normals;  // Zero for a probe. And how much light the surface gives back.
uniform sampler2D scenery;  // One long table: the hierarchy's nodes, then its facets, the emitters and the passages.
uniform int first_facet;
uniform int first_emitter;
uniform int first_passage;
uniform int passages;

vec4 row(int index) {
    index = max(index, 0);
    return texelFetch(scenery, ivec2(index & ((1 << TABLE_WIDTH_BITS) - 1), index >> TABLE_WIDTH_BITS), 0);
}

struct Hit {
    float reach;
    int facet;  // -1 for none.
    vec2 within;
};

// The nearest front of a facet within `reach`, or with `any_will_do` the first that is found.
Hit trace(vec3 origin, vec3 direction, float reach, bool any_will_do) {
    vec3 steepness = 1.0 / mix(direction, vec3(1e-9), lessThan(abs(direction), vec3(1e-9)));
    Hit hit = Hit(reach, -1, vec2(0.0));
    int node = 0, end = first_facet / 2;
    while (node < end) {
        // Boxes and facets have a loop each: rays run in lockstep, and all would pay for a facet that one of them met.
        int link = -1;
        while (link < 0 && node < end) {
            vec4 low = row(2 * node), high = row(2 * node + 1);
            vec3 first = (low.xyz - origin) * steepness, second = (high.xyz - origin) * steepness;
            vec3 enter = min(first, second), leave = max(first, second);
            bool met = max(max(enter.x, enter.y), max(enter.z, 0.0)) <= min(min(leave.x, leave.y), min(leave.z, hit.reach));
            link = met ? int(high.w) : -1;
            node = met ? node + 1 : int(low.w);
        }
        int facet = first_facet + 5 * (max(link, 0) >> 1);
        vec4 plane = row(facet);
        float closing = -dot(plane.xyz, direction);
        float along = dot(plane, vec4(origin, 1.0)) / max(closing, 1e-9);
        vec4 point = vec4(origin + direction * along, 1.0);
        vec2 within = vec2(dot(row(facet + 1), point), dot(row(facet + 2), point));
        float far_edge = (link & 1) == 1 ? max(within.x, within.y) : within.x + within.y;
        if (link >= 0 && closing > 1e-9 && along > 0.0 && along < hit.reach && min(within.x, within.y) > -1e-4
                && far_edge < 1.0001) {
            hit = Hit(along, facet, within);
            node = any_will_do ? end : node;
        }
    }
    return hit;
}

// A passage is an unseen portal that is always open. Light has to pass it, or a step in the light would give it away.
// Its six rows are two sets of planes: those of its frame, as in view.glsl, and those that carry a point through it.
vec3 by_planes(int first, vec4 point) {
    return vec3(dot(row(first), point), dot(row(first + 1), point), dot(row(first + 2), point));
}

// How far along a ray it enters a passage. Negative if it does not.
float to_passage(int passage, vec3 origin, vec3 direction) {
    vec3 start = by_planes(first_passage + 6 * passage, vec4(origin, 1.0));
    vec3 heading = by_planes(first_passage + 6 * passage, vec4(direction, 0.0));
    float reach = start.x / max(-heading.x, 1e-9);
    vec2 crossing = abs(start.yz + heading.yz * reach);
    return heading.x < 0.0 && max(crossing.x, crossing.y) <= 1.0 ? reach : -1.0;
}

void pass_through(int passage, float reach, inout vec3 origin, inout vec3 direction) {
    origin = by_planes(first_passage + 6 * passage + 3, vec4(origin + direction * (reach + LIFT), 1.0));
    direction = by_planes(first_passage + 6 * passage + 3, vec4(direction, 0.0));
}

// Traces a ray through any passages. `travelled` gains the length of all but its last leg.
Hit follow(vec3 origin, vec3 direction, inout float travelled) {
    Hit hit;
    bool onward = true;
    for (int leg = 0; leg < MOST_LEGS && onward; ++leg) {
        hit = trace(origin, direction, 1e5, false);
        onward = false;
        for (int passage = 0; passage < passages && !onward; ++passage) {
            float reach = to_passage(passage, origin, direction);
            if (reach >= 0.0 && reach < hit.reach + 0.02) {
                pass_through(passage, reach, origin, direction);
                travelled += reach;
                onward = true;
            }
        }
    }
    return hit;
}

ivec2 texel_of(Hit hit) {
    vec4 spans = row(hit.facet + 4);
    return ivec2(row(hit.facet + 3).xy + spans.xy * hit.within.x + spans.zw * hit.within.y);
}

// Each texel of a 4 × 4 tile takes other samples, and each 2 × 2 of them is spread evenly too. The blur that follows
// spans whole tiles, so it leaves no pattern, and a texel gets the good of its neighbours' rays.
float interleaved(ivec2 texel) {
    int fine = ((texel.x ^ texel.y) & 1) * 2 + (texel.y & 1);
    int coarse = (((texel.x ^ texel.y) >> 1) & 1) * 2 + ((texel.y >> 1) & 1);
    return (float(fine * 4 + coarse) + 0.5) / 16.0;
}

float luminance(vec3 color) {
    return dot(color, vec3(0.25, 0.6, 0.15));
}
