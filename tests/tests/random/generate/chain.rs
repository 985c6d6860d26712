//! Iterator chains. All that a chain captures stays borrowed until it is consumed.

use super::Generator;
use super::place::suffix;
use super::scope::{Capture, Type};

#[derive(Clone, PartialEq)]
enum Item {
    Float,
    Index,
    Reference { write: bool },
    Slice { least: usize, write: bool },
    Pair(Box<Item>, Box<Item>),
}

impl Item {
    fn is_copy(&self) -> bool {
        match self {
            Item::Float | Item::Index => true,
            Item::Reference { write } | Item::Slice { write, .. } => !write,
            Item::Pair(a, b) => a.is_copy() && b.is_copy(),
        }
    }
}

struct Chain {
    text: String,
    item: Item,
    double_ended: bool,
    exact_size: bool,
}

impl Chain {
    /// For adaptors that must know the length to start from the back.
    fn count_from_front(&mut self) {
        self.double_ended &= self.exact_size;
    }
}

impl Generator {
    fn source(&mut self, may_write: bool) -> Option<Chain> {
        let write = may_write && self.dice.one_in(2);
        let (suffix, mut exact_size) = (suffix(write), true);
        let (text, item) = match self.dice.below(11) {
            0 => (format!("(0..{}_usize)", 2 + self.dice.below(4)), Item::Index),
            1 => (format!("{}.into_iter()", self.array()), Item::Float),
            2 => (format!("{}.to_vec().into_iter()", self.sequence(false, 0)?.text), Item::Float),
            3 => {
                let item = Item::Slice { least: 2, write: false };
                (format!("{}.windows(2)", self.sequence(false, 2)?.text), item)
            }
            4 => {
                let (method, least) = self.dice.pick(&[("chunks", 1), ("chunks_exact", 2)]);
                let text = format!("{}.{method}{suffix}(2)", self.sequence(write, 2)?.text);
                (text, Item::Slice { least, write })
            }
            5 => {
                exact_size = false;
                let text = format!("{}.iter{suffix}().flatten()", self.named(write, Type::Rows)?);
                (text, Item::Reference { write })
            }
            _ => {
                let text = format!("{}.iter{suffix}()", self.sequence(write, 0)?.text);
                (text, Item::Reference { write })
            }
        };
        Some(Chain { text, item, double_ended: true, exact_size })
    }

    fn chain(&mut self, may_write: bool) -> Option<Chain> {
        let mut chain = self.source(may_write)?;
        for _ in 0..self.dice.below(4) {
            if let Some(call) = (0..4).find_map(|_| self.adaptor(&mut chain, may_write)) {
                chain.text += &call;
            }
        }
        Some(chain)
    }

    /// The text of one more call, for which `chain`'s type has been changed.
    fn adaptor(&mut self, chain: &mut Chain, may_write: bool) -> Option<String> {
        let item = chain.item.clone();
        Some(match self.dice.below(14) {
            0 => self.map(chain),
            1 | 2 if chain.double_ended => ".rev()".to_owned(),
            3 | 4 => {
                chain.count_from_front();
                self.dice
                    .pick(&[".skip(1)", ".skip(2)", ".take(2)", ".take(4)", ".step_by(2)"])
                    .into()
            }
            5 => {
                chain.count_from_front();
                chain.item = Item::Pair(Item::Index.into(), item.into());
                ".enumerate()".to_owned()
            }
            6 | 7 => {
                let mut other = self.source(may_write)?;
                if self.dice.one_in(3) {
                    let call = self.adaptor(&mut other, false);
                    other.text += &call.unwrap_or_default();
                }
                chain.exact_size &= other.exact_size;
                chain.double_ended &= other.double_ended && chain.exact_size;
                chain.item = Item::Pair(item.into(), other.item.into());
                format!(".zip({})", other.text)
            }
            8 if item == (Item::Reference { write: false }) => {
                chain.item = Item::Float;
                ".copied()".to_owned()
            }
            9 if item.is_copy() => {
                let method = self.dice.pick(&["filter", "filter", "take_while"]);
                chain.exact_size = false;
                chain.double_ended &= method == "filter";
                let test = |g: &mut Self| format!("|&{}| {}", g.pattern(&item), g.condition());
                format!(".{method}({})", self.closure(Capture::Read, test))
            }
            10 => {
                (chain.item, chain.exact_size) = (Item::Float, false);
                let closure = self.closure(Capture::Read, |g| {
                    let (pattern, test) = (g.pattern(&item), g.condition());
                    format!("|{pattern}| if {test} {{ Some({}) }} else {{ None }}", g.product())
                });
                format!(".filter_map({closure})")
            }
            11 => {
                (chain.item, chain.exact_size) = (Item::Float, false);
                let closure = self.closure(Capture::Read, |g| {
                    let pattern = g.pattern(&item);
                    match g.dice.below(3) {
                        0 => format!("|{pattern}| root({})", g.leaf()),
                        1 => format!("|{pattern}| vec![{}; 2]", g.product()),
                        _ => format!("|{pattern}| [{}, {}]", g.leaf(), g.product()),
                    }
                });
                match self.dice.one_in(3) {
                    true => format!(".map({closure}).flatten()"),
                    false => format!(".flat_map({closure})"),
                }
            }
            12 => {
                let other = match item {
                    Item::Float => format!("{}.iter().copied()", self.sequence(false, 0)?.text),
                    Item::Reference { write } => {
                        format!("{}.iter{}()", self.sequence(write, 0)?.text, suffix(write))
                    }
                    _ => return None,
                };
                chain.exact_size = false;
                format!(".chain({other})")
            }
            13 => {
                let Item::Slice { write, .. } = item else { return None };
                (chain.item, chain.exact_size) = (Item::Reference { write }, false);
                ".flatten()".to_owned()
            }
            _ => return None,
        })
    }

