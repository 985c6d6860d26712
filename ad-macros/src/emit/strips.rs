//! The part of a reversed loop that undoes several trips at a time.

use proc_macro2::{Ident, Literal, TokenStream};

use super::forward::{key_name, record, record_key, slot_name};
use super::path::{root_name, value_name};
use super::reverse::{Printer, handed_name, reload};
use super::{code, name};
use crate::transform::*;

/// The variable that may hold a load's `Reader`.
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
    code!(__ad::Walk::<#width>::new(#first, #stride, __trips))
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
            code!(#a.avoids(#b))
        }
    }
}

/// What the strands do around the loop, and around each strip.
#[derive(Default)]
struct Stages {
    walks: TokenStream,
    conditions: TokenStream,
    start: TokenStream,
    /// Borrows that last until the last strip.
    courses: TokenStream,
    before: TokenStream,
    /// What is stored comes before what is added, so that a store of what was loaded is dropped.
    stores: TokenStream,
    after: TokenStream,
    spills: TokenStream,
    end: TokenStream,
}

impl Stages {
    /// Adds a strand that is a whole place.
    fn add_place(&mut self, position: usize, role: Role, place: &TokenStream) {
        let cells = root_name(Root::Cell(position));
        let (start, end) = match role {
            Role::Summed => (code!(__ad::cells()), code!(add_lanes)),
            _ => (code!(__ad::drain(#place)), code!(add)),
        };
        self.conditions.extend(code!(&& __ad::fits_cell(#place)));
        self.start.extend(code!(let mut #cells = #start;));
        self.end.extend(code!(__ad::#end(#cells, #place);));
    }

    /// Borrows a sequence for the whole loop, and checks the bounds of each walk in it.
    fn add_sequence(&mut self, sequence: &Sequence, mut place: TokenStream) {
        let (shared, aside) = (name("o", sequence.strands[0]), name("i", sequence.strands[0]));
        if sequence.is_set_aside {
            self.conditions.extend(code!(&& __ad::is_movable(#place)));
            self.courses.extend(code!(let mut #aside = __ad::set_aside(#place);));
            self.end =
                [code!(__ad::put_back(#aside, #place);), self.end.clone()].into_iter().collect();
            place = code!(::core::option::Option::as_mut(&mut #aside));
        }
        let named = |prefix| sequence.strands.iter().map(move |&position| name(prefix, position));
        let (ends, walks, courses) = (named("u"), named("u"), named("q"));
        self.courses.extend(code! {
            let #shared = __ad::share(#place, 0_usize #(.max(#ends.end()))*);
            #(let #courses = #walks.over(#shared);)*
        });
    }

    /// Adds a strand that is some entries of a place.
    fn add_entries(&mut self, position: usize, role: Role, place: &TokenStream) {
        let course = name("q", position);
        let (cells, own) = (root_name(Root::Cell(position)), name("u", position));
        let zeros = code!(let mut #cells = __ad::cells(););
        match role {
            Role::Added => {
                self.before.extend(zeros);
                self.after.extend(code!(#course.scatter(#cells, __strip);));
            }
            Role::Summed => {
                self.start.extend(zeros);
                self.end.extend(code! {
                    #own.over(__ad::share(#place, #own.end()))
                        .scatter(__ad::fold_lanes(#cells), __ad::Strip::FIRST);
                });
            }
            Role::Stencil => {
                let (held, filled) = (name("n", position), name("m", position));
                self.start.extend(code! {
                    let mut #held = __ad::Stencil::EMPTY;
                    let mut #filled = ::core::default::Default::default();
                });
                self.before.extend(zeros);
                self.after.extend(code!(#held.scatter((&mut #filled, &#course), #cells, __strip);));
                self.spills.extend(code!(#held.spill(&mut #filled, &#course);));
            }
            Role::Updated => {
                self.conditions.extend(code!(&& #own.is_spaced()));
                self.before.extend(code!(let mut #cells = #course.gather(__strip);));
                self.stores.extend(code!(#course.store(#cells, __strip);));
            }
            Role::Carried => unreachable!("entries that each trip changes are a recurrence"),
        }
    }
}

impl Printer<'_> {
    fn stages(&self, strips: &Strips) -> Stages {
        let mut stages = Stages::default();
        for (position, strand) in strips.strands.iter().enumerate() {
            let place = self.places.path(&strand.place);
            let Some(Walk { index, width }) = &strand.walk else {
                stages.add_place(position, strand.role(), &place);
                continue;
            };
            let (own, made) = (name("u", position), walk(index, *width));
            stages.walks.extend(code!(let #own = #made;));
            stages.conditions.extend(code!(&& __ad::entries_fit_cells(#place)));
            stages.add_entries(position, strand.role(), &place);
        }
        for sequence in &strips.sequences {
            stages.add_sequence(
                sequence,
                self.places.path(&strips.strands[sequence.strands[0]].place),
            );
        }
        stages
    }

    fn readers(&self, body: FrameId, strips: &Strips) -> TokenStream {
        let (frame, own) = (&self.plan.frames[body.0], record_key(body, None));
        // The words that are popped before each parameter's loads, and in the end all of a trip's.
        let (mut depth, mut readers) = (code!(__ad::words_of(#own)), TokenStream::new());
        for (parameter, slots) in frame.loads.iter().rev() {
            let (handed, loads) = (handed_name(*parameter), record_key(body, Some(*parameter)));
            let reads = strips.reads.iter().filter(|read| read.1.parameter == *parameter);
            for (id, sequence, index) in reads {
                let Source::Replayed(key, Some(slot)) = self.plan.values[id.0].source else {
                    unreachable!("a load has a slot")
                };
                let (name, key, slot) = (read_name(*id), key_name(key), slot_name(slot));
                let (walk, sequence, slots) = (walk(index, 1), reload(sequence), record(slots));
                readers.extend(code! {
                    let #name = match #handed {
                        ::core::option::Option::Some(__handed) => __ad::Reader::of_entries(
                            #key, (&__ad::Probed(&#sequence)).__contiguous(), #walk
                        ),
                        ::core::option::Option::None => __ad::Reader::of_records(
                            #loads, |#slots| #slot, __stack, (__trips, __trip_words, #depth)
                        ),
                    };
                });
            }
            depth.extend(code!(+ if #handed.is_some() { 0 } else { __ad::words_of(#loads) }));
        }
        let calls = record(&frame.calls);
        let words = code!(__ad::demand(::core::option::Option::Some(1), #depth, #calls));
        if readers.is_empty() { readers } else { code!(let __trip_words = #words; #readers) }
    }

    /// Undoes all the `__trips` of a loop if the conditions hold, and then leaves none.
    pub(super) fn strips(&mut self, body: FrameId, strips: &Strips) -> TokenStream {
        let Stages { walks, conditions, start, courses, before, stores, after, spills, end } =
            self.stages(strips);
        let (slots, key) = (record(&self.plan.frames[body.0].slots), record_key(body, None));
        let (first, readers) =
            (strips.conditions.iter().map(condition), self.readers(body, strips));
        let trip = self.frame(body, Some(strips));
        code! {
            if const { __PHASE == __ad::phase::REVERSE } {
                let #slots = __ad::blank(#key);
                #walks
                if true #(&& #first)* #conditions {
                    #start #readers #courses
                    let mut __room = __stack.room(::core::option::Option::Some(0));
                    __ad::Strip::each(__trips, #[inline(always)] |__strip| {
                        #before
                        __strip.each_lane(#[inline(always)] |__lane, __trip| {
                            let __stack = __room.or(__stack);
                            #trip
                        });
                        #stores #after
                    });
                    __room.close(__stack);
                    #spills #end
                    __trips = 0;
                }
            }
        }
    }
}
