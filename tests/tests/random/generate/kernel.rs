//! Writes a program of long, mostly straight loops, which the compiled tier optimises.
//!
//! Every number stays between 0 and about 1, and every index below `LONG`.

use super::dice::Dice;

/// Each variable that a kernel may write: its `let`, its entries at `#`, and its share of the sum.
const VARIABLES: [(&str, &[&str], &str); 6] = [
    ("", &["u[#]"], "0.0"),
    ("let mut v = p.to_vec();", &["v[#]"], "weigh(&v)"),
    ("let mut g = f.clone();", &["g.a[#]", "g.b[#]"], "weigh(&g.a) - weigh(&g.b)"),
    (
        "let mut m = vec![p.to_vec(), f.b.clone()];",
        &["m[0][#]", "m[1][#]", "m[r][#]", "m[k % 2][#]"],
        "weigh(&m[0]) - weigh(&m[1])",
    ),
    ("let mut d = duos(p);", &["d[#].a", "d[#].b"], "weigh_duos(&d)"),
    ("let mut z = pairs(p);", &["z[#][0]", "z[#][r]"], "weigh_pairs(&z)"),
];
const TRIPS: [usize; 16] = [0, 1, 2, 3, 4, 5, 7, 8, 13, 63, 64, 65, 68, 128, 131, 150];

/// What the code being written can name.
#[derive(Clone, Default)]
struct Names {
    /// Entries at `#`.
    read: Vec<&'static str>,
    written: Vec<&'static str>,
    numbers: Vec<String>,
    /// Numbers, or references to them, for a method.
    receivers: Vec<String>,
    targets: Vec<String>,
    has_counter: bool,
}

struct Kernel {
    dice: Dice,
    names: Names,
    /// A loop has few patterns of indices, so that its accesses meet.
    indices: Vec<&'static str>,
    count: usize,
}

/// The source of a module with `pub fn objective(x: &[f64]) -> f64`, for a long `x`.
pub fn program(seed: u64) -> String {
    let mut dice = Dice(seed);
    let (real, input) = match dice.below(6) {
        0 => ("f32", "&own"),
        1 | 2 => ("f64", "&own"),
        _ => ("f64", "x"),
    };
    let mut setting = |_| (dice.pick(&TRIPS), dice.below(4), dice.below(2));
    let settings: [_; 5] = std::array::from_fn(&mut setting);
    let (declaration, entries, share) = dice.pick(&VARIABLES);
    let written = [entries, entries, &["u[#]"]].concat();
    let names = Names {
        read: [&written[..], &["p[#]", "p[#]", "f.a[#]"]].concat(),
        written,
        numbers: ["c", "t", "h"].map(String::from).into(),
        targets: vec!["t".to_owned()],
        ..Names::default()
    };
    let mut kernel = Kernel { dice, names, indices: Vec::new(), count: 0 };
    let loops = [kernel.any_loop(), kernel.any_loop()].concat();
    let source = format!(
        "use ad::prelude::*;\nuse support::kernels::of_Real::*;\n\n#[differentiable]\n\
         fn callee(p: &[Real], f: &Fields, u: &mut [Real], n: usize, k: usize, r: usize) -> Real \
         {{\nlet (c, mut t, mut s) = (p[1], p[2], p[3]);\nlet mut h: Real = 0.7;\n{declaration}\n\
         {loops}s + t + {share}\n}}\n\n\
         #[differentiable]\npub fn objective(x: &[f64]) -> f64 {{\n\
         let (own, mut sum) = (turned(x, 0), 0.0);\n\
         let f = Fields {{ a: turned(x, 5), b: turned(x, 11) }};\n\
         for (n, k, r) in {settings:?} {{\nlet mut u = turned(x, 17);\n\
         sum += (callee({input}, &f, &mut u, n, k, r) + weigh(&u)) as f64;\n}}\nsum\n}}\n"
    );
    source.replace("Real", real)
}

