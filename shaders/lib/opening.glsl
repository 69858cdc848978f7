// One opening's uniforms, as render/uniforms.py writes them.
#include "lib/view.glsl"

layout(std140) uniform Opening {
    PortalFrame portal;
    vec3 center;
    float recess;    // Metres.
    vec3 to_side;    // From the centre to the backing's edges.
    vec3 to_top;
    vec4 lookup;     // From this view's pixels to the child's, and the child's size.
    vec4 inner[2];   // In a tail: the four corners of the portal as seen through itself.
    vec4 stride;     // In a tail: the eye over the window, its distance, and the metres that each portal adds.
};
