//! The built-in functions.

use std::f32::consts::{LN_2, LOG2_E, PI};

use matgraph_ir::build::{Traced, dot};
use matgraph_ir::noise::Curve;
use matgraph_ir::number::Number;

use super::operators::{common_type, compare};
use super::value::{Scalar, Type, Value, and, choose, not, or, truncate};
use super::{Error, Host, Span};
use crate::arithmetic;

/// The noises that code can call.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Noise {
    Hash,
    Value,
    Gradient,
    Simplex,
}

impl Noise {
    pub(super) fn named(name: &str) -> Option<Self> {
        let place = NOISES.iter().position(|&noise| noise == name)?;
        Some([Self::Hash, Self::Value, Self::Gradient, Self::Simplex][place])
    }
}

const NOISES: [&str; 4] = ["hash", "value_noise", "gradient_noise", "simplex_noise"];

/// Those that work part by part, by their number of arguments.
const OF_PARTS: [&[&str]; 3] = [
    &[
        "abs",
        "sign",
        "floor",
        "ceil",
        "round",
        "roundEven",
        "trunc",
        "fract",
        "sqrt",
        "inversesqrt",
        "exp",
        "exp2",
        "log",
        "log2",
        "sin",
        "cos",
        "tan",
        "asin",
        "acos",
        "atan",
        "sinh",
        "cosh",
        "tanh",
        "asinh",
        "acosh",
        "atanh",
        "radians",
        "degrees",
        "saturate",
    ],
    &["min", "max", "pow", "mod", "atan", "step"],
    &["clamp", "mix", "smoothstep", "fma"],
];

/// Those of whole vectors, likewise.
const OF_VECTORS: [&[&str]; 3] = [
    &["length", "normalize"],
    &["dot", "distance", "cross", "reflect"],
    &["refract", "faceforward"],
];

const COMPARISONS: [(&str, &str); 6] = [
    ("lessThan", "<"),
    ("lessThanEqual", "<="),
    ("greaterThan", ">"),
    ("greaterThanEqual", ">="),
    ("equal", "=="),
    ("notEqual", "!="),
];

const OTHERS: [&str; 9] = [
    "gradient",
    "any",
    "all",
    "not",
    "transpose",
    "determinant",
    "inverse",
    "outerProduct",
    "matrixCompMult",
];

const TEXTURES: [&str; 6] =
    ["texture", "texture2D", "textureLod", "textureGrad", "texelFetch", "textureCube"];
const PIXEL_DIFFERENCES: [&str; 3] = ["dFdx", "dFdy", "fwidth"];

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    let lists = OF_PARTS.into_iter().chain(OF_VECTORS).chain([&NOISES[..], &OTHERS]);
    lists.flatten().copied().chain(COMPARISONS.iter().map(|it| it.0))
}

/// Whether GLSL or this language has the function, even if it is then refused.
pub(super) fn exists(name: &str) -> bool {
    names().chain(TEXTURES).chain(PIXEL_DIFFERENCES).any(|known| known == name)
}

pub(super) fn no_textures(span: &Span) -> Box<Error> {
    Error::new(span, "textures are not supported")
        .with_help("wire an `image` node to an input, and call that, as in `photo(position)`")
}

/// Refuses a function that can have no meaning here.
pub(super) fn refuse(name: &str, span: &Span) -> Result<(), Box<Error>> {
    if TEXTURES.contains(&name) {
        return Err(no_textures(span));
    } else if PIXEL_DIFFERENCES.contains(&name) {
        let error =
            Error::new(span, format!("`{name}` is not supported, since a graph has no pixels"));
        return Err(error.with_help(
            "`gradient(x)` is the exact derivative, and `step` is antialiased by itself",
        ));
    }
    Ok(())
}