impl Kernel {
    fn any_loop(&mut self) -> String {
        const INDICES: [&str; 16] = [
            "i",
            "i",
            "i",
            "i",
            "2 * i",
            "3 * i",
            "k * i",
            "i * k + r",
            "n - i",
            "n + i",
            "460 - k * i",
            "400 - 2 * i",
            "i - i",
            "r",
            "i / 2",
            "(k + 1) * 100 - r + i / 9",
        ];
        self.indices = vec![self.dice.pick(&INDICES), self.dice.pick(&INDICES)];
        let outer = self.names.clone();
        let code = match self.dice.below(5) {
            0..3 => self.counted_loop(),
            3 => self.item_loop(),
            _ => self.chain(),
        };
        self.names = outer;
        match self.dice.one_in(5) {
            true => format!("for r in 0..2 {{\n{code}}}\n"),
            false => code,
        }
    }

    fn counted_loop(&mut self) -> String {
        let range = self.dice.pick(&[
            "0..n",
            "0..n",
            "r..n",
            "1..=n",
            "(0..n).rev()",
            "(1..=n).rev()",
            "(0..n).step_by(2)",
            "(r..n).rev().step_by(k + 1)",
        ]);
        self.names.has_counter = true;
        format!("for i in {range} {{\n{}}}\n", self.body())
    }

    fn item_loop(&mut self) -> String {
        let (pattern, items) = self.items(true);
        let body = self.body();
        match self.dice.one_in(3) {
            true => format!("{items}.for_each(|{pattern}| {{\n{body}}});\n"),
            false => format!("for {pattern} in {items} {{\n{body}}}\n"),
        }
    }

    fn chain(&mut self) -> String {
        let outer = self.names.clone();
        let (pattern, items) = self.items(false);
        let mut chain = format!("{items}.map(|{pattern}| {})", self.number(2));
        self.names = outer;
        // The name may be that of the first closure's item.
        let name = self.dice.pick(&["a", "e", "c"]);
        self.names.numbers.extend([name; 4].map(String::from));
        let mut before = String::new();
        if self.dice.one_in(3) {
            (before, chain) = (format!("let mapped = {chain};\n"), "mapped".to_owned());
        }
        if self.dice.one_in(2) {
            chain += &format!(".map(|{name}| 0.5 * ({name} + {}))", self.number(1));
        }
        let last = self.number(1);
        before
            + &match self.dice.below(5) {
                0 => format!("let sum: Real = {chain}.sum();\ns += 0.1 * sum;\n"),
                1 => {
                    format!("let all = {chain}.fold(c, |o, {name}| 0.9 * o + {last});\ns += all;\n")
                }
                2 => format!("{chain}.for_each(|{name}| s += 0.1 * {name} * {last});\n"),
                3 => format!("let all: Vec<Real> = {chain}.collect();\ns += weigh(&all);\n"),
                _ => format!(
                    "let mut all = vec![c; k];\nall.extend({});\nall.extend(&p[r..n + 1]);\n\
                     s += weigh(&all);\n",
                    chain
                ),
            }
    }

    /// A pattern and an iterator of at most `n` items, whose names it declares.
    fn items(&mut self, may_write: bool) -> (String, String) {
        let writes = may_write && !self.dice.one_in(3);
        let (mut pattern, mut items) = self.source("a", writes, may_write);
        if self.dice.one_in(2) {
            let (second, others) = self.source("b", false, may_write);
            (pattern, items) = (format!("({pattern}, {second})"), format!("{items}.zip({others})"));
        }
        items += self.dice.pick(&["", "", "", ".rev()", ".skip(r)", ".take(66)"]);
        if self.dice.one_in(2) {
            self.names.has_counter = true;
            return (format!("(i, {pattern})"), items + ".enumerate()");
        }
        (pattern, items)
    }

    /// With `is_locked`, the loop's body will write, but not to this sequence.
    fn source(&mut self, name: &str, writes: bool, is_locked: bool) -> (String, String) {
        let sequence = self.sequence(writes).unwrap_or("p");
        let is_free = |entry: &&str| entry[..1] != sequence[..1];
        let writes = writes && sequence != "p";
        if writes {
            self.names.read.retain(is_free);
        }
        if is_locked {
            self.names.written.retain(is_free);
        }
        let suffix = if writes { "_mut" } else { "" };
        let (items, width) = match self.dice.below(6) {
            0 if !writes => (format!("{sequence}[..n + 2].windows(3)"), 3),
            1 => (format!("{sequence}[r..r + 2 * n].chunks_exact{suffix}(2)"), 2),
            2 => (format!("{sequence}[..3 * n].chunks{suffix}(3)"), 3),
            _ => (format!("{sequence}[k..k + n].iter{suffix}()"), 0),
        };
        let mut places: Vec<_> = (0..width).map(|i| format!("{name}[{i}]")).collect();
        if width == 0 {
            places = vec![format!("(*{name})"); 3];
            self.names.receivers.push(name.to_owned());
        }
        self.names.targets.extend(places.iter().filter(|_| writes).cloned());
        self.names.numbers.extend([places.clone(), places].concat());
        (name.to_owned(), items)
    }

