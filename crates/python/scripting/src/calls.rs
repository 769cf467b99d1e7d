//! The calls that give a description, and perhaps some arrays.

use std::borrow::Cow;

use matgraph::material::{self, Content};
use matgraph::{Interval, Slice};
use matgraph_bake::memory::{self, Request, SetOptions};
use matgraph_bake::packing::{Preset, Sample, to_srgb};
use matgraph_bake::{Antialias, mip_sizes};
use matgraph_codegen::{Prefix, Shader, ShaderOptions, Target};
use serde_json::{Map, Value, json};

use crate::arguments::required;
use crate::{Arguments, Document, Error, error};

/// A call's results.
#[derive(Debug)]
pub struct Reply {
    /// All that is small.
    pub value: Value,
    /// The rest, in the order in which `value` describes them.
    pub arrays: Vec<Array>,
}

/// One large result.
#[derive(Debug)]
pub enum Array {
    /// Texels, or a file.
    Bytes(Vec<u8>),
    /// Pixels.
    Floats(Vec<f32>),
}

impl From<Value> for Reply {
    fn from(value: Value) -> Self {
        Self { value, arrays: Vec::new() }
    }
}

type GoOn<'a> = &'a (dyn Fn(f64) -> bool + Sync);

impl Document {
    /// Makes the call with this name. A bake asks `go_on` now and then, as [`Request::go_on`] says.
    pub fn call(&self, name: &str, arguments: &Arguments, go_on: GoOn) -> Result<Reply, Error> {
        let reply = match name {
            "describe" => self.describe(),
            "warnings" => Ok(error::list(&self.warnings()).into()),
            "text" => Ok(Value::from(self.graph().to_json()).into()),
            "bounds" => self.bounds(arguments),
            "image" => self.image(arguments, go_on),
            "preview" => self.preview(arguments, go_on),
            "bake" => self.bake(arguments, go_on),
            "shader" => self.shader(arguments, |atlas| atlas.png()),
            "live shader" => self.shader(arguments, |atlas| atlas.bytes(&atlas.uniforms)),
            _ => Err(Error::Argument(format!("there is no call `{name}`"))),
        };
        reply.map_err(|error| self.place(error))
    }

    fn describe(&self) -> Result<Reply, Error> {
        let (graph, program) = (self.graph(), self.program());
        let uniforms = program.uniforms(&self.settings)?;
        let mut values = uniforms.parameters.iter().copied();
        // By way of its shortest text, so that 0.2 does not show as 0.20000000298.
        let widened = |part: f32| part.to_string().parse().unwrap_or(f64::from(part));
        let parameters = program.parameters().iter().map(|parameter| {
            let parts: Vec<_> =
                values.by_ref().take(parameter.default.len()).map(widened).collect();
            (
                parameter.name.clone(),
                if let [only] = parts[..] { json!(only) } else { json!(parts) },
            )
        });
        let outputs =
            program.outputs().iter().map(|it| (it.name.clone(), it.channels.len().into()));
        Ok(Reply::from(json!({
            "name": graph.name,
            "domain": graph.domain.keyword(),
            "dimensions": graph.domain.dimensions(),
            "outputs": outputs.collect::<Map<_, _>>(),
            "parameters": parameters.collect::<Map<_, _>>(),
            "variants": graph.variants.keys().map(String::as_str).collect::<Vec<_>>(),
            "seed": uniforms.seed,
            "time": self.settings.time,
            "names_files": graph.files.paths().next().is_some(),
        })))
    }

    fn bounds(&self, arguments: &Arguments) -> Result<Reply, Error> {
        let sampling = self.sampling(arguments)?;
        let region = arguments.bounds(sampling.axes())?;
        arguments.finish()?;
        if region.iter().any(|[start, end]| start > end) {
            return Err(memory::Error::EmptyBounds.into());
        }
        let mut ranges = vec![Interval::ALL; sampling.channels()];
        sampling.sampler.bounds_f64(&region, &mut ranges);
        // JSON has no infinity.
        let ends = ranges.iter().flat_map(|range| [range.low, range.high]).collect();
        Ok(Reply { value: Value::Null, arrays: vec![Array::Floats(ends)] })
    }

