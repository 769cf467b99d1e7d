//! The flags and the kinds of value that several commands share.

use std::path::PathBuf;

use clap::Args;
use clap::builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser};
use matgraph::{Color, Settings, limits};
use matgraph_export::{Antialias, Backend, Devices};

/// The flags that vary a graph.
#[derive(Args, Default)]
pub(crate) struct Variation {
    /// Start from one of the graph's named sets of parameter values
    #[arg(long, value_name = "NAME")]
    pub(crate) variant: Option<String>,
    /// Set a parameter to a number, a vector (1,2,3) or an sRGB colour (#rrggbb)
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<(String, Vec<f32>)>,
    /// Replace the graph's seed
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    seed: Option<u32>,
    /// The texels across a filter's buffer [default: the graph's, or else 2048, or for a bake its size]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(limits::RESOLUTION)))]
    pub(crate) resolution: Option<u32>,
}

impl Variation {
    pub(crate) fn settings(&self) -> Settings {
        Settings { time: 0.0, seed: self.seed, parameters: self.set.clone() }
    }
}

/// The flags of every command that evaluates.
#[derive(Args)]
#[command(next_help_heading = "Evaluation")]
pub(crate) struct Evaluation {
    #[command(flatten)]
    pub(crate) variation: Variation,
    /// The time, in seconds
    #[arg(long, value_name = "T", default_value = "0", value_parser = finite, allow_hyphen_values = true)]
    time: f64,
    /// Where to evaluate; auto takes a real GPU only for work that would keep the CPU for seconds
    #[arg(long, default_value = "auto", value_parser = choice(&[("auto", Backend::Auto), ("cpu", Backend::Cpu), ("gpu", Backend::Gpu)]))]
    backend: Backend,
    /// The CPU threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Evaluation {
    pub(crate) fn settings(&self) -> Settings {
        Settings { time: self.time, ..self.variation.settings() }
    }

    /// Starts the threads. Call it once, before any evaluation.
    pub(crate) fn start(&self) -> anyhow::Result<Devices> {
        rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.unwrap_or(0).into())
            .build_global()?;
        Ok(Devices::new(self.backend))
    }
}

/// Parses one of several words into the value beside it.
pub(crate) fn choice<T: Copy + Send + Sync + 'static>(
    choices: &[(&'static str, T)],
) -> impl TypedValueParser<Value = T> + use<T> {
    let choices = choices.to_vec();
    PossibleValuesParser::new(choices.iter().map(|&(word, _)| word)).map(move |given| {
        choices.iter().find(|&&(word, _)| word == given).expect("clap allows only these").1
    })
}

/// Parses the keyword of one of `all`.
pub(crate) fn keywords<T: Copy + Send + Sync + 'static, const COUNT: usize>(
    all: [T; COUNT],
    keyword: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    choice(&all.map(|each| (keyword(each), each)))
}

/// Parses the path of a file to write, and refuses one whose ending promises another format.
pub(crate) fn path_of(format: &'static str) -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(move |path| {
        let fits = path.extension().is_none_or(|ending| ending.eq_ignore_ascii_case(format));
        fits.then_some(path).ok_or_else(|| format!("this command writes only .{format} files"))
    })
}

pub(crate) fn finite(text: &str) -> Result<f64, String> {
    let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| format!("`{text}` is not a finite number"))
}

/// Numbers between commas.
pub(crate) fn numbers(text: &str) -> Result<Vec<f64>, String> {
    text.split(',').map(finite).collect()
}

/// `X,Y` or `X,Y,Z`.
pub(crate) fn position(text: &str) -> Result<[f64; 3], String> {
    match numbers(text)?[..] {
        [x, y] => Ok([x, y, 0.0]),
        [x, y, z] => Ok([x, y, z]),
        _ => Err("expected two numbers or three, as in 1000,-250".to_owned()),
    }
}

pub(crate) fn positive(text: &str) -> Result<f64, String> {
    Some(finite(text)?)
        .filter(|&number| number > 0.0)
        .ok_or_else(|| "it must be above 0".to_owned())
}

pub(crate) fn count(text: &str) -> Result<usize, &'static str> {
    text.trim().parse().ok().filter(|&count| count > 0).ok_or("expected a whole number above 0")
}

/// `N` or `WxH`.
pub(crate) fn size(text: &str) -> Result<[usize; 2], &'static str> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let sides = count(width).ok().zip(count(height).ok());
    sides.map(<[_; 2]>::from).ok_or("expected pixels above 0, as in 1024 or 1024x512")
}

pub(crate) fn antialias(text: &str) -> Result<Antialias, &'static str> {
    match text {
        "auto" => Ok(Antialias::Auto),
        "off" => Ok(Antialias::Off),
        _ => count(text)
            .map(Antialias::Supersample)
            .or(Err("expected auto, off or a whole number above 0")),
    }
}

fn assignment(text: &str) -> Result<(String, Vec<f32>), String> {
    // A name may hold any text, but a value has no equals sign.
    let (name, value) = text.rsplit_once('=').ok_or("expected NAME=VALUE")?;
    let value = value.trim();
    let numbers = if value.starts_with('#') {
        Color::parse(value).ok_or("expected a colour such as #ff8800")?.linear()
    } else {
        let list = value.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(value);
        list.split(',')
            .map(|part| finite(part).map(|number| number as f32))
            .collect::<Result<_, _>>()?
    };
    Ok((name.to_owned(), numbers))
}
