//! Room for what reverse rules save, which is freed when the evaluation ends.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::ptr::NonNull;

use bumpalo::Bump;

type Destructor = (NonNull<()>, unsafe fn(NonNull<()>));

/// An arena. A prepared function keeps its memory, so a warm call does not allocate.
#[derive(Default)]
pub struct Shelf {
    memory: Bump,
    destructors: RefCell<Vec<Destructor>>,
}

/// A shelf between evaluations, when it holds no values.
#[derive(Default)]
pub(crate) struct EmptyShelf(Shelf);

// SAFETY: it holds only raw memory.
unsafe impl Send for EmptyShelf {}
// SAFETY: nothing can be done with a shared reference to it.
unsafe impl Sync for EmptyShelf {}

impl EmptyShelf {
    /// Lets `fill` use the shelf, and empties it afterwards, after a panic too.
    #[inline]
    pub(crate) fn lend<R>(&mut self, fill: impl FnOnce(&Shelf) -> R) -> R {
        struct Emptied<'a>(&'a mut Shelf);
        impl Drop for Emptied<'_> {
            #[inline]
            fn drop(&mut self) {
                self.0.clear();
            }
        }
        fill(Emptied(&mut self.0).0)
    }
}

impl Drop for Shelf {
    fn drop(&mut self) {
        self.clear();
    }
}

impl Shelf {
    #[inline]
    fn clear(&mut self) {
        // If one of them panics, the drain forgets the rest.
        for (value, destroy) in self.destructors.get_mut().drain(..).rev() {
            // SAFETY: `keep` paired them, and the borrows that it gave out have ended.
            unsafe { destroy(value) }
        }
        self.memory.reset();
    }

    /// Keeps a value until the evaluation ends.
    ///
    /// # Safety
    /// Its destructor follows no reference.
    #[inline(always)]
    pub(crate) unsafe fn keep<T>(&self, value: T) -> &T {
        unsafe fn destroy<T>(value: NonNull<()>) {
            // SAFETY: this is the `T` that was kept, and it is dropped once.
            unsafe { value.cast::<T>().drop_in_place() }
        }
        let value = NonNull::from(self.memory.alloc(value));
        if std::mem::needs_drop::<T>() {
            self.destructors.borrow_mut().push((value.cast(), destroy::<T>));
        }
        // SAFETY: the memory stays until `clear` has the shelf to itself.
        unsafe { value.as_ref() }
    }
}
