//! The check that an iterator's adaptor is std's, where the macro took it to be from its name.

use super::{Found, NoRule, Rule};
use crate::evaluation::fail;

impl<R: Rule, Way> Found<R, Way> {
    /// Fails unless it is.
    #[inline(always)]
    pub fn verify_adaptor(&self, name: &str) {
        if !R::STD {
            fail(format!(
                "a part of the items of `{name}` was taken to be constant, but this `{name}` is \
                 not std's; rename it, or keep its result in a `let mut`"
            ));
        }
    }
}

impl NoRule {
    /// See [`Found`].
    pub fn verify_adaptor(&self, _name: &str) {}
}
