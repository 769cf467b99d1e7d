//! SVG files, through resvg.

use std::sync::{Arc, Mutex, PoisonError};

use matgraph_ir::pipeline::Threads;
use resvg::tiny_skia::{PixmapMut, PremultipliedColorU8, Transform};
use resvg::usvg::{Font, FontData, FontKey, FontResolver, Options, Resolvers, Tree};

use super::{Raster, Samples};

/// Gives one font for all text, so that a graph looks the same on every machine, and notes the first
/// thing that the document needs and cannot have.
struct Resources {
    font: FontData,
    fault: Mutex<Option<String>>,
}

impl Resources {
    fn fail<T>(&self, fault: String) -> Option<T> {
        self.fault.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert(fault);
        None
    }
}

impl FontResolver for Resources {
    fn select_font(&self, _: &Font) -> Option<FontKey> {
        Some(FontKey(0))
    }

    fn select_fallback(&self, letter: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        self.fail(format!("the font has no `{}`", letter.escape_debug()))
    }

    fn load(&self, _: FontKey) -> Option<FontData> {
        Some(self.font.clone())
    }
}

/// Reads a document. It touches no disk. With no `font`, text is set in Inter.
pub(super) fn parse(bytes: &[u8], font: Option<Arc<[u8]>>) -> Result<Tree, String> {
    let built_in = || FontData::new(damascene_fonts_inter::INTER_VARIABLE, 0);
    let font = font.map_or_else(built_in, |font| FontData::new(font, 0));
    let resources = Resources { font, fault: Mutex::default() };
    let tree = {
        let mut resolvers = Resolvers { font: &resources, ..Resolvers::default() };
        resolvers.image_href.resolve_string = Box::new(|link, _, _| {
            resources.fail(format!(
                "it links to `{}`, which must be embedded in it",
                link.escape_debug()
            ))
        });
        Tree::from_data(bytes, &Options::default(), &resolvers)
    };
    let tree = tree.map_err(|error| format!("it is damaged or cut short: {error}"))?;
    resources.fault.into_inner().unwrap_or_else(PoisonError::into_inner).map_or(Ok(tree), Err)
}

/// The whole document, stretched to `size`.
pub(super) fn draw(tree: &Tree, size: [usize; 2], threads: Threads) -> Raster {
    let scale = [size[0] as f32 / tree.size().width(), size[1] as f32 / tree.size().height()];
    draw_with(tree, Transform::from_scale(scale[0], scale[1]), size, threads)
}

pub(super) fn draw_with(
    tree: &Tree,
    transform: Transform,
    size: [usize; 2],
    threads: Threads,
) -> Raster {
    let mut bytes = vec![0; 4 * size[0] * size[1]];
    if let Some(mut pixels) = PixmapMut::from_bytes(&mut bytes, size[0] as u32, size[1] as u32) {
        resvg::render(tree, transform, &mut pixels);
    }
    threads.for_each(bytes.chunks_mut(1 << 20), |bytes| {
        for pixel @ &mut [red, green, blue, alpha] in bytes.as_chunks_mut().0 {
            if let Some(color) =
                PremultipliedColorU8::from_rgba(red, green, blue, alpha).map(|it| it.demultiply())
            {
                *pixel = [color.red(), color.green(), color.blue(), alpha];
            }
        }
    });
    Raster { size, parts: 4, samples: Samples::Bytes(bytes), is_premultiplied: false }
}
