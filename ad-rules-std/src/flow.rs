//! `ControlFlow`.

use std::ops::ControlFlow::{self, Break, Continue};

use ad_core::__private::*;
use ad_macros::rules;

use crate::pair::mirrored;

mirrored! { [B, E, C, D] ControlFlow<B, C>, ControlFlow<E, D>, []
    break_value() -> Option<B>, Option<E>;
    continue_value() -> Option<C>, Option<D>;
}

type Flow<B, E, C, D> = (ControlFlow<B, C>, ControlFlow<E, D>);

fn mapped<B, E, C, D, U, DU, V, DV>(
    flow: Flow<B, E, C, D>,
    on_break: impl FnOnce((B, E)) -> (U, DU),
    on_continue: impl FnOnce((C, D)) -> (V, DV),
) -> Flow<U, DU, V, DV> {
    match flow {
        (Break(value), Break(shadow)) => {
            let (value, shadow) = on_break((value, shadow));
            (Break(value), Break(shadow))
        }
        (Continue(value), Continue(shadow)) => {
            let (value, shadow) = on_continue((value, shadow));
            (Continue(value), Continue(shadow))
        }
        _ => out_of_step(),
    }
}

#[rules]
impl<B, E, C, D> Table<ControlFlow<B, C>, ControlFlow<E, D>> {
    fn map_break<U, DU>(
        flow: Flow<B, E, C, D>,
        (_, f): (impl FnOnce(B) -> U, impl FnOnce(((B, E),)) -> (U, DU)),
    ) -> Flow<U, DU, C, D> {
        mapped(flow, |pair| f((pair,)), |pair| pair)
    }

    fn map_continue<U, DU>(
        flow: Flow<B, E, C, D>,
        (_, f): (impl FnOnce(C) -> U, impl FnOnce(((C, D),)) -> (U, DU)),
    ) -> Flow<B, E, U, DU> {
        mapped(flow, |pair| pair, |pair| f((pair,)))
    }
}
