// One view's uniforms, as render/uniforms.py writes them. Every position here and in the varyings is relative to the
// view's eye: that keeps float precision where it shows, and nothing can depend on the main camera by accident.

const int MOST_SHADOWS = 8;
const int MOST_GLOWS = 4;
const int MOST_MASKS = 66;

// Planes whose distances are a point's place at a portal: metres in front of it, and from -1 to 1 across and along it.
struct PortalFrame {
    vec4 front;
    vec4 across;
    vec4 along;
    vec4 look;  // The closed face's colour, and 1 if the outline is a rectangle.
};

struct Glow {
    vec4 place;  // Position, and 1 / reach².
    vec4 color;
    vec4 side;   // The plane in front of which it shines.
};

layout(std140, row_major) uniform View {
    mat4 projection;
    vec3 eye;         // Relative to the middle of the level.
    float time;
    vec4 exit_plane;  // Of the portal that this view looks out of. All behind it is hidden.
    vec4 clip_plane;  // The same, unless the oblique near plane does that work: then it keeps everything.
    ivec4 counts;     // Shadows, glows, masks.
    vec4 shadows[MOST_SHADOWS];  // Position and radius.
    Glow glows[MOST_GLOWS];
    PortalFrame masks[MOST_MASKS];
};

// Below 1 inside the opening.
float portal_radius(PortalFrame portal, vec2 place) {
    return portal.look.w > 0.5 ? max(abs(place.x), abs(place.y)) : length(place);
}
