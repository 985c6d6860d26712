//! The keys of maps, spelled out as numbers. That orders the keys of a `HashMap`, which need not
//! be `Ord`, and tells two constant maps apart.

use std::hash::{Hash, Hasher};

use crate::rules::FloatFree;

/// Values as words that compare as a derived `Ord` would compare the values.
#[derive(Default)]
pub struct Spelling {
    words: Vec<u64>,
    /// Whether equal words must mean that a kept copy of the value is still good to use.
    is_identity: bool,
    /// A part could not be spelled.
    has_gap: bool,
}

impl Spelling {
    /// What a key is sorted by.
    pub(super) fn order<K: FloatFree + Hash>(key: &K) -> Vec<u64> {
        let mut spelling = Self::default();
        key.__spell(&mut spelling);
        if spelling.has_gap {
            spelling.words.clear();
            key.hash(&mut spelling);
        }
        spelling.words
    }

    /// Adds keys to a shape. Keys that cannot be spelled make it unlike any other.
    pub(super) fn identify<'a, K: FloatFree + 'a>(
        keys: impl Iterator<Item = &'a K>,
        shape: &mut Vec<usize>,
    ) {
        thread_local!(static UNLIKE: std::cell::Cell<u64> = const { std::cell::Cell::new(0) });
        let mut spelling = Self { is_identity: true, ..Self::default() };
        keys.for_each(|key| key.__spell(&mut spelling));
        if spelling.has_gap {
            spelling.words = vec![UNLIKE.replace(UNLIKE.get() + 1)];
        }
        shape.extend([usize::from(spelling.has_gap), spelling.words.len()]);
        let halves = spelling.words.iter().flat_map(|word| [word >> 32, word & 0xffff_ffff]);
        shape.extend(halves.map(|half| half as usize));
    }

    /// Notes a part that cannot be spelled.
    pub fn gap(&mut self) {
        self.has_gap = true;
    }

    /// Notes a value that may borrow from a place that it does not show.
    pub fn may_borrow(&mut self) {
        self.has_gap |= self.is_identity;
    }

    /// Adds the position of a variant.
    pub fn variant(&mut self, position: u64) {
        self.words.push(position);
    }

    pub(crate) fn borrowed<T: FloatFree + ?Sized>(&mut self, target: &T) {
        if self.is_identity {
            self.write_usize(std::ptr::from_ref(target).addr());
        }
        target.__spell(self);
    }

    pub(crate) fn entries<'a, T: FloatFree + 'a>(
        &mut self,
        entries: impl IntoIterator<Item = &'a T>,
    ) {
        for entry in entries {
            self.variant(1);
            entry.__spell(self);
        }
        self.variant(0);
    }
}

macro_rules! integers {
    ($($unsigned:ident $U:ty, $signed:ident $I:ty;)*) => {$(
        fn $unsigned(&mut self, value: $U) {
            self.words.push(value as u64);
        }
        fn $signed(&mut self, value: $I) {
            self.words.push(value as u64 ^ 1 << 63);
        }
    )*};
}

impl Hasher for Spelling {
    fn finish(&self) -> u64 {
        self.words.iter().fold(0, |hash, word| hash.rotate_left(5) ^ word)
    }
    fn write(&mut self, bytes: &[u8]) {
        self.words.extend(bytes.iter().map(|&byte| u64::from(byte) + 1).chain([0]));
    }
    fn write_u128(&mut self, value: u128) {
        self.words.extend([(value >> 64) as u64, value as u64]);
    }
    fn write_i128(&mut self, value: i128) {
        self.write_u128(value as u128 ^ 1 << 127);
    }
    integers! {
        write_u8 u8, write_i8 i8;
        write_u16 u16, write_i16 i16;
        write_u32 u32, write_i32 i32;
        write_u64 u64, write_i64 i64;
        write_usize usize, write_isize isize;
    }
}

/// Spells a value by its `Hash`, if it has one.
pub struct ByHash<'a, T: ?Sized>(pub &'a T);

impl<T: Hash + ?Sized> ByHash<'_, T> {
    /// It has.
    pub fn spell(&self, spelling: &mut Spelling) {
        self.0.hash(spelling);
    }
}

/// The method that is found if the inherent one is not.
pub trait Unhashed {
    /// It has not.
    fn spell(&self, spelling: &mut Spelling) {
        spelling.gap();
    }
}
impl<T: ?Sized> Unhashed for ByHash<'_, T> {}
