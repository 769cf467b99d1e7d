//! All of a shader's buffers as one texture.
//!
//! One texture takes one binding in every engine, however many buffers a graph has. Its four bytes a
//! texel hold a float's bits, so a shader reads exactly what the CPU does, on any device.

use std::fmt::Write;

use matgraph::pipeline::{Buffer, sources};
use matgraph::program::Source;
use matgraph::{Program, Sampler, Uniforms};

use crate::Error;
use crate::names::{quoted, setting_names};

/// The texture that a shader reads its images and filters from.
///
/// It must be loaded as plain RGBA8: not as sRGB, and neither compressed, flipped, premultiplied nor
/// resized.
#[derive(Clone, Debug)]
pub struct Atlas {
    /// Its width and height.
    pub size: [usize; 2],
    /// The settings that it was made for.
    pub uniforms: Uniforms,
    /// Each buffer, with its top left corner.
    places: Vec<(Buffer, [usize; 2])>,
    /// The programs that read it.
    programs: Vec<Program>,
}

impl Atlas {
    /// The most texels along a side, which is as many as a desktop GPU takes.
    pub const LONGEST_SIDE: usize = 16_384;

    /// Lays out the buffers of some programs of one graph, if they read any. Nothing is built yet.
    pub fn new(programs: &[&Program], uniforms: &Uniforms) -> Result<Option<Self>, Error> {
        let mut buffers: Vec<Buffer> = Vec::new();
        for buffer in programs.iter().flat_map(|program| program.buffers()) {
            if buffers.iter().all(|known| known.signature() != buffer.signature()) {
                buffers.push(buffer.clone());
            }
        }
        buffers.sort_by_key(|buffer| std::cmp::Reverse(buffer.size()[1]));
        let widths = buffers.iter().scan(0, |width, buffer| {
            *width += buffer.size()[0];
            Some(*width)
        });
        let layouts = widths.map(|width| shelves(&buffers, width));
        let Some((size, corners)) =
            layouts.min_by_key(|([width, height], _)| (*width.max(height), width * height))
        else {
            return Ok(None);
        };
        if size[0].max(size[1]) > Self::LONGEST_SIDE {
            return Err(Error::AtlasTooLarge { size });
        }
        let (places, programs) =
            (buffers.into_iter().zip(corners), programs.iter().copied().cloned());
        Ok(Some(Self {
            size,
            uniforms: uniforms.clone(),
            places: places.collect(),
            programs: programs.collect(),
        }))
    }

    /// A buffer's number, and its top left corner.
    pub(crate) fn place(&self, buffer: &Buffer) -> (usize, [usize; 2]) {
        let number = self.places.iter().position(|place| place.0.signature() == buffer.signature());
        number
            .map(|number| (number, self.places[number].1))
            .expect("it holds its programs' buffers")
    }

    /// The name of a node that it holds a buffer of.
    pub fn first_node(&self) -> &str {
        &self.places[0].0.pass.node
    }

    /// The time, the seed and the parameters, as far as its texels depend on them.
    pub fn sources(&self) -> Vec<Source> {
        sources(&self.places.iter().map(|place| place.0.clone()).collect::<Vec<_>>())
    }

    /// Those settings by name, in a sentence. A shader's own values of them do not reach the buffers.
    pub fn frozen(&self) -> Option<String> {
        Some(format!(
            "The buffers have frozen {}.",
            setting_names(&self.programs[0], &self.uniforms, &self.sources())?
        ))
    }

    /// Comment lines that say what it holds, with `recipe` for binding it.
    pub(crate) fn comment(&self, recipe: &str) -> String {
        let mut nodes: Vec<String> =
            self.places.iter().map(|place| quoted(&place.0.pass.node)).collect();
        nodes.sort();
        nodes.dedup();
        let [width, height] = self.size;
        let mut text = format!(
            "//\n// It reads {} from one texture of {width} x {height}.\n",
            nodes.join(", ")
        );
        recipe
            .lines()
            .chain(self.frozen().as_deref())
            .for_each(|line| _ = writeln!(text, "// {line}"));
        text
    }

    /// Builds the buffers at these settings, and gives the texels as RGBA8, from the top row down.
    pub fn bytes(&self, uniforms: &Uniforms) -> Vec<u8> {
        let mut bytes = vec![0; 4 * self.size[0] * self.size[1]];
        let mut samplers: Vec<Sampler> = self.programs.iter().map(Sampler::new).collect();
        samplers.iter_mut().for_each(|sampler| sampler.set_uniforms(uniforms.clone()));
        for (buffer, plane) in
            samplers.iter().flat_map(|it| it.program().buffers().iter().zip(it.planes()))
        {
            let [left, top] = self.place(buffer).1;
            let lines = bytes.as_chunks_mut().0.chunks_mut(self.size[0]).skip(top);
            for (line, row) in lines.zip(plane.texels().chunks(plane.size()[0])) {
                line[left..]
                    .iter_mut()
                    .zip(row)
                    .for_each(|(texel, value)| *texel = value.to_le_bytes());
            }
        }
        bytes
    }

    /// Builds the buffers, and gives the texture as a PNG file.
    pub fn png(&self) -> Vec<u8> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.size[0] as u32, self.size[1] as u32);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fast);
        let written = encoder
            .write_header()
            .and_then(|mut it| it.write_image_data(&self.bytes(&self.uniforms)));
        written.map(|()| file).expect("writing to memory does not fail")
    }
}

/// Puts buffers, tallest first, in rows of up to `width`. Gives the whole size and each corner.
fn shelves(buffers: &[Buffer], width: usize) -> ([usize; 2], Vec<[usize; 2]>) {
    let (mut size, mut next) = ([0; 2], [0; 2]);
    let corners = buffers.iter().map(|buffer| {
        if next[0] + buffer.size()[0] > width {
            next = [0, size[1]];
        }
        let corner = next;
        next[0] += buffer.size()[0];
        size = [size[0].max(next[0]), size[1].max(next[1] + buffer.size()[1])];
        corner
    });
    let corners = corners.collect();
    (size, corners)
}