    fn map(&mut self, chain: &mut Chain) -> String {
        let item = std::mem::replace(&mut chain.item, Item::Float);
        let effects = self.dice.one_in(6);
        let closure = self.closure(Capture::Write, |g| {
            format!("|{}| {}", g.pattern(&item), g.closure_body(effects))
        });
        format!(".map({closure})")
    }

    /// Declares the variables of a pattern for `item`.
    fn pattern(&mut self, item: &Item) -> String {
        let (prefix, ty, writable) = match *item {
            Item::Pair(ref a, ref b) => {
                return format!("({}, {})", self.pattern(a), self.pattern(b));
            }
            Item::Float => ("", Type::Float, false),
            Item::Index => ("", Type::Index, false),
            Item::Reference { write: false } if self.dice.one_in(2) => ("&", Type::Float, false),
            Item::Reference { write } => ("", Type::FloatRef, write),
            Item::Slice { least, write } => ("", Type::Slice(least), write),
        };
        let name = self.fresh("p");
        self.scope.declare(&name, ty, writable, &[]);
        format!("{prefix}{name}")
    }

    fn floats(&mut self, mut chain: Chain) -> String {
        let call = if chain.item == Item::Float { String::new() } else { self.map(&mut chain) };
        chain.text + &call
    }

    pub fn reduction(&mut self) -> Option<String> {
        let chain = self.chain(false)?;
        Some(self.reduce(chain))
    }

    fn reduce(&mut self, chain: Chain) -> String {
        let consumer = match self.dice.below(7) {
            0 | 1 => {
                let start = self.leaf();
                let step = self.closure(Capture::Write, |g| {
                    let (sum, item) = (g.parameter(Type::Float), g.pattern(&chain.item));
                    format!("|{sum}, {item}| {sum}.sin() + {}", g.product())
                });
                return format!("{}.fold({start}, {step})", chain.text);
            }
            2 => "product::<f64>().atan()",
            3 => "reduce(|a, b| a.sin() * b).unwrap_or(0.6)",
            4 => "max_by(|a, b| a.total_cmp(b)).unwrap_or(0.6)",
            _ => "sum::<f64>()",
        };
        format!("{}.{consumer}", self.floats(chain))
    }

    pub fn chain_statement(&mut self) -> Option<String> {
        let form = self.dice.below(8);
        let target = if form == 0 { self.vector()? } else { String::new() };
        let mut chain = self.chain(form > 3)?;
        let mut before = String::new();
        if self.dice.one_in(4) {
            let name = self.fresh("chain");
            before = format!("let {name} = {};\n{}", chain.text, self.store());
            chain.text = name;
        }
        let consumer = match form {
            // The limit keeps vectors that feed each other in a loop from doubling.
            0 => format!("{target}.extend({});\n{target}.truncate(9);\n", self.floats(chain)),
            1 => {
                let value = format!("{}.collect::<Vec<f64>>()", self.floats(chain));
                self.bind("v", Type::Vector(0), &value)
            }
            2 | 3 => {
                let value = self.reduce(chain);
                self.keep(&value)
            }
            4 => {
                let visit = self.closure(Capture::Write, |g| {
                    format!("|{}| {{\n{}}}", g.pattern(&chain.item), g.block())
                });
                format!("{}.for_each({visit});\n", chain.text)
            }
            _ => {
                let mut pattern = String::new();
                let (label, body) = self.loop_body(|g| pattern = g.pattern(&chain.item));
                format!("{label}for {pattern} in {} {{\n{body}}}\n", chain.text)
            }
        };
        Some(before + &consumer)
    }
}
