//! A surface in WGSL, which no complete shader uses, as an engine would embed it.

use matgraph::{Domain, Settings};
use matgraph_codegen::{Language, ShaderOptions, Surface, SurfaceOptions, Target, shader};
use naga::valid::{Capabilities, ValidationFlags, Validator};

#[test]
fn one_caller_fits_every_graph_of_a_domain() {
    let prefix = "rock_".parse().unwrap();
    let options = SurfaceOptions {
        language: Language::Wgsl,
        prefix,
        unroll: false,
        every_output: true,
        origin: None,
    };
    for (domain, place) in [(Domain::Tile, "at.xy"), (Domain::Volume, "at.xyz, normalize(at.xyz)")]
    {
        let footprint = format!("vec{}f(0.01)", domain.dimensions());
        let caller = format!(
            "@group(0) @binding(0) var<uniform> given: rock_Parameters;
             @fragment fn main(@location(0) at: vec4f) -> @location(0) vec4f {{
                 let found = rock_material_at({place}, at.w, {footprint}, given);
                 let relief = rock_displacement_at({place}, at.w, {footprint}, given);
                 let rest = found.opacity + found.roughness + found.metallic + found.ao;
                 return vec4f(found.albedo + found.normal + found.emission, rest + relief + f32(given.seed));
             }}"
        );
        for node in matgraph::nodes::ALL.iter().filter(|node| node.name.ends_with("_noise")) {
            let mut graph = node.example();
            graph.domain = domain;
            let noise = graph.main.outputs()["value"].clone();
            graph.main.set_output("height", noise).unwrap();
            let surface = Surface::new(&graph, &Settings::default(), &options).unwrap();
            assert!(surface.has("normal") && !surface.has("opacity"));
            assert_eq!((surface.seed, surface.time), (Some(0), None));

            let text = surface.types + &surface.defaults + &surface.functions + &caller;
            let module = naga::front::wgsl::parse_str(&text)
                .unwrap_or_else(|error| panic!("{}", error.emit_to_string(&text)));
            Validator::new(ValidationFlags::all(), Capabilities::empty())
                .validate(&module)
                .unwrap();
        }
    }
}

#[test]
fn every_shader_has_a_unit_normal_that_is_flat_where_it_has_no_length() {
    let text = |normal: &str, target| {
        let graph =
            format!(r#"{{ "matgraph": 1, "nodes": {{}}, "outputs": {{ "normal": {normal} }} }}"#);
        shader(&graph.parse().unwrap(), &Settings::default(), &ShaderOptions::new(target)).unwrap()
    };
    for target in Target::ALL {
        assert!(text("[0, 0, 0]", target) == text("[0, 0, 1]", target), "{target:?}");
        assert!(text("[4, 0, 0]", target) == text("[1, 0, 0]", target), "{target:?}");
        assert!(text("[1, 0, 0]", target) != text("[0, 0, 1]", target), "{target:?}");
    }
}
