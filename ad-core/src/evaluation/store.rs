//! The shadows that have no owner in the user's code.
#![allow(unsafe_code)]

use std::any::TypeId;
use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::ptr::NonNull;

use super::catch;
use crate::general::{Mode, Seeds, Zeros};
use crate::types::Search;
use crate::{Differentiable, Error, Pointee};

/// A boxed value of any type, which is freed when this is dropped.
struct Kept {
    /// A `Box<NonNull<T>>`, so that `T` may be unsized.
    pointer: NonNull<()>,
    free: unsafe fn(NonNull<()>),
}

impl Kept {
    fn new<T: ?Sized>(value: Box<T>) -> Self {
        unsafe fn free<T: ?Sized>(pointer: NonNull<()>) {
            // SAFETY: `new` leaked both boxes with this `T`, and only `drop` calls this.
            unsafe {
                drop(Box::from_raw(Box::from_raw(pointer.cast::<NonNull<T>>().as_ptr()).as_ptr()))
            }
        }
        let inner = NonNull::from(Box::leak(value));
        Self { pointer: NonNull::from(Box::leak(Box::new(inner))).cast(), free: free::<T> }
    }

    /// # Safety
    /// `T` is the type given to `new`, lifetimes aside.
    unsafe fn get<T: ?Sized>(&self) -> NonNull<T> {
        // SAFETY: `pointer` is a live `Box<NonNull<T>>`.
        unsafe { *self.pointer.cast::<NonNull<T>>().as_ref() }
    }
}

impl Drop for Kept {
    fn drop(&mut self) {
        // SAFETY: `free` was made for this pointer. A kept shadow is made of std's containers and
        // derived shadows, whose destructors follow no reference, so expired lifetimes do no harm.
        unsafe { (self.free)(self.pointer) }
    }
}

/// The zeros of one type.
#[derive(Default)]
struct Shapes {
    all: HashMap<Vec<usize>, Kept>,
    /// The last shape that was asked for, with the `pointer` of its zero.
    last: Option<(Vec<usize>, NonNull<()>)>,
}

/// Those of one evaluation. Those of constants and of the input depend only on a type and a shape,
/// so they stay for the next one, which then allocates nothing.
#[derive(Default)]
pub(crate) struct Store {
    /// What is freed when the evaluation ends.
    kept: Vec<Kept>,
    /// What the shadows that stay refer to.
    lasting: Vec<Kept>,
    /// Whether one of those is being made.
    is_lasting: bool,
    /// Whether one of those holds something of the user's, or can change, so that none may stay.
    is_spoilt: bool,
    /// How many there are, and how many the evaluation that began with none needed.
    count: usize,
    needed: Option<usize>,
    /// A program has few types of constants, so a search costs less than a hash.
    zeros: Vec<(TypeId, Shapes)>,
    /// For each type of entry with a fixed shape, the longest slice of zeros in `lasting`.
    runs: Vec<(TypeId, NonNull<[()]>)>,
    /// The first address of each of those zeros, and the one after its last.
    extents: BTreeMap<usize, usize>,
    /// A buffer for shapes, so that finding a zero does not allocate.
    shape: Vec<usize>,
}

// SAFETY: between evaluations it holds only shadows that are made of numbers, std's containers and
// pointers into the store itself, and nothing outside shares them: see `spoil`.
unsafe impl Send for Store {}
// SAFETY: nothing can be done with a shared reference to it.
unsafe impl Sync for Store {}

impl Store {
    fn note<T: ?Sized>(&mut self, zero: &T) {
        let (start, size) = (std::ptr::from_ref(zero).addr(), size_of_val(zero));
        self.extents.extend((size > 0).then_some((start, start + size)));
    }

    fn shapes(&mut self, key: TypeId) -> &mut Shapes {
        let position = self.zeros.iter().position(|zeros| zeros.0 == key).unwrap_or_else(|| {
            self.zeros.push((key, Shapes::default()));
            self.zeros.len() - 1
        });
        &mut self.zeros[position].1
    }
}

impl Shapes {
    fn find(&mut self, shape: &[usize]) -> Option<NonNull<()>> {
        if let Some((last, pointer)) = &self.last
            && last == shape
        {
            return Some(*pointer);
        }
        let pointer = self.all.get(shape)?.pointer;
        let last = self.last.get_or_insert((Vec::new(), pointer));
        shape.clone_into(&mut last.0);
        last.1 = pointer;
        Some(pointer)
    }
}

