//! Baking into Godot's images.

use godot::prelude::*;
use matgraph::{Graph, Slice};
use matgraph_bake::Antialias;
use matgraph_bake::memory::{Request, SetOptions};
use matgraph_bake::packing::{Preset, Sample};

use crate::image::image;
use crate::report::Outcome;
use crate::{settings, values};

/// The request, and whether it is for mipmaps.
fn read(
    graph: &Graph,
    size: Vector2i,
    options: &AnyDictionary,
) -> Outcome<(Request<'static>, bool)> {
    let side = |side: i32| values::whole(side.into(), "size").map(|side| side as usize);
    let (mut request, mut mipmaps) = (Request::new([side(size.x)?, side(size.y)?]), true);
    let keys = "bounds, slice, corners, antialias, mipmaps, ";
    request.settings = settings::read_with(graph, options, keys, |key, value| {
        match key {
            "bounds" => request.bounds = bounds(value)?,
            "slice" => request.slice = Some(slice(value)?),
            "corners" => request.corners = values::switch(value, key)?,
            "antialias" if values::switch(value, key)? => request.antialias = Antialias::Auto,
            "antialias" => request.antialias = Antialias::Off,
            "mipmaps" => mipmaps = values::switch(value, key)?,
            _ => return Ok(false),
        }
        Ok(true)
    })?;
    Ok((request, mipmaps))
}

fn bounds(value: &Variant) -> Outcome<[[f64; 2]; 2]> {
    let [left, top, right, bottom] = match value.try_to::<Rect2>() {
        Ok(Rect2 { position, size }) => {
            let [x, y, width, height] = [position.x, position.y, size.x, size.y].map(f64::from);
            [x, y, x + width, y + height]
        }
        Err(_) => values::parts(value, "bounds")?,
    };
    Ok([[left, right], [top, bottom]])
}

fn slice(value: &Variant) -> Outcome<(Slice, f64)> {
    let [axis, place] = values::parts(value, "slice")?;
    let across =
        [Slice::X, Slice::Y, Slice::Z].get(values::whole(axis, "slice")? as usize).copied();
    Ok((across.ok_or("`slice` must start with Vector3.AXIS_X, AXIS_Y or AXIS_Z")?, place))
}

/// One output, as linear floats.
pub(crate) fn output(
    graph: &Graph,
    name: String,
    size: Vector2i,
    options: &AnyDictionary,
) -> Outcome<Variant> {
    let (request, mipmaps) = read(graph, size, options)?;
    let baked = request.images(graph, std::slice::from_ref(&name))?;
    let [baked] = &baked[..] else { return Err(format!("`{name}` is not one output").into()) };
    let bytes = baked.values.iter().flat_map(|value| value.to_le_bytes()).collect();
    let image = image(request.size, Sample::Float, baked.parts, &[bytes]);
    if mipmaps {
        image.call("generate_mipmaps", &[]);
    }
    Ok(image)
}

/// A material's maps, and how to treat their alpha.
pub(crate) fn textures(
    graph: &Graph,
    size: Vector2i,
    options: &AnyDictionary,
) -> Outcome<VarDictionary> {
    let (request, mipmaps) = read(graph, size, options)?;
    let options = SetOptions { mipmaps, padded: true, ..SetOptions::new(Preset::Godot) };
    let set = request.textures(graph, options)?;
    let mut maps = VarDictionary::new();
    for map in set.maps {
        maps.set(map.name.as_str(), &image(request.size, map.sample, map.parts, &map.levels));
    }
    Ok(vdict! { "maps" => &maps, "is_opaque" => set.is_opaque, "is_cutout" => set.is_cutout })
}
