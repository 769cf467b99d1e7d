//! Finds Voronoi distances in a program. They are made of parts that jump from cell to cell, so
//! intervals prove nothing of them, but they themselves have a slope of at most 1.

use matgraph_ir::build::{Traced, dot, length};
use matgraph_ir::code::{Code, Op, Value};
use matgraph_ir::noise::{Arguments, Function, Kernel, Metric, Search, Slot};
use matgraph_ir::number::Primitive::{self, *};

fn operands(code: &Code, value: Value, primitive: Primitive) -> Option<&[Value]> {
    (code[value].op == Op::Primitive(primitive)).then(|| &code[value].operands[..])
}

/// The call and the axis, if `value` is the way from a point that it found to its own position.
fn offset(code: &Code, value: Value) -> Option<(Value, u8)> {
    let &[within, point] = operands(code, value, Subtract)? else { return None };
    let (&[position, cell], Op::Result(axis)) = (operands(code, within, Subtract)?, code[point].op)
    else {
        return None;
    };
    let call = code[point].operands[0];
    (operands(code, cell, Floor)? == [position]
        && code[call].operands[usize::from(axis)] == position)
        .then_some((call, axis))
}

/// The parts of the vector that `value` measures by `metric`.
fn measured(code: &Code, value: Value, metric: Metric) -> Option<Vec<Value>> {
    let (mut parts, mut pending) = (
        Vec::new(),
        vec![if metric == Metric::Euclidean { operands(code, value, Sqrt)?[0] } else { value }],
    );
    while let Some(next) = pending.pop().filter(|_| parts.len() + pending.len() < 4) {
        match (metric, code[next].op, &code[next].operands[..]) {
            (Metric::Euclidean, Op::Primitive(Multiply | MultiplyAdd), [a, b, rest @ ..])
                if a == b =>
            {
                parts.push(*a);
                pending.extend(rest);
            }
            (Metric::Manhattan | Metric::Chebyshev, Op::Primitive(Abs), &[part]) => {
                parts.push(part)
            }
            (Metric::Manhattan, Op::Primitive(Add), both)
            | (Metric::Chebyshev, Op::Primitive(Max), both) => pending.extend(both),
            _ => return None,
        }
    }
    Some(parts).filter(|_| pending.is_empty())
}

/// If `value` is a distance: the call for the nearest point, its kernel, and which distance.
pub(super) fn recognize(code: &Code, value: Value) -> Option<(Value, (Kernel, Search))> {
    let whole = |parts: Vec<Value>, metric: Metric| {
        let mut offsets: Vec<_> =
            parts.into_iter().map(|part| offset(code, part)).collect::<Option<_>>()?;
        offsets.sort_unstable();
        let (call, count) = (offsets.first()?.0, offsets.len());
        let Op::Call(kernel @ Kernel { function: Function::Voronoi(own, search), .. }) =
            code[call].op
        else {
            return None;
        };
        let is_whole = own == metric
            && count == kernel.domain.dimensions()
            && offsets.into_iter().eq((0..).map(|axis| (call, axis)).take(count));
        let nearest = if search == Search::Nearest {
            call
        } else {
            *code[*code[call].operands.last()?].operands.first()?
        };
        is_whole.then_some((
            nearest,
            (Kernel { function: Function::Voronoi(metric, Search::Nearest), ..kernel }, search),
        ))
    };
    // Only the node sees the point across an edge, and it divides just once by the way there.
    let edge = || {
        let across = measured(
            code,
            operands(code, operands(code, value, IfLess)?[3], Divide)?[1],
            Metric::Euclidean,
        )?;
        let others = across
            .into_iter()
            .map(|part| Some(operands(code, part, Subtract)?[0]))
            .collect::<Option<_>>()?;
        whole(others, Metric::Euclidean).filter(|(_, (_, search))| *search == Search::Edge)
    };
    let plain = |metric| {
        whole(measured(code, value, metric)?, metric)
            .filter(|(_, (_, search))| *search != Search::Edge)
    };
    [Metric::Euclidean, Metric::Manhattan, Metric::Chebyshev]
        .into_iter()
        .find_map(plain)
        .or_else(edge)
}

/// The distance that [`recognize`] names, from the arguments of its call.
pub(super) fn trace<'a>(
    kernel: Kernel,
    search: Search,
    arguments: &Arguments<Traced<'a>>,
) -> Traced<'a> {
    let Function::Voronoi(metric, _) = kernel.function else { unreachable!("it is a search") };
    let (tracer, axes, mut further) =
        (arguments[Slot::X].tracer, kernel.domain.dimensions(), *arguments);
    let nearest = tracer.call(kernel, arguments);
    further.0[Slot::NearestX as usize..].copy_from_slice(&nearest[..3]);
    let found =
        tracer.call(Kernel { function: Function::Voronoi(metric, search), ..kernel }, &further);
    let each = |part: &dyn Fn(usize) -> Traced<'a>| (0..axes).map(part).collect::<Vec<_>>();
    let [own, other] =
        [nearest, found].map(|point| each(&|axis| arguments.0[axis].fract() - point[axis]));
    match (search, metric) {
        (Search::Edge, _) => {
            let across = each(&|axis| other[axis] - own[axis]);
            dot(&each(&|axis| (own[axis] + other[axis]) * 0.5), &across)
                .div_or_zero(length(&across))
        }
        (_, Metric::Euclidean) => length(&other),
        _ => metric.measure(&other),
    }
}