    /// A sequence of floats.
    fn sequence(&mut self, writes: bool) -> Option<&'static str> {
        let entries = if writes { &self.names.written } else { &self.names.read };
        let all: Vec<_> = entries.iter().filter_map(|entry| entry.strip_suffix("[#]")).collect();
        (!all.is_empty()).then(|| self.dice.pick(&all))
    }

    fn body(&mut self) -> String {
        (0..1 + self.dice.below(3)).map(|_| self.statement()).collect()
    }

    fn statement(&mut self) -> String {
        let (value, target) = (self.number(2), self.target());
        self.count += 1;
        let name = format!("e{}", self.count);
        match self.dice.below(16) {
            0..3 => format!("{target} = 0.2 + 0.5 * {value};\n"),
            3..5 => format!("let {name} = {value};\n{target} += 0.0005 * {name};\n"),
            5..8 => format!("let {name} = {value};\n{target} *= 0.95 + 0.05 * {name};\n"),
            8 => format!("let {name} = {value};\nblend(&mut {target}, {name});\n"),
            9 if let Some(sequence) = self.sequence(true) => {
                format!("let {name} = {value};\nstir(&mut {}, {name});\n", self.slice(sequence))
            }
            10 => format!("s += 0.1 * h * {value};\nh = 0.9 * h + 0.03;\n"),
            11 if self.names.has_counter => {
                format!("if i % 3 == r {{\n{target} = 0.2 + 0.5 * {value};\n}}\n")
            }
            12 => {
                self.names.numbers.extend([name.clone(), name.clone()]);
                format!("let {name} = {value};\ns += 0.1 * {name};\n")
            }
            _ => format!("s += 0.1 * {value};\n"),
        }
    }

    fn target(&mut self) -> String {
        let written = self.names.written.clone();
        let at = self.dice.below(self.names.targets.len() + written.len().min(5));
        match self.names.targets.get(at) {
            Some(target) => target.clone(),
            None => self.dice.pick(&written).replace('#', &self.index()),
        }
    }

    fn index(&mut self) -> String {
        let moves = self.names.has_counter && !self.dice.one_in(8);
        let base = if moves { self.dice.pick(&self.indices) } else { self.dice.pick(&["k", "n"]) };
        format!("{base}{}", self.dice.pick(&["", "", "", " + 1", " + 2", " + 7", " + 9"]))
    }

    fn slice(&mut self, sequence: &str) -> String {
        let start = self.index();
        format!("{sequence}[{start}..{start} + {}]", self.dice.pick(&["2", "3", "k + 2"]))
    }

    fn number(&mut self, depth: usize) -> String {
        if depth == 0 || self.dice.one_in(6) {
            let at = self.dice.below(self.names.numbers.len() + 8);
            return match self.names.numbers.get(at) {
                Some(number) => number.clone(),
                None => self.dice.pick(&self.names.read).replace('#', &self.index()),
            };
        }
        let (a, b) = (self.number(depth - 1), self.number(depth - 1));
        let method = self.dice.pick(&["powi(2)", "powi(3)", "powi(4)", "abs()", "sqrt()"]);
        match self.dice.below(14) {
            0..2 => format!("(0.5 * ({a} + {b}))"),
            2 => format!("({a} / (1.0 + {b}))"),
            3 => format!("mean({a}, {b})"),
            4 => {
                let [a, b] = [(); 2].map(|()| {
                    let sequence = self.sequence(false).unwrap_or("p");
                    self.slice(sequence)
                });
                format!("cross(&{a}, &{b})")
            }
            5..7 => format!("{a}.{method}"),
            7 => format!("({a} + 1.0).{}", self.dice.pick(&["ln()", "recip()"])),
            8 => format!("(-{a}).exp()"),
            9..11 if let Some(name) = self.names.receivers.first() => format!("{name}.{method}"),
            _ => format!("({a} * {b})"),
        }
    }
}
