//! Prints what each workload's derivatives cost, as multiples of its plain function's time.
//!
//! `cargo bench --bench workloads -- sum` times only the workloads with `sum` in their names.

use std::hint::black_box;
use std::process::ExitCode;

use ad_host_tests::timing::least_microseconds;
use ad_host_tests::workloads::{Case, Visitor, visit_all};

fn main() -> ExitCode {
    // Cargo passes flags of its own, such as `--bench`.
    let filter = std::env::args().skip(1).find(|arg| !arg.starts_with('-'));
    let mut table = Table { filter: filter.unwrap_or_default(), rows: 0, logarithms: [0.0; 4] };
    visit_all(&mut table);
    if table.rows == 0 {
        eprintln!("error: no workload has `{}` in its name", table.filter);
        return ExitCode::FAILURE;
    }
    print_row("geometric mean", "", table.logarithms.map(|sum| (sum / table.rows as f64).exp()));
    ExitCode::SUCCESS
}

struct Table {
    filter: String,
    rows: usize,
    /// The sum of each column's.
    logarithms: [f64; 4],
}

impl Visitor for Table {
    fn visit<X: ad::Pointee + ?Sized>(
        &mut self,
        case: Case,
        input: &X,
        function: &ad::Function<X, f64, impl ad::Program<X, f64>>,
        plain: impl Fn(&X) -> f64,
        _: impl Fn(&X::Tangent) -> Vec<f64>,
    ) {
        if !case.name.contains(&self.filter) {
            return;
        }
        if self.rows == 0 {
            println!("workload                 plain µs   gradient   taped      jvp   hvp / taped");
        }
        self.rows += 1;

        // Hides the captured sizes from the optimiser, for both sides alike.
        let (plain, function) = black_box((&plain, function));
        let [mut prepared, mut forward, mut second] =
            [(); 3].map(|()| function.prepare(input).unwrap());
        let mut taped = function.prepare(input).unwrap().taped();
        let (_, direction) = function.value_and_gradient(input).unwrap();
        let [plain, gradient, taped, jvp, hvp] = least_microseconds([
            &mut || {
                black_box(plain(black_box(input)));
            },
            &mut || {
                black_box(prepared.value_and_gradient(black_box(input)).unwrap());
            },
            &mut || {
                black_box(taped.value_and_gradient(black_box(input)).unwrap());
            },
            &mut || {
                let (input, direction) = black_box((input, &direction));
                black_box(forward.value_and_jvp(input, direction).unwrap());
            },
            &mut || {
                let (input, direction) = black_box((input, &direction));
                black_box(second.value_gradient_and_hvp(input, direction).unwrap());
            },
        ]);
        let ratios = [gradient / plain, taped / plain, jvp / plain, hvp / taped];
        let name = format!("{} {}", case.name, case.spelling.name());
        print_row(&name, &format!("{plain:.2}"), ratios);
        self.logarithms.iter_mut().zip(ratios).for_each(|(sum, ratio)| *sum += ratio.ln());
    }
}

fn print_row(name: &str, plain: &str, [gradient, taped, jvp, hvp]: [f64; 4]) {
    println!("{name:<24} {plain:>8} {gradient:>10.2} {taped:>7.1} {jvp:>8.2} {hvp:>13.2}");
}
