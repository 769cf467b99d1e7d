//! What several node types have in common.

pub(super) mod filter;
pub(super) mod noise;
pub(super) mod pattern;
pub(super) mod shape;
pub(super) mod srgb;
pub(super) mod surface;
pub(crate) mod whole;
