//// literals
float shade(vec2 p) { return p.x * 1. + .5 * p.y + 2e-3f - 1.5E+1 * 0.01 + 0x10 / 32.0 + float(010); }

//// integers where floats are meant
vec3 shade(vec2 p) { float a = 2; vec2 q = p * 3 + 1; return vec3(pow(abs(q.x), 2), a / 4, max(q.y, 0)); }

//// whole-number division
vec4 shade(vec2 p) {
    int n = int(abs(p.x) * 9.0), m = int(p.y * 4.0);
    return vec4(n / 2, n % 3, float(m), 7 / 2);
}

//// comments and constants
#define TAU 6.2831853 // a whole turn
#define WAVES 3.0
const float DEPTH = 0.25 * 2.0; /* of the
   troughs */
float shade(vec2 p) { return DEPTH * sin(TAU * WAVES * p.x * 0.25); }

//// macros with arguments
#define SQUARE(x) ((x) * (x))
#define FALL(a, b) exp(-SQUARE(a) - SQUARE(b))
#ifdef MISSING
#define GAIN 0.0
#else
#define GAIN 2.0
#endif
float shade(vec2 p) { return GAIN * FALL(p.x - 0.2, p.y); }

//// compound assignment
vec2 shade(vec2 p) { p += 0.5; p *= vec2(2.0, 3.0); p /= 4.0; p -= p.yx * 0.25; return p; }

//// assignment to swizzles
vec4 shade(vec2 p) {
    vec4 c = vec4(0.0);
    c.zx = p; c.g = 0.25; c.wy += p.yy; c.st = c.ts; c.rgb *= c.bgr;
    return c;
}

//// increments and the comma
vec3 shade(vec2 p) {
    float a = p.x, b = a++ * 2.0, c = --a + 1.0;
    int i, j;
    for (i = 0, j = 5; i < j; i++, j--) c += float(i * j) * p.y;
    return vec3(a, b, c);
}

//// parameters in and out
void polar(in vec2 p, out float radius, out float angle) { radius = length(p); angle = atan(p.y, p.x); }
void fold(inout vec2 p) { p = abs(p) - 0.3; if (p.x < p.y) p = p.yx; }
vec4 shade(vec2 p) { float r, a; fold(p); polar(p + vec2(0.7, 0.0), r, a); return vec4(p, r, a); }

//// results into parts
void halves(float x, out float low, inout vec2 rest) { low = x * 0.5; rest += x; }
vec3 shade(vec2 p) { vec3 v = vec3(1.0, 2.0, 3.0); halves(p.x, v.y, v.zx); return v; }

//// overloads and prototypes
float weigh(vec2 v);
float weigh(float x) { return x * x; }
float shade(vec2 p) { return weigh(p) + weigh(p.x); }
float weigh(vec2 v) { return weigh(v.x) - 0.5 * weigh(v.y); }

//// early returns
float shade(vec2 p) {
    if (p.x < -0.5) return 0.1;
    float y = p.y * 2.0;
    if (y > 1.0) { if (p.x > 0.5) return y; y -= 3.0; } else if (y < -1.0) return p.x;
    return y * p.x;
}

//// conditions
vec4 shade(vec2 p) {
    bool left = p.x < 0.1, low = p.y >= 0.3;
    return vec4(left && low ? 1.0 : 0.0, float(left || !low), left ^^ low ? p.x : p.y, left == low ? 2 : 3);
}

//// short circuits
float count = 0.0;
bool noted(bool truth) { count += 1.0; return truth; }
vec2 shade(vec2 p) {
    bool both = noted(p.x > 0.2) && noted(p.y > 0.2) || noted(p.x < -0.6);
    float picked = p.y < 0.4 ? (count *= 2.0) : 0.5;
    return vec2(count + picked, both);
}

//// break and continue
vec2 shade(vec2 p) {
    float sum = 0.0, turns = 0.0;
    for (int i = 0; i < 12; ++i) {
        if (float(i) * 0.1 > abs(p.x) + 0.03) break;
        if (i == 2 || p.y > float(i) * 0.21 + 0.01) continue;
        sum += float(i); turns++;
    }
    return vec2(sum, turns);
}

