//! The resource that a graph file is imported as.

#![expect(unreachable_pub, reason = "`#[var]` writes public accessors")]

use std::path::Path;
use std::sync::Arc;

use godot::global::Error;
use godot::prelude::*;
use matgraph::{Graph, Options, Problems};

use crate::files::GodotSources;
use crate::report::{Outcome, report, status};
use crate::sampler::MatgraphSampler;
use crate::shader::MatgraphShader;
use crate::{bake, settings};

/// A procedural material or field, as a `.matgraph.json` file is imported.
///
/// It holds the graph's libraries and images too. Any thread may sample or bake it. Give it to a
/// [MatgraphInstance] to set its parameters in the inspector.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub(crate) struct Matgraph {
    base: Base<Resource>,
    /// The graph as the text of one packed file, which is what the resource saves.
    #[var(set = set_source, usage_flags = [STORAGE])]
    source: GString,
    graph: Option<Arc<Graph>>,
    files: PackedStringArray,
    error: GString,
}

impl Matgraph {
    fn graph(&self) -> Outcome<Arc<Graph>> {
        Ok(self.graph.clone().ok_or("this Matgraph is empty, since no graph was loaded into it")?)
    }

    /// Takes the graph that `read` gives for the file at `path`, or keeps the present one.
    fn load(
        &mut self,
        path: &GString,
        read: impl FnOnce(&GodotSources, &Path) -> Result<Graph, Problems>,
    ) -> Error {
        let (sources, path) = (GodotSources::default(), path.to_string());
        let graph = read(&sources, path.as_ref()).and_then(|graph| graph.pack(&sources, &path));
        self.files = sources.asked.take().iter().map(GString::from).collect();
        status(Error::ERR_PARSE_ERROR, || {
            let place = if path.is_empty() { String::new() } else { format!("{path}: ") };
            let graph = graph.map_err(|problems| {
                let lines = problems.0.iter().map(|problem| format!("{place}{problem}"));
                let message = lines.collect::<Vec<_>>().join("\n");
                self.error = GString::from(&message);
                message
            })?;
            self.replace(GString::from(&graph.to_json()), Some(graph));
            Ok(())
        })
    }

    fn replace(&mut self, source: GString, graph: Option<Graph>) {
        (self.source, self.graph, self.error) = (source, graph.map(Arc::new), GString::new());
        self.base_mut().emit_changed();
    }
}

#[godot_api]
impl Matgraph {
    /// Follows each output with the slopes of its parts along each axis.
    #[constant]
    pub(crate) const GRADIENT: u32 = 1;

    /// Filters out what is finer than a grid's spacing. Points stay exact.
    #[constant]
    pub(crate) const ANTIALIAS: u32 = 2;

    /// Each point goes on, after its position, with the parameters that have `varies`.
    #[constant]
    pub(crate) const VARYING: u32 = 4;

    /// Each point ends with what the outputs use of `geometry`: the position (only for a 2D graph),
    /// the normal and the colour.
    #[constant]
    pub(crate) const GEOMETRY: u32 = 8;

    /// Adds the outputs that a [MatgraphMaterial] makes up, such as a `displacement` from `height`.
    #[constant]
    pub(crate) const DRAWN: u32 = 16;

    /// Reads a graph file that is not imported, such as a mod's, with the files that it names. If
    /// that fails, the resource stays as it was.
    #[func]
    fn load_file(&mut self, path: GString) -> Error {
        self.load(&path, |sources, path| Graph::load(sources, path))
    }

    /// The same for a file's text. The files that it names are looked for from beside `path`.
    #[func]
    fn load_text(&mut self, text: GString, #[opt(default = "")] path: GString) -> Error {
        self.load(&path, |sources, path| Graph::from_text(&text.to_string(), sources, path))
    }

    #[func]
    fn set_source(&mut self, source: GString) {
        let graph = (!source.is_empty()).then(|| source.to_string().parse::<Graph>());
        report(|| {
            self.replace(source, graph.transpose()?);
            Ok(())
        });
    }

    /// Why the latest load failed, with the place of each problem, or "".
    #[func]
    fn get_error_message(&self) -> GString {
        self.error.clone()
    }

    /// The paths that the latest load read, or failed to read.
    #[func]
    fn get_files(&self) -> PackedStringArray {
        self.files.clone()
    }

    /// Whether no graph has been loaded into it.
    #[func]
    fn is_empty(&self) -> bool {
        self.graph.is_none()
    }

