//! All the searches of one Voronoi node, as one step on a grid.

use matgraph_ir::code::{Code, Op, Rate, Rates, Value};
use matgraph_ir::noise::{Function, Kernel, Metric, Search, Site, Slot};

use super::{Call, SiteTable};

/// Searches that share a position, and so a window of sites.
pub(crate) struct Searches {
    /// The call for each [`Search`] that is wanted. The nearest always is.
    pub(crate) calls: [Option<Call>; 3],
    pub(crate) table: SiteTable,
}

impl Searches {
    /// The first of `all` is for the nearest point.
    pub(super) fn new(all: Vec<Call>, table: usize) -> Self {
        let table = SiteTable::new(&all[0], Site::Point, table);
        let mut calls = [None, None, None];
        for call in all {
            let Function::Voronoi(_, search) = call.kernel.function else {
                unreachable!("it is a search")
            };
            calls[search as usize] = Some(call);
        }
        Self { calls, table }
    }
}

/// The call for the nearest point that `call` is or follows, if they can be [`Searches`].
pub(super) fn leader(code: &Code, rates: &Rates, call: Value) -> Option<Value> {
    let Op::Call(kernel @ Kernel { function: Function::Voronoi(Metric::Euclidean, search), .. }) =
        code[call].op
    else {
        return None;
    };
    let operands = &code[call].operands;
    if search != Search::Nearest {
        let (shared, [x, y]) = operands.split_last_chunk()?;
        let nearest = *code[*x].operands.first()?;
        let is_result = |value: Value, index| {
            code[value].op == Op::Result(index) && code[value].operands[0] == nearest
        };
        let follows = is_result(*x, 0) && is_result(*y, 1) && code[nearest].operands[..] == *shared;
        return follows.then(|| leader(code, rates, nearest)).flatten();
    }
    let mut others = kernel
        .slots()
        .into_iter()
        .zip(operands)
        .filter(|(slot, _)| !matches!(slot, Slot::X | Slot::Y));
    let fits = rates.is_on_grid()
        && rates.of(call) == Rate::SAMPLE
        && kernel.domain.dimensions() == 2
        && others.all(|(_, &operand)| rates.of(operand) == Rate::UNIFORM);
    fits.then_some(call)
}
