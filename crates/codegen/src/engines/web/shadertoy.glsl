// The point of the undisplaced shape that lies under a position.
Point point_under(vec3 position) {
    vec3 way = normalize(position);
    vec2 on_sphere = vec2(0.5 + atan(way.x, way.z) / (2.0 * PI), acos(clamp(way.y, -1.0, 1.0)) / PI);
    return point_at(is_sphere ? on_sphere : position.xz + 0.5);
}

void mainImage(out vec4 color, in vec2 pixel) {
    Parameters parameters = default_parameters();
    float time = start_time + iTime;
    vec2 drag = iMouse.x > 0.0 ? 0.5 - iMouse.xy / iResolution.xy : vec2(0.0);
    mat3 axes = camera_axes(drag * vec2(360.0, 70.0));
    float pixel_angle = 2.0 * LENS / min(iResolution.x, iResolution.y);
    vec3 eye = eye_position(axes);
    vec3 ray = axes * normalize(vec3((pixel - 0.5 * iResolution.xy) * pixel_angle, -1.0));

    // March along the ray by a part of the gap to the surface: a smaller part after each overshoot.
    float travelled = 2.8 * shape_radius(), stride = 0.7, gap = 1.0;
    Point point;
    for (int turn = 0; turn < 48 && abs(gap) > 0.0005 && travelled < 5.0 * shape_radius(); turn++) {
        vec3 position = eye + ray * travelled;
        point = point_under(position);
        float next = dot(position - point.position, point.normal);
        if (displace) {
            next -= next > relief_range.y + 0.1 ? relief_range.y : relief_at(point, time, 0.004, parameters);
        }
        stride *= next * gap < 0.0 ? 0.6 : 1.0;
        gap = next;
        travelled += gap * stride;
    }

    color = vec4(vec3(BACKGROUND), 1.0);
    if (abs(gap) < 0.02 && (is_sphere || point.uv == clamp(point.uv, 0.0, 1.0))) {
        float footprint = travelled * pixel_angle / sqrt(max(abs(dot(ray, point.normal)), 0.1));
        vec4 surface = color_at(point, -ray, time, POSITION(footprint), parameters);
        color.rgb = surface.rgb + color.rgb * (1.0 - surface.a);
    }
}