/// `None` if there is no such function for these types.
pub(super) fn call<'a>(
    host: &dyn Host<'a>,
    name: &str,
    arguments: &[Value<'a>],
) -> Option<Value<'a>> {
    let is_in = |lists: [&[&str]; 3]| {
        lists.get(arguments.len().wrapping_sub(1)).is_some_and(|it| it.contains(&name))
    };
    let common = |values: &[Value]| {
        common_type(&values.iter().collect::<Vec<_>>()).filter(|kind| kind.is_plain())
    };
    let is_truth = |value: &Value| value.kind.is_plain() && value.kind.scalar == Scalar::Bool;
    Some(match (name, arguments) {
        ("mix", [a, b, choice]) if is_truth(choice) => {
            let kind = common(&arguments[..2])
                .filter(|kind| kind.rows == choice.kind.rows || choice.kind.rows == 1)?;
            Value::new(kind, |at| choose(choice.part(at), b.part(at), a.part(at)))
        }
        _ if is_in(OF_PARTS) => {
            let keeps_integers = matches!(name, "abs" | "sign" | "min" | "max" | "clamp");
            let kind = common(arguments)
                .map(|kind| if keeps_integers { kind } else { kind.of(Scalar::Float) })?;
            Value::new(kind, |at| {
                of_parts(host, name, &arguments.iter().map(|it| it.part(at)).collect::<Vec<_>>())
            })
        }
        _ if is_in(OF_VECTORS) => {
            let rows = common(arguments)?.rows;
            let is_wrong =
                name == "cross" && rows != 3 || name == "refract" && !arguments[2].kind.is_scalar();
            let vectors = arguments.iter().map(|it| (0..rows).map(|at| it.part(at)).collect());
            Value::floats(&(!is_wrong).then(|| of_vectors(name, &vectors.collect::<Vec<_>>()))?)
        }
        (_, [a, b]) if let Some(&(_, operator)) = COMPARISONS.iter().find(|it| it.0 == name) => {
            let kind = if is_truth(a) && a.kind == b.kind { a.kind } else { common(arguments)? };
            Value::new(kind.of(Scalar::Bool), |at| compare(operator, a.part(at), b.part(at)))
        }
        ("not", [truths]) if is_truth(truths) => {
            Value::new(truths.kind, |at| not(truths.parts[at]))
        }
        ("any" | "all", [truths]) if is_truth(truths) => {
            let truth =
                truths.parts.iter().copied().reduce(if name == "any" { or } else { and })?;
            Value::new(Type::BOOL, |_| truth)
        }
        ("gradient", [value]) if value.kind.fits(Type::FLOAT) => {
            Value::floats(&host.gradient(value.parts[0]))
        }
        (_, [position, seed @ ..]) if let Some(noise) = Noise::named(name) => {
            let zero = host.tracer().constant(0.0);
            let seed = match seed {
                [] => zero,
                [seed] if seed.kind.fits(Type::FLOAT) => seed.parts[0],
                _ => return None,
            };
            let mut parts = position.parts.to_vec();
            parts.resize(common(&arguments[..1]).filter(|kind| kind.rows <= 3)?.rows.max(2), zero);
            Value::floats(&[host.noise(noise, &parts, seed)])
        }
        _ => of_matrices(name, arguments)?,
    })
}

