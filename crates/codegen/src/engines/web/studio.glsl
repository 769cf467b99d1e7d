// The shapes, the camera and the key light. A unit of length is one tile, and y is up.

const float PI = 3.14159265;
const float SPHERE_RADIUS = 1.0 / PI;
// The tangent of half the field of view.
const float LENS = 0.287;

// A place on the undisplaced shape. u grows along the tangent, and v runs down.
struct Point {
    vec2 uv;
    vec3 position;
    vec3 normal;
    vec3 tangent;
};

Point point_at(vec2 uv) {
    if (!is_sphere) {
        return Point(uv, vec3(uv.x - 0.5, 0.0, uv.y - 0.5), vec3(0.0, 1.0, 0.0), vec3(1.0, 0.0, 0.0));
    }
    float around = 2.0 * PI * (uv.x - 0.5), down = PI * uv.y;
    vec3 normal = vec3(sin(down) * sin(around), cos(down), sin(down) * cos(around));
    return Point(uv, SPHERE_RADIUS * normal, normal, vec3(cos(around), 0.0, -sin(around)));
}

#ifdef VOLUME
#define FACING(point) graph_axes(point.normal)

// The plane shows the slice z = 0.
vec3 graph_axes(vec3 direction) {
    return is_sphere ? direction : direction.xzy;
}

vec3 graph_position(Point point) {
    return is_sphere ? point.position : vec3(point.uv, 0.0);
}

vec3 bent_normal(Point point, vec3 normal) {
    return graph_axes(normal);
}

float relief_at(Point point, float time, float spacing, Parameters parameters) {
    ON_SURFACE(parameters, point.position, FACING(point), vec4(1.0))
    return displacement_at(graph_position(point), graph_axes(point.normal), time, vec3(spacing), parameters);
}
#else
#define FACING(point) point.normal

vec2 graph_position(Point point) {
    return point.uv * vec2(is_sphere ? 2.0 : 1.0, 1.0);
}

// Relief fades towards a pole, where the picture is pinched.
float pinch(Point point) {
    float near = is_sphere ? max(1.0 - min(point.uv.y, 1.0 - point.uv.y) / 0.07, 0.0) : 0.0;
    return near * near;
}

vec3 bent_normal(Point point, vec3 normal) {
    mat3 frame = mat3(point.tangent, cross(point.normal, point.tangent), point.normal);
    return frame * mix(normal, vec3(0.0, 0.0, 1.0), pinch(point));
}

float relief_at(Point point, float time, float spacing, Parameters parameters) {
    ON_SURFACE(parameters, point.position, FACING(point), vec4(1.0))
    float relief = displacement_at(graph_position(point), time, vec2(spacing), parameters);
    return mix(relief, 0.5 * (relief_range.x + relief_range.y), pinch(point));
}
#endif

// The axes of an observer at a yaw and a pitch in degrees: right, up, and towards the observer.
mat3 orbit(vec2 angles) {
    vec2 sine = sin(radians(angles)), cosine = cos(radians(angles));
    vec3 right = vec3(cosine.x, 0.0, -sine.x);
    vec3 back = vec3(sine.x * cosine.y, sine.y, cosine.x * cosine.y);
    return mat3(right, cross(back, right), back);
}

mat3 camera_axes(vec2 turn) {
    return orbit((is_sphere ? vec2(0.0, 8.0) : vec2(12.0, 50.0)) + turn);
}

// The radius that holds the displaced shape.
float shape_radius() {
    return is_sphere ? SPHERE_RADIUS + max(relief_range.y, 0.0) : length(vec2(0.71, 0.5 * (relief_range.y - relief_range.x)));
}

vec3 eye_position(mat3 axes) {
    float level = is_sphere ? 0.0 : 0.5 * (relief_range.x + relief_range.y);
    return vec3(0.0, level, 0.0) + axes[2] * shape_radius() * 3.8;
}

// The sRGB grey behind the shape.
const float BACKGROUND = 0.16;

// The premultiplied sRGB colour and the opacity of a point of the shape. A canvas blends sRGB numbers, so
// this is the colour that looks, over the background, as if light had been blended.
vec4 color_at(Point point, vec3 to_eye, float time, POSITION footprint, Parameters parameters) {
    ON_SURFACE(parameters, point.position, FACING(point), vec4(1.0))
    Material material = material_at(PLACE(graph_position(point), graph_axes(point.normal)), time, footprint, parameters);
    float side = is_sphere || to_eye.y > 0.0 ? 1.0 : -1.0;
    vec3 normal = side * normalize(bent_normal(point, material.normal) + 1e-6);
    vec3 finish = clamp(vec3(material.ao, material.roughness, material.metallic), 0.0, 1.0);
    vec4 key = vec4(orbit(is_sphere ? vec2(-48.0, 34.0) : vec2(-152.0, 42.0))[2], 1.0);
    vec3 color = shade(clamp(material.albedo, 0.0, 1.0), finish, material.emission, normal, to_eye, key);
    float opacity = clamp(material.opacity, 0.0, 1.0);
    vec3 light = mix(vec3(pow(BACKGROUND, 2.2)), pow(max(color, 1e-6), vec3(2.2)), opacity);
    return vec4(pow(light, vec3(1.0 / 2.2)) - BACKGROUND * (1.0 - opacity), opacity);
}