    /// The numbers in a position: 2, or 3 in a volume.
    #[func]
    fn get_dimensions(&self) -> i64 {
        report(|| Ok(self.graph()?.domain.dimensions() as i64))
    }

    /// Whether it repeats every 1.0.
    #[func]
    fn is_tiled(&self) -> bool {
        report(|| Ok(self.graph()?.domain.is_tiled()))
    }

    /// The number of parts of each output, by its name, in the file's order.
    #[func]
    fn get_outputs(&self) -> VarDictionary {
        report(|| {
            let mut outputs = VarDictionary::new();
            for output in self.graph()?.compile(&Options::default())?.outputs() {
                outputs.set(output.name.as_str(), output.channels.len() as i64);
            }
            Ok(outputs)
        })
    }

    /// For each parameter's name, its `default`, `parts`, `is_whole` and `varies`, and those of
    /// `min`, `max`, `section` and `note` that the file gives.
    #[func]
    fn get_parameters(&self) -> VarDictionary {
        report(|| {
            let (graph, mut all) = (self.graph()?, VarDictionary::new());
            for (name, parameter) in &graph.main.parameters {
                let default = parameter.default.numbers();
                let mut entry = vdict! {
                    "default" => &settings::shown(&graph, name, &default),
                    "parts" => default.len() as i64,
                    "is_whole" => parameter.is_whole,
                    "varies" => parameter.varies,
                };
                for (key, end) in [("min", parameter.min), ("max", parameter.max)] {
                    end.into_iter().for_each(|end| entry.set(key, end));
                }
                for (key, text) in [("section", &parameter.section), ("note", &parameter.note)] {
                    text.iter().for_each(|text| entry.set(key, text.as_str()));
                }
                all.set(name.as_str(), &entry);
            }
            Ok(all)
        })
    }

    /// For each variant's name, the values that all the parameters have in it.
    #[func]
    fn get_variants(&self) -> VarDictionary {
        report(|| {
            let (graph, mut all) = (self.graph()?, VarDictionary::new());
            for variant in graph.variants.keys() {
                let (mut applied, mut values) = (Graph::clone(&graph), VarDictionary::new());
                applied.apply_variant(variant)?;
                for (name, it) in &applied.main.parameters {
                    values
                        .set(name.as_str(), &settings::shown(&graph, name, &it.default.numbers()));
                }
                all.set(variant.as_str(), &values);
            }
            Ok(all)
        })
    }

    /// Compiles these outputs for the CPU, or all if there are none. `flags` are constants of this
    /// class, joined by `|`.
    #[func]
    fn create_sampler(
        &self,
        outputs: PackedStringArray,
        #[opt(default = 0)] flags: i64,
    ) -> Option<Gd<MatgraphSampler>> {
        report(|| Ok(Some(Gd::from_object(MatgraphSampler::new(self.graph()?, &outputs, flags)?))))
    }

    /// Writes the spatial shader that a [MatgraphMaterial] draws with.
    #[func]
    fn create_shader(&self) -> Option<Gd<MatgraphShader>> {
        report(|| Ok(Some(Gd::from_object(MatgraphShader::new(self.graph()?)?))))
    }

    /// Bakes an output into an `Image` of linear floats, on all cores.
    ///
    /// `options` may have the keys of [method MatgraphSampler.set_settings], and `bounds` (a `Rect2`, or
    /// an array of x0, y0, x1 and y1), `slice` (an array of a volume's axis and a place on it),
    /// `corners` (false), `antialias` (true) and `mipmaps` (true).
    #[func(gd_self)]
    fn bake_image(
        this: Gd<Self>,
        output: GString,
        size: Vector2i,
        options: AnyDictionary,
    ) -> Variant {
        // A reload need not wait for the bake, since only this line borrows the resource.
        let graph = this.bind().graph();
        report(|| bake::output(&*graph?, output.to_string(), size, &options))
    }

    /// Bakes a material, with the options of [method bake_image]. The result has `is_opaque`,
    /// `is_cutout` and `maps`: an `Image` for `albedo`, `orm`, and each other output.
    #[func(gd_self)]
    fn bake_textures(this: Gd<Self>, size: Vector2i, options: AnyDictionary) -> VarDictionary {
        let graph = this.bind().graph();
        report(|| bake::textures(&*graph?, size, &options))
    }
}
