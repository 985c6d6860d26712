//! Builds and runs programs in batches, and keeps the source of each failure.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fmt, fs};

use ad_host_tests::rustc;

use crate::generate;

/// A batch shares its instances of generic code. Larger ones gain little, and cost more to rebuild.
const BATCH: usize = 25;

#[derive(Default)]
pub struct Tally {
    pub right: usize,
    pub compiled: usize,
    /// The programs with a copy in the general tier that has a compiled function as a step.
    pub mixed: usize,
    pub points: usize,
    /// The points that finite differences could judge. The modes must agree at every point.
    pub smooth_points: usize,
    pub never_smooth: usize,
    pub failures: Vec<PathBuf>,
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { right, compiled, mixed, points, smooth_points, never_smooth, failures } = self;
        write!(
            f,
            "{right} right ({compiled} in the compiled tier, {mixed} also as steps), {} failed; \
             finite differences judged {smooth_points} of {points} points, and no point of \
             {never_smooth} programs",
            failures.len()
        )
    }
}

pub struct Runner {
    build: PathBuf,
    failures: PathBuf,
    tally: Tally,
}

impl Runner {
    pub fn run(seeds: &[u64]) -> Tally {
        let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("random");
        let build = root.join(format!("build-{}", std::process::id()));
        let mut runner = Self { build, failures: root.join("failures"), tally: Tally::default() };
        fs::create_dir_all(&runner.build).unwrap();
        fs::create_dir_all(&runner.failures).unwrap();
        let support = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/random/support/lib.rs");
        let library = ["--crate-name=support", "--crate-type=lib", support];
        if let Err(errors) = output(rustc::command(&runner.build).args(library)) {
            panic!("the helpers do not compile:\n{errors}");
        }
        for batch in seeds.chunks(BATCH) {
            for &seed in batch {
                fs::write(runner.build.join(file(seed)), program(seed)).unwrap();
            }
            runner.batch(batch);
            println!("to seed {}: {}", batch[batch.len() - 1], runner.tally);
        }
        fs::remove_dir_all(&runner.build).unwrap();
        runner.tally
    }

    fn batch(&mut self, seeds: &[u64]) {
        if seeds.is_empty() {
            return;
        }
        let Err(errors) = self.compile(seeds) else {
            return seeds.iter().for_each(|&seed| self.execute(seed));
        };
        let (blamed, rest): (Vec<u64>, Vec<u64>) =
            seeds.iter().partition(|&&seed| errors.contains(&file(seed)));
        if let [seed] = *seeds {
            self.refused(seed, &errors);
        } else if blamed.is_empty() {
            let (first, second) = seeds.split_at(seeds.len() / 2);
            self.batch(first);
            self.batch(second);
        } else {
            for seed in blamed {
                let own: Vec<_> =
                    errors.lines().filter(|line| line.contains(&file(seed))).collect();
                self.refused(seed, &own.join("\n"));
            }
            self.batch(&rest);
        }
    }

    fn compile(&self, seeds: &[u64]) -> Result<String, String> {
        let (mut modules, mut arms) = (String::new(), String::new());
        for seed in seeds {
            let function = format!("seed_{seed}::objective");
            modules += &format!("mod seed_{seed};\n");
            if generate::is_kernel(*seed) {
                let is_single = program(*seed).contains("f32");
                arms += &format!(
                    "\"{seed}\" => report_kernel(|x| {function}(&lengthened(x)), \
                     &ad::diff!({function}), {is_single}),\n"
                );
                continue;
            }
            arms += &format!("\"{seed}\" => {{ report({function}, &ad::diff!({function}));\n");
            if program(*seed).contains(GENERAL) {
                arms += &format!("report_mixed({function}, &ad::diff!(seed_{seed}::general));");
            }
            arms += "}\n";
        }
        let source = format!(
            "use support::verdict::*;\n{modules}fn main() {{\n\
             match &*std::env::args().nth(1).unwrap() {{\n{arms}_ => unreachable!(),\n}}\n}}\n"
        );
        let main = self.build.join("batch.rs");
        fs::write(&main, source).unwrap();
        // Without the code that unwinds, a build takes a quarter less time.
        let fast = ["-Cpanic=abort", "-Ccodegen-units=1", "-Cstrip=symbols"];
        output(self.rustc().args(fast).arg(main))
    }

    fn rustc(&self) -> Command {
        let mut command = rustc::command(&self.build);
        command.args(["--extern", "support"]);
        command
    }

    /// Each program has its own process, so that a crash names it.
    fn execute(&mut self, seed: u64) {
        let mut command = Command::new(self.build.join("batch"));
        match output(command.arg(seed.to_string()).env("RUST_BACKTRACE", "0")) {
            Err(message) => self.fail(seed, "wrong", &message),
            Ok(report) => {
                let words: Vec<_> = report.split_whitespace().collect();
                let smooth: usize = words[1].parse().unwrap();
                self.tally.right += 1;
                self.tally.compiled += usize::from(words[0] == "true");
                self.tally.mixed += usize::from(words.get(3) == Some(&"true"));
                self.tally.smooth_points += smooth;
                self.tally.never_smooth += usize::from(smooth == 0);
                self.tally.points += words[2].parse::<usize>().unwrap();
            }
        }
    }

    /// A program that does not compile without its attributes either is the generator's fault.
    fn refused(&mut self, seed: u64, errors: &str) {
        let plain = self.build.join("plain.rs");
        fs::write(&plain, rustc::without_attributes(&generate::program(seed))).unwrap();
        match output(self.rustc().args(["--crate-type=lib", "--emit=metadata"]).arg(plain)) {
            Ok(_) => self.fail(seed, "refused", errors),
            Err(errors) => self.fail(seed, "invalid", &errors),
        }
    }

    fn fail(&mut self, seed: u64, kind: &str, message: &str) {
        let message = message.replace(&format!("{}/", self.build.display()), "");
        let path = self.failures.join(format!("{kind}_{seed}.rs"));
        // At the end, so that the line numbers in it hold.
        let comment: String = message.lines().map(|line| format!("// {line}\n")).collect();
        fs::write(&path, format!("{}\n{comment}", program(seed))).unwrap();
        println!("{}", path.display());
        self.tally.failures.push(path);
    }
}

const GENERAL: &str = "#[differentiable(general)]\npub fn general(";

/// A program that has a callee also gets a copy of its objective that stays in the general tier.
fn program(seed: u64) -> String {
    let source = generate::program(seed);
    let (above, rest) = source.split_once("#[differentiable]\npub fn objective(").unwrap();
    let is_copied = above.contains("fn callee(") && !generate::is_kernel(seed);
    if is_copied { format!("{source}\n{GENERAL}{rest}") } else { source }
}

fn file(seed: u64) -> String {
    format!("seed_{seed}.rs")
}

/// What the command printed, or its errors.
fn output(command: &mut Command) -> Result<String, String> {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    if output.status.success() {
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    } else {
        Err(format!("{}{}", String::from_utf8_lossy(&output.stderr), output.status))
    }
}
