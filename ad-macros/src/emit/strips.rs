//! The part of a reversed loop that undoes several trips at a time.

use proc_macro2::{Ident, Literal, TokenStream};

use super::forward::{key_name, record, record_key, slot_name};
use super::path::{root_name, value_name};
use super::reverse::{Printer, handed_name, reload};
use super::{code, name};
use crate::transform::*;

/// The variable that holds a load's numbers for one strip.
pub(super) fn read_name(value: ValueId) -> Ident {
    name("y", value.0)
}

fn polynomial(polynomial: &Polynomial) -> TokenStream {
    let term = |(factors, &multiple): (&Vec<ValueId>, &i64)| {
        let (factors, multiple) =
            (factors.iter().map(|&id| value_name(id)), Literal::u64_suffixed(multiple as u64));
        code!((#multiple as usize) #(.wrapping_mul(__ad::position(#factors)))*)
    };
    let sum = polynomial.0.iter().map(term).reduce(|sum, term| code!(#sum.wrapping_add(#term)));
    sum.unwrap_or(code!(0))
}

fn walk(index: &Affine, width: usize) -> TokenStream {
    let (first, stride) = (polynomial(&index.first), polynomial(&index.stride));
    code!(__ad::Walk::<#width>::new(#first, #stride))
}

fn condition(condition: &Condition) -> TokenStream {
    match condition {
        Condition::Positional(slot) => {
            let slot = slot_name(*slot);
            code!(__ad::is_positional(#slot))
        }
        Condition::Integer(value) => {
            let value = value_name(*value);
            code!(__ad::is_integer(#value))
        }
        Condition::Float(key) => {
            let key = key_name(*key);
            code!(__ad::is_float(#key))
        }
        Condition::Apart(a, b) => {
            let [a, b] = [a, b].map(|each| walk(&each.index, each.width));
            code!(#a.avoids(#b, __left))
        }
    }
}

/// What a strand does around the loop, and around each strip.
#[derive(Default)]
struct Stages {
    walks: TokenStream,
    conditions: TokenStream,
    start: TokenStream,
    before: TokenStream,
    /// What is stored comes before what is added, so that a store of what was loaded is dropped.
    stores: TokenStream,
    after: TokenStream,
    end: TokenStream,
}

impl Stages {
    fn add(&mut self, position: usize, strand: &Strand, place: &TokenStream) {
        let (cells, own) = (root_name(Root::Cell(position)), name("u", position));
        let zeros = code!(let mut #cells = __ad::cells(););
        let Some(Walk { index, width }) = &strand.walk else {
            self.conditions.extend(code!(&& __ad::fits_cell(#place)));
            let (start, end) = match strand.role() {
                Role::Summed => (zeros, code!(add_lanes)),
                _ => (code!(let mut #cells = __ad::drain(#place);), code!(add)),
            };
            self.start.extend(start);
            return self.end.extend(code!(__ad::#end(#cells, #place);));
        };
        let made = walk(index, *width);
        self.walks.extend(code!(let #own = #made;));
        self.conditions.extend(code!(&& __ad::entries_fit_cells(#place)));
        let scatter = code!(#own.scatter(#cells, #place, __left););
        match strand.role() {
            Role::Added => {
                self.before.extend(zeros);
                self.after.extend(scatter);
            }
            Role::Summed => {
                self.start.extend(zeros);
                self.end.extend(scatter);
            }
            Role::Stencil => {
                let held = name("n", position);
                let spill = code!(#held.spill(#own, #place, __left););
                self.start.extend(code!(let mut #held = __ad::Stencil::empty();));
                self.before.extend(zeros);
                self.after.extend(code!(if #held.hold(#cells) { #spill }));
                self.end.extend(spill);
            }
            Role::Updated => {
                self.conditions.extend(code!(&& #own.is_spaced()));
                self.before.extend(code!(let mut #cells = #own.gather(#place, __left);));
                self.stores.extend(code!(#own.store(#cells, #place, __left);));
            }
            Role::Carried => unreachable!("entries that each trip changes are a recurrence"),
        }
    }
}

impl Printer<'_> {
    /// Undoes the last trips of the `__left` that a loop has, until fewer than a strip are left.
    pub(super) fn strips(&mut self, body: FrameId, strips: &Strips) -> TokenStream {
        let mut stages = Stages::default();
        for (position, strand) in strips.strands.iter().enumerate() {
            stages.add(position, strand, &self.places.path(&strand.place));
        }
        for (id, sequence, index) in &strips.reads {
            let Source::Replayed(key, _) = self.plan.values[id.0].source else { continue };
            let (name, handed) = (read_name(*id), handed_name(sequence.parameter));
            let (key, walk, sequence) = (key_name(key), walk(index, 1), reload(sequence));
            stages.before.extend(code! {
                let #name = match #handed {
                    ::core::option::Option::Some(__handed) => {
                        #walk.read(#key, (&__ad::Probed(&#sequence)).__contiguous(), __left)
                    }
                    ::core::option::Option::None => ::core::option::Option::None,
                };
            });
        }
        let Stages { walks, conditions, start, before, stores, after, end } = stages;
        let has_locators = strips.conditions.iter().any(|c| matches!(c, Condition::Positional(_)));
        let locators = has_locators.then(|| {
            let (slots, key) = (record(&self.plan.frames[body.0].slots), record_key(body, None));
            code!(let #slots = __ad::blank(#key);)
        });
        let (first, trip) =
            (strips.conditions.iter().map(condition), self.frame(body, Some(strips)));
        code! {
            if const { __PHASE == __ad::phase::REVERSE } {
                #locators
                #walks
                if __left >= __ad::LANES #(&& #first)* #conditions {
                    #start
                    while __left >= __ad::LANES {
                        __left -= __ad::LANES;
                        #before
                        __ad::each_lane(#[inline(always)] |__lane| {
                            let __trip = __left + __lane;
                            #trip
                        });
                        #stores
                        #after
                    }
                    #end
                }
            }
        }
    }
}
