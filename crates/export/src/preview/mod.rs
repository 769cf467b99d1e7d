//! What lies on either side of the lit renderer: the maps that it takes, and the pictures it gives.

pub(crate) mod charts;
mod contact_sheet;
mod surface;

pub use charts::Placement;
pub use contact_sheet::ContactSheet;
pub use surface::{Surface, SurfacePlan};