//// nested loops with a return
float shade(vec2 p) {
    for (int y = -2; y <= 2; y++)
        for (float x = -2.0; x <= 2.0; x += 1.0)
            if (distance(p, vec2(x, y) * 0.7) < 0.31) return x + 5.0 * float(y);
    return -20.0;
}

//// while and do
float shade(vec2 p) {
    float scale = 1.0, sum = 0.0;
    while (scale < 9.0) { sum += cos(p.x * scale) / scale; scale *= 2.0; }
    do { sum += p.y * scale; scale *= 0.25; } while (scale > 0.5);
    return sum;
}

//// shadowing
float size = 3.0;
float shade(vec2 p) { float a = size; { float size = p.x; a += size; { float a = 7.0; size *= a; } a += size; } return a + size; }

//// arrays
const vec3 COLORS[3] = vec3[](vec3(0.9, 0.2, 0.1), vec3(0.1, 0.6, 0.3), vec3(0.2, 0.3, 0.8));
vec4 shade(vec2 p) {
    float weights[4];
    for (int i = 0; i < weights.length(); i++) weights[i] = p.x * float(i);
    int pick = int(clamp(p.y + 1.4, 0.0, 2.5));
    weights[pick] = 9.0;
    return vec4(COLORS[pick], weights[1] + weights[3] + p[pick / 2]);
}

//// a turn by mat2
mat2 turn(float angle) { float s = sin(angle), c = cos(angle); return mat2(c, -s, s, c); }
vec4 shade(vec2 p) { vec2 q = p; q *= turn(0.6); return vec4(turn(p.x) * p, q); }

//// mat3
vec4 shade(vec2 p) {
    mat3 m = mat3(vec3(2.0, p * 0.3), 0.1, 3.0, p.x * 0.2, vec3(0.2, -0.4, 2.5));
    m[1].x += 0.3;
    return vec4(inverse(m) * vec3(p, 1.0) + (transpose(m) * m * 0.1)[2], determinant(mat2(m) + mat2(0.5)));
}

//// a 4 x 4 cubic
const mat4 CATMULL = mat4(0, 2, 0, 0, -1, 0, 1, 0, 2, -5, 4, -1, -1, 3, -3, 1) * 0.5;
float knot(vec2 cell) { return cos(cell.x * 1.7 + 0.4) * sin(cell.y * 0.9 + cell.x); }
vec4 weights(float t) { return CATMULL * vec4(1.0, t, t * t, t * t * t); }
float shade(vec2 p) {
    vec2 cell = floor(p * 2.0), t = fract(p * 2.0);
    vec4 across = weights(t.x), down = weights(t.y);
    float sum = 0.0;
    for (int j = 0; j < 4; j++)
        for (int i = 0; i < 4; i++) sum += across[i] * down[j] * knot(cell + vec2(i - 1, j - 1));
    return sum;
}

//// value noise with a sine hash
float hash(float n) { return fract(sin(n) * 43758.5453); }
float shade(vec2 p) {
    vec2 cell = floor(p * 2.0), f = fract(p * 2.0);
    f = f * f * (3.0 - 2.0 * f);
    float n = cell.x + cell.y * 17.0;
    return mix(mix(hash(n), hash(n + 1.0), f.x), mix(hash(n + 17.0), hash(n + 18.0), f.x), f.y);
}

//// a hash by squares
vec3 permute(vec3 x) { return mod((x * 34.0 + 1.0) * x + 0.5, 289.0) - 0.5; }
vec3 shade(vec2 p) { vec2 cell = floor(p * 5.0); return permute(permute(cell.x + vec3(0, 1, 2)) + cell.y) / 289.0; }

//// a box and a segment
float box(vec2 p, vec2 extent) { vec2 d = abs(p) - extent; return length(max(d, 0.0)) + min(max(d.x, d.y), 0.0); }
float segment(vec2 p, vec2 a, vec2 b) {
    p -= a; b -= a;
    return length(p - b * clamp(dot(p, b) / dot(b, b), 0.0, 1.0));
}
vec2 shade(vec2 p) { return vec2(box(p, vec2(0.6, 0.3)), segment(p, vec2(-0.4, 0.2), vec2(0.9, -0.5))); }

