// The shapes, the camera and the lights. A unit of length is one tile, and y is up.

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
    return displacement_at(graph_position(point), graph_axes(point.normal), time, vec3(spacing), parameters);
}
#else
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
    return orbit((is_sphere ? vec2(0.0, 8.0) : vec2(12.0, 54.0)) + turn);
}

// The radius that holds the displaced shape.
float shape_radius() {
    return is_sphere ? SPHERE_RADIUS + max(relief_range.y, 0.0) : length(vec2(0.71, 0.5 * (relief_range.y - relief_range.x)));
}

vec3 eye_position(mat3 axes) {
    float level = is_sphere ? 0.0 : 0.5 * (relief_range.x + relief_range.y);
    return vec3(0.0, level, 0.0) + axes[2] * shape_radius() * 3.8;
}

// A round lamp of a radius in radians, which spreads but keeps its energy when blurred.
float lamp(vec3 direction, vec3 towards, float radius, float blur) {
    float spread = radius * radius + blur * blur;
    return radius * radius / spread * exp(2.0 * (dot(direction, normalize(towards)) - 1.0) / spread);
}

// The light from a direction, less the key light.
vec3 surroundings(vec3 direction, float blur) {
    vec3 light = mix(vec3(0.08), vec3(0.15, 0.16, 0.18), smoothstep(-blur - 0.03, blur + 0.03, direction.y));
    light += 1.4 * lamp(direction, vec3(-0.5, 0.6, -0.65), 0.34, blur);
    light += 0.5 * lamp(direction, vec3(-0.65, -0.35, 0.7), 0.28, blur);
    light += vec3(1.7, 1.85, 2.1) * lamp(direction, vec3(1.0, 0.25, 0.2), 0.26, blur);
    return light + 1.2 * lamp(direction, vec3(0.1, 0.85, 0.7), 0.25, blur);
}

// Light as sRGB. Colours pass unchanged until they near white, and burn out beyond it.
vec3 developed(vec3 light) {
    vec4 both = vec4(light, max(max(light.r, light.g), max(light.b, 1e-6)));
    vec4 compressed = min(both, 1.0 - 0.0576 / (max(both, 0.76) - 0.52));
    float burn = 1.0 - 1.0 / (0.3 * (both.a - compressed.a) + 1.0);
    vec3 color = mix(light * compressed.a / both.a, compressed.rgb, burn);
    return mix(1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, 12.92 * color, lessThan(color, vec3(0.0031308)));
}

// GGX shading. The result is sRGB and opacity.
vec4 shade(Material material, vec3 normal, vec3 to_eye) {
    vec3 albedo = clamp(material.albedo, 0.0, 1.0);
    vec3 finish = clamp(vec3(material.ao, material.roughness, material.metallic), 0.0, 1.0);
    float occlusion = finish.x, roughness = finish.y, metallic = finish.z;
    // A bent normal can face away from the eye, where no visible surface does.
    normal = normalize(normal + to_eye * max(0.03 - dot(normal, to_eye), 0.0));
    float facing = clamp(dot(normal, to_eye), 0.001, 1.0);
    float width = roughness * roughness;

    vec3 reflectance = mix(vec3(0.04), albedo, metallic);
    vec3 specular = mix(reflectance, max(vec3(1.0 - roughness), reflectance), pow(1.0001 - facing, 5.0));
    vec3 diffuse = albedo * (1.0 - metallic) * (1.0 - specular);
    vec3 mirror = normalize(mix(reflect(-to_eye, normal), normal, width * width));
    vec3 light = diffuse * surroundings(normal, 0.9);
    light += specular * surroundings(mirror, 0.9 * (1.0 - exp(-2.6 * width)));
    light *= occlusion;

    vec3 key = orbit(is_sphere ? vec2(-56.0, 34.0) : vec2(-108.0, 38.0))[2];
    vec3 halfway = normalize(to_eye + key + 1e-6);
    float lit = max(dot(normal, key), 0.0), aligned = dot(normal, halfway);
    float square = width * width + 0.000625;
    float spread = aligned * aligned * (square - 1.0) + 1.0;
    float masking = mix(2.0 * lit * facing, lit + facing, sqrt(square)) + 1e-4;
    vec3 fresnel = mix(reflectance, vec3(1.0), pow(max(1.0 - dot(to_eye, halfway), 1e-4), 5.0));
    light += (diffuse + fresnel * square / (spread * spread) * 0.5 / masking) * lit * vec3(0.97, 0.95, 0.9);

    return vec4(developed(light + max(material.emission, 0.0)), clamp(material.opacity, 0.0, 1.0));
}

// The colour of a point of the shape.
vec4 color_at(Point point, vec3 to_eye, float time, POSITION footprint, Parameters parameters) {
    Material material = material_at(PLACE(graph_position(point), graph_axes(point.normal)), time, footprint, parameters);
    float side = is_sphere || to_eye.y > 0.0 ? 1.0 : -1.0;
    return shade(material, side * normalize(bent_normal(point, material.normal) + 1e-6), to_eye);
}
