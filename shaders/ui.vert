#version 330 core
// One instance is one quad of a canvas. See render/ui/canvas.py.

uniform mat4 camera;  // Orthographic: pixels from the top left corner.

in vec4 top_corners;
in vec4 bottom_corners;
in vec4 extent;  // The quad's first and last corner in the shape's own coordinates.
in vec4 shape;
in vec4 left_color;
in vec4 right_color;
in float kind;

out vec2 local;
out vec4 color;
flat out vec4 sizes;
flat out vec2 half_extent;
flat out int shape_kind;

void main() {
    bool right = (gl_VertexID & 1) == 1;
    bool bottom = gl_VertexID > 1;
    vec4 corners = bottom ? bottom_corners : top_corners;
    gl_Position = camera * vec4(right ? corners.zw : corners.xy, 0.0, 1.0);
    local = vec2(right ? extent.z : extent.x, bottom ? extent.w : extent.y);
    color = right ? right_color : left_color;
    sizes = shape;
    half_extent = extent.zw;
    shape_kind = int(kind);
}
