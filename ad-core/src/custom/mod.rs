//! How a hand-written rule runs in each mode and tier.
//!
//! A rule sees values and public tangents only. The macros wrap it in an *adapter*, which takes
//! the arguments as one [`List`].

mod call;
mod higher;
mod lacking;
mod list;
mod open;
mod pullback;
mod registered;
mod shelf;
mod standing;
mod switched;
mod tangents;

pub use call::*;
pub use higher::*;
pub use lacking::*;
pub use list::*;
pub use open::*;
pub use pullback::*;
pub use registered::*;
pub use shelf::*;
pub use standing::*;
pub use switched::*;
pub use tangents::*;
