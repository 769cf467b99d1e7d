uniform Parameters parameters;
uniform float time;
uniform bool displace;
uniform vec2 turn;
// Fits the view to the canvas, and zooms.
uniform vec2 stretch;
uniform vec2 segments;

#ifdef VERTEX_STAGE
out vec2 uv;
out vec3 to_eye;

// Each instance is a strip of the grid.
void main() {
    uv = vec2(gl_VertexID / 2, gl_InstanceID + gl_VertexID % 2) / segments;
    Point point = point_at(uv);
    float relief = displace ? relief_at(point, time, 1.0 / segments.y, parameters) : 0.0;
    mat3 axes = camera_axes(turn);
    to_eye = eye_position(axes) - point.position - point.normal * relief;
    vec3 seen = to_eye * axes;
    gl_Position = vec4(-seen.xy * stretch / LENS, seen.z - 0.2, seen.z);
}
#else
in vec2 uv;
in vec3 to_eye;
out vec4 color;

void main() {
    Point point = point_at(uv);
    POSITION across = dFdx(graph_position(point)), up = dFdy(graph_position(point));
    color = color_at(point, normalize(to_eye), time, sqrt(across * across + up * up), parameters);
    if (color.a < 0.004) {
        discard;
    }
}
#endif
