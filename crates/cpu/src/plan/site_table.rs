//! A few neighbouring sites of a 2D lattice, hashed once for all the samples near them.

use matgraph_ir::noise::{Function, Kernel, Site};

use super::{Call, Operand, Placement, Weighted};

pub(crate) struct SiteTable {
    /// Hashes them.
    pub(crate) sites: Call,
    /// Where their xs lie. Their ys and their two numbers follow. All tables share this place.
    pub(crate) start: usize,
}

impl SiteTable {
    /// The most sites in it.
    pub(crate) const SITES: usize = 32;
    /// The floats that it takes.
    pub(super) const SIZE: usize = 4 * Self::SITES;

    /// For the lattice of `call`, whose operands must be scalars but for its position.
    pub(super) fn new(call: &Call, site: Site, start: usize) -> Self {
        let register = |index: usize| Operand::Register((start + index * Self::SITES) as u32);
        let kernel = Kernel { function: Function::Site(site), with_gradient: false, ..call.kernel };
        let mut arguments = call.arguments;
        arguments[..2].copy_from_slice(&[register(0), register(1)]);
        let results = std::array::from_fn(|index| {
            let result = Weighted {
                weight: Operand::ONE,
                addend: Operand::ZERO,
                register: register(2 + index),
            };
            (index < kernel.result_count()).then_some(result)
        });
        // A plain call for sites takes y as a scalar.
        Self {
            sites: Call {
                is_plain: false,
                ..Call::new(kernel, arguments, Placement::NONE, results)
            },
            start,
        }
    }

    /// Where one of the sites' two numbers starts.
    #[inline(always)]
    pub(crate) fn numbers(&self, which: usize) -> usize {
        self.start + (2 + which) * Self::SITES
    }
}
