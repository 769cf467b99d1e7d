//! The module's graphs, and the buffers that calls pass through.

use std::collections::BTreeMap;
use std::path::Path;

use bytemuck::{cast_slice, cast_slice_mut};
use matgraph_bake::Threads;
use matgraph_scripting::{Arguments, Array, Document, Error, Reply};
use serde_json::{Value, json};

use crate::files::Files;

/// How the library says that a graph needs the other module.
const LACKS_FEATURE: &str = "built without matgraph's feature";

#[derive(Default)]
pub(crate) struct Engine {
    documents: BTreeMap<u32, Document>,
    files: Files,
    /// The options and the input. They are aligned for any points, and have a length in bytes.
    slots: [(Vec<f64>, usize); 2],
    reply: String,
    arrays: Vec<Array>,
}

/// Makes `floats` this long, without clearing what is there.
fn resize<T: Default + Clone>(floats: &mut Vec<T>, length: usize) -> Result<(), Error> {
    let reserved = floats.try_reserve_exact(length.saturating_sub(floats.len()));
    reserved.map_err(|_| Error::Argument("there is not enough memory".to_owned()))?;
    floats.resize(length, T::default());
    Ok(())
}

impl Engine {
    pub(crate) fn reserve(&mut self, slot: usize, length: usize) -> *mut u8 {
        let (room, used) = &mut self.slots[slot];
        if room.len() < length.div_ceil(8) && resize(room, length.div_ceil(8)).is_err() {
            return std::ptr::null_mut();
        }
        *used = length;
        cast_slice_mut::<_, u8>(room).as_mut_ptr()
    }

    pub(crate) fn call(&mut self, handle: u32) -> usize {
        let (value, count) = match self.answer(handle) {
            Ok(Reply { value, arrays }) => {
                self.arrays = arrays;
                (value, 1 + self.arrays.len())
            }
            Err(error) => (error.to_json(), 0),
        };
        self.reply = value.to_string();
        count
    }

    pub(crate) fn result(&self, index: usize) -> &[u8] {
        match index.checked_sub(1).map(|index| &self.arrays[index]) {
            None => self.reply.as_bytes(),
            Some(Array::Bytes(bytes)) => bytes,
            Some(Array::Floats(floats)) => cast_slice(floats),
        }
    }

    fn answer(&mut self, handle: u32) -> Result<Reply, Error> {
        let [options, input] =
            self.slots.each_ref().map(|(room, used)| &cast_slice::<_, u8>(room)[..*used]);
        let end = options.iter().position(|&byte| byte == b'\n').unwrap_or(0);
        let (name, arguments) =
            (String::from_utf8_lossy(&options[..end]), Arguments::parse(&options[end..])?);
        // The last results' memory is used again.
        let mut floats = match std::mem::take(&mut self.arrays).pop() {
            Some(Array::Floats(floats)) => floats,
            _ => Vec::new(),
        };
        let disposed = || Error::Argument("the graph has been disposed of".to_owned());
        let document = self.documents.get_mut(&handle).ok_or_else(disposed);
        let value = match &*name {
            "file" => {
                let failure = arguments.text("failure")?.map(str::to_owned);
                let name = arguments.text("name")?.unwrap_or_default().to_owned();
                self.files.fetched.insert(name, failure.map_or_else(|| Ok(input.to_vec()), Err));
                Value::Null
            }
            "open" => {
                let files = std::mem::take(&mut self.files);
                let name = Path::new(arguments.text("name")?.unwrap_or_default());
                let opened = Document::open(input, &files, name, &arguments);
                let missing = Vec::from_iter(files.missing.into_inner());
                let needs_images = !cfg!(feature = "images")
                    && matches!(&opened, Err(Error::Graph(all)) if all.to_string().contains(LACKS_FEATURE));
                if missing.is_empty() && !needs_images {
                    self.documents.insert(handle, opened?);
                }
                json!({ "missing": missing, "needsImages": needs_images })
            }
            "close" => self.documents.remove(&handle).is_some().into(),
            "set" => document?.set(&arguments).map(|()| Value::Null)?,
            "points" | "points_f64" => {
                let sampling = document?.sampling(&arguments)?;
                arguments.finish()?;
                if name == "points" {
                    resize(&mut floats, sampling.length(input.len() / 4)?)?;
                    sampling.points(cast_slice(input), &mut floats, Threads::Caller)?;
                } else {
                    resize(&mut floats, sampling.length(input.len() / 8)?)?;
                    sampling.points_f64(cast_slice(input), &mut floats, Threads::Caller)?;
                }
                return Ok(Reply { value: Value::Null, arrays: vec![Array::Floats(floats)] });
            }
            "grid" => {
                let sampling = document?.sampling(&arguments)?;
                let (grid, length) = sampling.grid(&arguments)?;
                resize(&mut floats, length)?;
                sampling.fill(&grid, &mut floats, Threads::Caller);
                return Ok(Reply { value: Value::Null, arrays: vec![Array::Floats(floats)] });
            }
            _ => return document?.call(&name, &arguments, &|_| true),
        };
        Ok(value.into())
    }
}