fn of_parts<'a>(host: &dyn Host<'a>, name: &str, parts: &[Traced<'a>]) -> Traced<'a> {
    let exp = |x: Traced<'a>| (x * LOG2_E).exponential();
    let log = |x: Traced<'a>| x.logarithm() * LN_2;
    match (name, parts) {
        ("roundEven", &[x]) => (x.fract() - 0.5).if_zero((x * 0.5).round() * 2.0, x.round()),
        ("trunc", &[x]) => truncate(x),
        ("inversesqrt", &[x]) => x.constant(1.0).div_or_zero(x.root()),
        ("exp2", &[x]) => x.exponential(),
        ("log2", &[x]) => x.logarithm(),
        ("sinh", &[x]) => (exp(x) - exp(-x)) * 0.5,
        ("cosh", &[x]) => (exp(x) + exp(-x)) * 0.5,
        ("tanh", &[x]) => 1.0 - 2.0 / (exp(x.between(-20.0, 20.0) * 2.0) + 1.0),
        ("asinh", &[x]) => log(x * x.side() + (x * x + 1.0).root()) * x.side(),
        ("acosh", &[x]) => log(x + (x * x - 1.0).root()),
        ("atanh", &[x]) => log((x + 1.0).div_or_zero(1.0 - x)) * 0.5,
        ("radians", &[x]) => x * (PI / 180.0),
        ("degrees", &[x]) => x * (180.0 / PI),
        ("atan", &[y, x]) => y.atan2(x),
        ("step", &[edge, x]) => host.rise(x, [edge; 2], Curve::Linear),
        ("clamp", &[x, low, high]) => x.max(low).min(high),
        ("mix", &[a, b, amount]) => a.mix(b, amount),
        ("fma", &[a, b, c]) => a.mul_add(b, c),
        // GLSL does not define falling edges, but every driver takes them.
        ("smoothstep", &[from, to, x]) => {
            let side = (to - from).side();
            host.rise(x * side, [from * side, to * side], Curve::Smooth)
        }
        _ => arithmetic::of_floats(name, parts[0], parts[parts.len() - 1])
            .expect("each name has a definition"),
    }
}

fn of_vectors<'a>(name: &str, vectors: &[Vec<Traced<'a>>]) -> Vec<Traced<'a>> {
    let zero = vectors[0][0].constant(0.0);
    match (name, vectors) {
        ("faceforward", [normal, incident, reference]) => {
            normal.iter().map(|&part| dot(reference, incident).if_less(zero, part, -part)).collect()
        }
        ("refract", [incident, normal, ratio]) => {
            let (cosine, ratio) = (dot(normal, incident), ratio[0]);
            let square = 1.0 - ratio * ratio * (1.0 - cosine * cosine);
            let bent = |(&part, &normal)| {
                square.if_less(zero, zero, ratio * part - (ratio * cosine + square.root()) * normal)
            };
            incident.iter().zip(normal).map(bent).collect()
        }
        _ => arithmetic::of_vectors(name, &vectors[0], &vectors[vectors.len() - 1])
            .expect("each name has a definition"),
    }
}

fn of_matrices<'a>(name: &str, arguments: &[Value<'a>]) -> Option<Value<'a>> {
    let (first, side) = arguments.first().map(|first| (first, first.kind.rows))?;
    Some(match (name, &arguments[1..]) {
        ("outerProduct", [row])
            if side > 1
                && [first, row]
                    .iter()
                    .all(|it| it.kind.fits(Type::vector(Scalar::Float, side))) =>
        {
            let kind = Type { columns: side, ..Type::vector(Scalar::Float, side) };
            Value::new(kind, |at| first.parts[at % side] * row.parts[at / side])
        }
        _ if !first.kind.is_matrix() => return None,
        ("matrixCompMult", [other]) if other.kind == first.kind => {
            Value::new(first.kind, |at| first.parts[at] * other.parts[at])
        }
        ("transpose", []) => Value::new(first.kind, |at| first.parts[at % side * side + at / side]),
        ("determinant", []) => Value::floats(&[determinant(&first.parts)]),
        ("inverse", []) => {
            let scale = first.parts[0].constant(1.0).div_or_zero(determinant(&first.parts));
            Value::new(first.kind, |at| cofactor(&first.parts, at % side, at / side) * scale)
        }
        _ => return None,
    })
}

fn determinant<'a>(matrix: &[Traced<'a>]) -> Traced<'a> {
    if let [only] = matrix {
        return *only;
    }
    dot(&(0..matrix.len().isqrt()).map(|row| cofactor(matrix, 0, row)).collect::<Vec<_>>(), matrix)
}

fn cofactor<'a>(matrix: &[Traced<'a>], column: usize, row: usize) -> Traced<'a> {
    let side = matrix.len().isqrt();
    let kept = (0..matrix.len()).filter(|at| at / side != column && at % side != row);
    let minor = determinant(&kept.map(|at| matrix[at]).collect::<Vec<_>>());
    if (column + row).is_multiple_of(2) { minor } else { -minor }
}
