//! Random programs, in each tier and in both, in forward mode and by finite differences.
//!
//! `SEED=1000 PROGRAMS=5000 cargo test --test random -- --nocapture` runs more of them. Program `n`
//! depends only on `n`. Failures are kept in `target/tmp/random/failures`, each with its message:
//! `wrong_n.rs` ran, `refused_n.rs` did not compile, and `invalid_n.rs` is the generator's fault.
//!
//! Every fourth is a kernel of long loops, so `STEP=4` runs only those. Some of their code differs
//! with `--config profile.dev.debug-assertions=false`.

mod generate;
mod runner;
#[path = "support/verdict.rs"]
#[allow(dead_code, reason = "the generated programs use the rest")]
mod verdict;

fn setting(name: &str, default: u64) -> u64 {
    let parse = |text: String| text.parse().unwrap_or_else(|_| panic!("{name} must be a number"));
    std::env::var(name).map_or(default, parse)
}

#[test]
fn every_mode_agrees() {
    let (first, step) = (setting("SEED", 0), setting("STEP", 1));
    let seeds = (0..setting("PROGRAMS", 36)).map(|i| first + step * i);
    let tally = runner::Runner::run(&seeds.collect::<Vec<_>>());
    assert!(tally.failures.is_empty(), "{tally}\n{:#?}", tally.failures);
    assert!(tally.smooth_points * 2 > tally.points, "too few points are smooth: {tally}");
}

/// Judges modes that give `plain`'s value and these slopes along the first axis.
fn judge(plain: fn(&[f64]) -> f64, slopes: [f64; 2]) -> usize {
    let [mut a, mut b] =
        slopes.map(|slope| move |x: &[f64]| Ok((plain(x), vec![slope, 0.0, 0.0, 0.0, 0.0, 0.0])));
    verdict::compare(plain, &mut [("a", &mut a), ("b", &mut b)])
}

#[test]
#[should_panic(expected = "from finite differences")]
fn modes_that_share_an_error_are_wrong() {
    judge(|x| 2.0 * x[0], [2.00001; 2]);
}

#[test]
#[should_panic(expected = "from a")]
fn modes_must_agree_more_closely_than_finite_differences_can_tell() {
    judge(|x| 2.0 * x[0], [2.0, 2.00000001]);
}

#[test]
fn a_point_beside_a_jump_is_not_judged() {
    assert_eq!(judge(|x| 2.0 * x[0] + f64::from(x[0] > 0.713101), [2.0; 2]), 2);
}
