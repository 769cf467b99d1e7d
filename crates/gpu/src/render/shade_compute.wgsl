// shade.wgsl's lighting as a compute shader. A data-centre GPU runs fragment shaders on only a few of its cores.

@group(2) @binding(0) var earlier: texture_2d<f32>;
@group(2) @binding(1) var mean: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(16, 8)
fn shade_compute(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(mean);
    if all(id.xy < size) {
        let pixel = vec2f(id.xy) + 0.5;
        let color = shaded(Screen(vec4f(pixel, 0.5, 1.0), (2.0 * pixel / vec2f(size) - 1.0) * vec2f(1.0, -1.0)));
        let before = select(textureLoad(earlier, id.xy, 0), color, scene.weight == 1.0);
        textureStore(mean, id.xy, mix(before, color, scene.weight));
    }
}