thread_local! {
    static STORE: RefCell<Option<Store>> = const { RefCell::new(None) };
    static LENDING: Cell<bool> = const { Cell::new(false) };
}

/// Whether the shadow being made is for a value that other paths lead to as well.
pub(crate) fn is_lending() -> bool {
    LENDING.get()
}

/// Makes shadows for such a value. A cell in it cannot be given a derivative.
pub(crate) fn lending<R>(make: impl FnOnce() -> R) -> R {
    struct Restore(bool);
    impl Drop for Restore {
        fn drop(&mut self) {
            LENDING.set(self.0);
        }
    }
    let _outer = Restore(LENDING.replace(true));
    make()
}

impl Store {
    /// Runs one evaluation. An evaluation inside another has a store of its own.
    ///
    /// # Safety
    /// No shadow made during `evaluate` may be used after it returns or unwinds.
    #[inline]
    pub(crate) unsafe fn run<R>(&mut self, evaluate: impl FnOnce() -> R) -> Result<R, Error> {
        struct Restore<'a>(&'a mut Store, Option<Store>);
        impl Drop for Restore<'_> {
            fn drop(&mut self) {
                *self.0 = STORE.replace(self.1.take()).unwrap_or_default();
                self.0.kept.clear();
                // Constants that keep changing their shapes would otherwise pile up.
                let most = 2 * *self.0.needed.get_or_insert(self.0.count) + 64;
                if self.0.is_spoilt || self.0.is_lasting || self.0.count > most {
                    *self.0 = Store::default();
                }
            }
        }
        let outer = STORE.replace(Some(std::mem::take(self)));
        let _outer = Restore(self, outer);
        catch(evaluate)
    }
}

/// Notes that the shadow being made holds a copy of a key, or a cell. It cannot outlast this
/// evaluation.
pub(crate) fn spoil() {
    STORE.with_borrow_mut(|store| store.iter_mut().for_each(|own| own.is_spoilt |= own.is_lasting));
}

/// Makes a shadow that stays. If that fails, the store is left marked, and is not used again.
fn lasting<R>(make: impl FnOnce() -> R) -> R {
    let outer = with_store(|store| std::mem::replace(&mut store.is_lasting, true));
    let made = make();
    with_store(|store| (store.is_lasting, store.count) = (outer, store.count + 1));
    made
}

#[inline]
fn with_store<R>(visit: impl FnOnce(&mut Store) -> R) -> R {
    STORE.with_borrow_mut(|store| visit(store.as_mut().expect("an evaluation is running")))
}

/// Keeps a shadow until the evaluation ends.
pub(crate) fn keep<'a, T: ?Sized>(shadow: Box<T>) -> &'a mut T {
    if size_of_val(&*shadow) == 0 {
        return Box::leak(shadow);
    }
    let kept = Kept::new(shadow);
    // SAFETY: `kept` holds a `T`.
    let mut pointer = unsafe { kept.get::<T>() };
    with_store(|store| {
        if store.is_lasting { &mut store.lasting } else { &mut store.kept }.push(kept)
    });
    // SAFETY: this is the only reference, and by `run`'s contract it is not used once the
    // evaluation has ended.
    unsafe { pointer.as_mut() }
}

/// The `T::Shadow<M>` that the store has for `key` and the shape of `value`, or that `make` gives.
///
/// # Safety
/// No other type is stored under `key`, and the shadow refers to nothing outside the store.
unsafe fn by_shape<T: Pointee + ?Sized, M: Mode>(
    (key, value): (TypeId, &T),
    make: impl FnOnce() -> Box<T::Shadow<M>>,
) -> &T::Shadow<M> {
    let mut shape = with_store(|store| std::mem::take(&mut store.shape));
    shape.clear();
    lending(|| value.pointee_shape(&mut shape));
    let known = with_store(|store| store.shapes(key).find(&shape));
    let pointer = known.unwrap_or_else(|| {
        let kept = Kept::new(lasting(make));
        with_store(|store| {
            let shapes = store.shapes(key);
            shapes.all.entry(shape.clone()).or_insert(kept);
            shapes.find(&shape).expect("it has just been added")
        })
    });
    with_store(|store| store.shape = shape);
    // SAFETY: an entry under `key` holds a `T::Shadow<M>`. Its references point into the store, so
    // they are as good for one lifetime as for another. It is only ever shared, and by `run`'s
    // contract the reference is not used once the evaluation has ended.
    unsafe { pointer.cast::<NonNull<T::Shadow<M>>>().as_ref().as_ref() }
}

