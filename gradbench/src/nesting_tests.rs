//! The variants of `particle` and `saddle` all give one output, so only a count of the sweeps shows
//! that each runs in the modes that it names.

use ad::prelude::*;
use ad::testing::{Sweeps, count_sweeps};
use serde_json::json;

use crate::clock::Clock;
use crate::evals::{self, particle::miss, saddle::best_payoff};
use crate::fields::Fields;
use crate::mode::Mode::{self, Forward, Reverse};
use crate::mode::outer_gradient;

const VARIANTS: [(&str, Mode, Mode); 4] = [
    ("ff", Forward, Forward),
    ("fr", Forward, Reverse),
    ("rf", Reverse, Forward),
    ("rr", Reverse, Reverse),
];

/// One gradient takes a reverse sweep, or a forward one for each input.
#[track_caller]
fn assert_one_gradient(sweeps: &Sweeps, inputs: u8, outer: Mode, inner: Mode) {
    let expected = if outer == Forward { (inputs.into(), 0) } else { (0, 1) };
    assert_eq!((sweeps.forward, sweeps.reverse), expected, "{outer:?} over {inner:?}");
    assert_inner(sweeps, inner);
}

#[track_caller]
fn assert_inner(sweeps: &Sweeps, inner: Mode) {
    let taken = (sweeps.inner_forward > 0, sweeps.inner_reverse > 0);
    assert_eq!(taken, (inner == Forward, inner == Reverse), "{sweeps:?}");
}

#[test]
fn an_outer_gradient_of_particle() {
    let (w, step) = (0.1, 1e-6);
    for (name, outer, inner) in VARIANTS {
        let mut f = diff!(|w: [f64; 1]| miss(w[0], inner)).prepare([w]).unwrap();
        let ([slope], sweeps) = count_sweeps(|| outer_gradient(&mut f, [w], outer));
        assert_one_gradient(&sweeps, 1, outer, inner);
        let expected = (miss(w + step, inner) - miss(w - step, inner)) / (2.0 * step);
        assert!((slope / expected - 1.0).abs() < 1e-7, "{name}: {slope}, expected {expected}");
    }
}

#[test]
fn an_outer_gradient_of_saddle() {
    let p = [0.5, -2.0];
    for (name, outer, inner) in VARIANTS {
        let mut f = diff!(|p: [f64; 2]| best_payoff(p, [1.0, 1.0], inner)).prepare(p).unwrap();
        let (gradient, sweeps) = count_sweeps(|| outer_gradient(&mut f, p, outer));
        assert_one_gradient(&sweeps, 2, outer, inner);
        // The best reply does not depend on `p`, which leaves the gradient of its squared norm.
        assert_eq!(gradient, [1.0, -4.0], "{name}");
    }
}

#[test]
fn each_name_selects_its_modes() {
    let input = json!({ "w": 0.207, "start": [1e-3, 1e-3] });
    for module in ["particle", "saddle"] {
        for (name, outer, inner) in VARIANTS {
            let function = evals::function(module, name).unwrap();
            let mut clock = Clock::new(Fields(&input)).unwrap();
            let (_, sweeps) = count_sweeps(|| function(Fields(&input), &mut clock).unwrap());
            assert_inner(&sweeps, inner);
            // When the minimiser only wants a value, the inner derivative is the outermost one.
            let named = [Forward, Reverse].map(|mode| mode == outer || mode == inner);
            assert_eq!([sweeps.forward > 0, sweeps.reverse > 0], named, "{module} {name}");
        }
    }
}