//// a smooth union
float join(float a, float b, float k) { float h = max(k - abs(a - b), 0.0) / k; return min(a, b) - h * h * k * 0.25; }
float shade(vec2 p) {
    float ring = abs(length(p) - 0.8) - 0.1, disc = distance(p, vec2(0.5)) - 0.3;
    return 1.0 - smoothstep(-0.2, 0.4, join(ring, disc, 0.3));
}

//// a marched torus
float torus(vec3 p) { return length(vec2(length(p.xy) - 1.0, p.z)) - 0.4; }
float shade(vec2 p) {
    float depth = 0.0;
    for (int step = 0; step < 10; step++) {
        float gap = torus(vec3(p, depth - 2.0));
        depth += gap * 0.8;
        if (depth > 2.0) return 2.0;
    }
    return depth;
}

//// a cosine palette
vec3 palette(float t, vec3 base, vec3 swing, vec3 rate, vec3 phase) { return base + swing * cos(6.28318 * (rate * t + phase)); }
vec3 shade(vec2 p) { return palette(length(p), vec3(.5), vec3(.5), vec3(1, 1, .5), vec3(.8, .9, .3)); }

//// hue to colour
vec3 shade(vec2 p) {
    vec3 wheel = clamp(abs(mod(p.x * 6.0 + vec3(0.0, 4.0, 2.0), 6.0) - 3.0) - 1.0, 0.0, 1.0);
    return pow(mix(vec3(1.0), wheel, fract(p.y) * 0.9), vec3(2.2));
}

//// rounding
vec4 shade(vec2 p) { p = p * 3.0 + 0.013; return vec4(floor(p.x) + ceil(p.y), trunc(p.x) + round(p.y), sign(p.x) * roundEven(floor(p.y * 2.0) * 0.5), mod(p.x, -0.7)); }

//// exponentials
vec4 shade(vec2 p) { float x = abs(p.x) + 0.1; return vec4(exp(p.y) + exp2(p.y), log(x) + log2(x), sqrt(x), inversesqrt(x)); }

//// trigonometry
vec4 shade(vec2 p) { p *= 0.4; return vec4(tan(p.x * 0.5), asin(clamp(p.x, -0.9, 0.9)) + 2.0 * acos(clamp(p.y, -0.9, 0.9)), atan(p.y * 5.0), degrees(p.x) * 0.01 + radians(p.y * 90.0)); }

//// hyperbolic functions
vec4 shade(vec2 p) { return vec4(sinh(p.x) + cosh(p.y), tanh(p.x * 3.0), asinh(p.y) + acosh(abs(p.x) + 1.5), atanh(clamp(p.y * 0.3, -0.9, 0.9))); }

//// reflection and refraction
vec4 shade(vec2 p) {
    vec3 n = normalize(vec3(p, 1.0)), ray = normalize(vec3(0.3, -0.2, -1.0));
    return vec4(reflect(ray, n) + refract(ray, n, 0.7) + cross(n, ray), faceforward(n, ray, vec3(p.yx, 0.13)).z);
}

//// vectors of truths
vec4 shade(vec2 p) {
    bvec2 low = lessThan(p, vec2(0.21, -0.33));
    return vec4(mix(p, vec2(5.0), low), any(low), all(not(low)) || ivec2(p * 1.3) == ivec2(0, -1));
}

//// steps
vec4 shade(vec2 p) { return vec4(step(0.23, p), smoothstep(vec2(-1.0, 0.0), vec2(1.0, 0.5), p)); }

//// octaves of waves
float shade(vec2 p) {
    const mat2 TURN = mat2(1.6, 1.2, -1.2, 1.6);
    float sum = 0.0, weight = 0.5;
    for (int octave = 0; octave < 4; octave++) { sum += weight * sin(p.x) * sin(p.y); p = TURN * p; weight *= 0.5; }
    return sum;
}

//// an escape count
float shade(vec2 p) {
    vec2 z = vec2(0.0);
    int turn = 0;
    for (; turn < 8; turn++) {
        z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + p * 0.6;
        if (dot(z, z) > 4.1) break;
    }
    return float(turn) / 8.0;
}