    /// Reads the last of a call's options.
    fn request<'a>(&self, arguments: &Arguments, go_on: GoOn<'a>) -> Result<Request<'a>, Error> {
        let size = required("size", arguments.wholes("size", 2, 1..=memory::SIDE as i64)?)?;
        let bounds = arguments.bounds(2)?;
        let expected = || "\"auto\", \"off\" or a whole number".into();
        let antialias = arguments.read("antialias", expected, |value| match value.as_str() {
            Some("auto") => Some(Antialias::Auto),
            Some("off") => Some(Antialias::Off),
            _ => Some(Antialias::Supersample(value.as_u64()?.try_into().ok()?)),
        })?;
        let expected = || "an axis and a place on it, such as [\"y\", 3]".into();
        let slice = arguments.read("slice", expected, |value| {
            let [axis, place] = &value.as_array()?[..] else { return None };
            Some((Slice::ALL.into_iter().find(|it| axis == it.keyword())?, place.as_f64()?))
        })?;
        let corners = arguments.flag("corners")?;
        arguments.finish()?;
        Ok(Request {
            bounds: [bounds[0], bounds[1]],
            slice,
            corners,
            antialias: antialias.unwrap_or_default(),
            settings: self.settings.clone(),
            go_on,
            ..Request::new([size[0] as usize, size[1] as usize])
        })
    }

    fn image(&self, arguments: &Arguments, go_on: GoOn) -> Result<Reply, Error> {
        let (output, request) = (self.output(arguments)?, self.request(arguments, go_on)?);
        let image = request.images(self.graph(), &[output])?.swap_remove(0);
        Ok(Reply {
            value: shape(request.size, image.parts),
            arrays: vec![Array::Floats(image.values)],
        })
    }

    /// The graph's colour, or what stands in for it, as 8-bit sRGB.
    fn preview(&self, arguments: &Arguments, go_on: GoOn) -> Result<Reply, Error> {
        let request = self.request(arguments, go_on)?;
        let graph = material::with_color::<Error>(Cow::Borrowed(self.graph()), &self.settings)?;
        let graph = material::with_defaults(graph, |name| name == "albedo");
        let image = request.images(&graph, &["albedo".to_owned()])?.swap_remove(0);
        let bytes = image.values.iter().enumerate().map(|(index, value)| {
            let value = value.clamp(0.0, 1.0);
            (255.0 * if index % image.parts < 3 { to_srgb(value) } else { value }).round() as u8
        });
        Ok(Reply {
            value: shape(request.size, image.parts),
            arrays: vec![Array::Bytes(bytes.collect())],
        })
    }

    fn bake(&self, arguments: &Arguments, go_on: GoOn) -> Result<Reply, Error> {
        let options = SetOptions {
            preset: arguments
                .choice("preset", &Preset::ALL, Preset::keyword)?
                .unwrap_or(Preset::Gltf),
            mipmaps: arguments.flag("mipmaps")?,
            padded: arguments.flag("padded")?,
        };
        let request = self.request(arguments, go_on)?;
        let set = request.textures(self.graph(), options)?;
        let describe = |map: &memory::Map| {
            let sample = match map.sample {
                Sample::Byte => "uint8",
                Sample::Word => "uint16",
                Sample::Half => "float16",
                Sample::Float => "float32",
            };
            let levels = mip_sizes(request.size).take(map.levels.len());
            json!({
                "name": map.name,
                "type": sample,
                "srgb": map.content == Content::Color,
                "levels": levels.map(|size| shape(size, map.parts)).collect::<Value>(),
            })
        };
        let maps: Value = set.maps.iter().map(describe).collect();
        Ok(Reply {
            value: json!({ "maps": maps, "opaque": set.is_opaque, "cutout": set.is_cutout }),
            arrays: set.maps.into_iter().flat_map(|map| map.levels).map(Array::Bytes).collect(),
        })
    }

    /// A shader, with the texture that it reads as `encode` gives it.
    fn shader(
        &self,
        arguments: &Arguments,
        encode: fn(&matgraph_codegen::Atlas) -> Vec<u8>,
    ) -> Result<Reply, Error> {
        let target =
            required("target", arguments.choice("target", &Target::ALL, Target::keyword)?)?;
        let prefix = arguments.text("prefix")?.map(str::parse::<Prefix>).transpose();
        let names = |value: &Value| {
            value.as_array()?.iter().map(|name| name.as_str().map(str::to_owned)).collect()
        };
        let options = ShaderOptions {
            prefix: prefix.map_err(|error| Error::Argument(error.to_string()))?.unwrap_or_default(),
            outputs: arguments
                .read("outputs", || "a list of names".into(), names)?
                .unwrap_or_default(),
            origin: arguments.numbers("origin", 3)?.map(|place| [place[0], place[1], place[2]]),
            ..ShaderOptions::new(target)
        };
        arguments.finish()?;
        let shader = Shader::new(self.graph(), &self.settings, &options)?;
        let atlas = shader.atlas.as_ref().filter(|_| target != Target::Html);
        let too_costly = shader
            .exceeded_limit
            .map(|(limit, what)| format!("the shader is over the GPU's limit of {limit} {what}"));
        let frozen = shader.atlas.as_ref().and_then(|atlas| atlas.frozen());
        let notes = [too_costly, frozen, shader.fixed_by_origin.clone()];
        Ok(Reply {
            value: json!({
                "text": shader.text,
                "notes": notes.into_iter().flatten().collect::<Vec<_>>(),
                "too_costly": shader.exceeded_limit.is_some(),
                "buffers": atlas.map(|atlas| shape(atlas.size, 4)),
            }),
            arrays: atlas.map(encode).map(Array::Bytes).into_iter().collect(),
        })
    }
}

fn shape([width, height]: [usize; 2], channels: usize) -> Value {
    json!({ "width": width, "height": height, "channels": channels })
}
