//! Finds what may depend on an input (is varied), and of that what needs a derivative (is active).

mod fold;
mod receivers;
mod useful;
mod varied;

pub use self::varied::mark as mark_varied;
use crate::ir::Body;

pub fn analyse(body: &mut Body) -> syn::Result<()> {
    let called = varied::mark(body);
    varied::refuse_opaque(body)?;
    receivers::settle(body);
    fold::constants(body, &called);
    useful::mark(body, &called);
    Ok(())
}