/// Notes where a zero lies, which is to stay in the store.
fn noted<T: ?Sized>(zero: Box<T>) -> Box<T> {
    with_store(|store| store.note(&*zero));
    zero
}

/// The same for the entries of a vector's zero, if that is a part of one which is to stay.
#[inline]
pub(crate) fn note_entries<T>(zeros: &[T]) {
    /// Fewer bytes are read sooner than they are looked up.
    const LEAST: usize = 256;
    if size_of_val(zeros) >= LEAST && is_lending() {
        STORE.with_borrow_mut(|store| {
            store.iter_mut().filter(|own| own.is_lasting).for_each(|own| own.note(zeros));
        });
    }
}

/// Whether the shadow at `address` is known to be a constant's, with no look at its floats.
pub(crate) fn is_shared_zero(address: usize) -> bool {
    with_store(|store| {
        store.extents.range(..=address).next_back().is_some_and(|at| address < *at.1)
    })
}

/// The zero shadow of a constant, made once for each type and shape.
pub(crate) fn shared_zero<T: Pointee + ?Sized, M: Mode>(value: &T) -> &T::Shadow<M> {
    let make = || noted(lending(|| value.pointee_shadow::<M>(&mut Zeros)));
    // SAFETY: the key names the type, and a new shadow's references point into the store.
    unsafe { by_shape::<T, M>((typeid::of::<(&T, M)>(), value), make) }
}

/// The shadow of an input, for `seeds` that are the same in each evaluation. One that could change
/// or that cannot be cloned is not kept, and is given as an `Err`.
pub(crate) fn kept_input<'a, T: Pointee + ?Sized, M: Mode>(
    input: &'a T,
    seeds: &mut impl Seeds<M>,
) -> Result<&'a T::Shadow<M>, Box<T::Shadow<M>>> {
    if T::pointee_holds(Search::UNIQUE) || T::pointee_holds(Search::CODE) {
        return Err(input.pointee_shadow(seeds));
    }
    let key = typeid::of::<(&T, M, Store)>();
    // SAFETY: as in `shared_zero`.
    Ok(unsafe { by_shape::<T, M>((key, input), || input.pointee_shadow(seeds)) })
}

/// The zero shadow of entries that all have one shape. Slices of any length share one buffer.
#[inline]
pub(crate) fn zero_run<T: Differentiable, M: Mode>(values: &[T]) -> &[T::Shadow<M>] {
    values.first().map_or(&[], |first| zeros_like::<T, M>(first, values.len()))
}

/// The same for `len` entries with the shape of this one.
#[inline]
pub(crate) fn zeros_like<'a, T: Differentiable, M: Mode>(
    first: &T,
    len: usize,
) -> &'a [T::Shadow<M>] {
    let key = typeid::of::<(T, M)>();
    let known = with_store(|store| store.runs.iter().find(|run| run.0 == key).map(|run| run.1));
    let run = match known {
        Some(run) if run.len() >= len => run,
        _ => longer_run::<T, M>(first, len.max(2 * known.map_or(0, NonNull::len)), key),
    };
    // SAFETY: the run under `key` has at least this many `T::Shadow<M>`, and stays in the store
    // when a longer one replaces it. The rest is as in `shared_zero`.
    unsafe { std::slice::from_raw_parts(run.cast().as_ptr(), len) }
}

#[cold]
fn longer_run<T: Differentiable, M: Mode>(entry: &T, len: usize, key: TypeId) -> NonNull<[()]> {
    let zeros = || (0..len).map(|_| entry.__shadow::<M>(&mut Zeros)).collect::<Box<[_]>>();
    let run = NonNull::from(lasting(|| keep(noted(lending(zeros)))));
    let run = NonNull::slice_from_raw_parts(run.cast(), len);
    with_store(|store| {
        store.runs.retain(|run| run.0 != key);
        store.runs.push((key, run));
    });
    run
}

/// A zero shadow that outlasts the borrow of the constant.
pub(crate) fn lasting_zero<'a, T: Pointee + ?Sized, M: Mode>(value: &T) -> &'a T::Shadow<M> {
    // SAFETY: a zero is a static or is in the store, never in the value, and by `run`'s contract
    // the reference is not used once the store has been dropped.
    unsafe { NonNull::from(value.pointee_zero_ref::<M>()).as_ref() }
}
