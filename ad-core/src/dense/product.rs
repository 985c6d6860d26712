//! The matrix product, with a library's own kernels.

use super::{Dual, Operation, Place, Point};
use crate::general::{Mode, product_or_zero};

/// A matrix in a list of floats.
#[derive(Clone, Copy)]
pub struct Grid<'a> {
    /// The floats.
    pub entries: &'a [f64],
    /// The count of rows.
    pub rows: usize,
    /// The count of columns.
    pub columns: usize,
    /// Whether the list goes row by row.
    pub by_rows: bool,
}

impl<'a> Grid<'a> {
    /// One that is listed column by column.
    #[inline(always)]
    pub fn new(entries: &'a [f64], rows: usize, columns: usize) -> Self {
        Self { entries: &entries[..rows * columns], rows, columns, by_rows: false }
    }

    /// The transpose.
    #[must_use]
    #[inline(always)]
    pub fn t(self) -> Self {
        Self { rows: self.columns, columns: self.rows, by_rows: !self.by_rows, ..self }
    }

    /// An entry.
    #[inline(always)]
    pub fn at(self, i: usize, j: usize) -> f64 {
        self.entries[position((i, j), (self.rows, self.columns), self.by_rows)]
    }

    /// The entries, column by column.
    pub fn to_columns(self) -> Vec<f64> {
        let mut entries = Vec::with_capacity(self.entries.len());
        (0..self.columns).for_each(|j| entries.extend((0..self.rows).map(|i| self.at(i, j))));
        entries
    }
}

#[inline(always)]
fn position((i, j): (usize, usize), (rows, columns): (usize, usize), by_rows: bool) -> usize {
    if by_rows { i * columns + j } else { j * rows + i }
}

/// A library's matrix product.
pub trait Kernels: Copy + Default + 'static {
    /// Adds `factor * a * b` to a matrix that is listed column by column. No side is empty.
    fn multiply(sum: &mut [f64], factor: f64, a: Grid<'_>, b: Grid<'_>);
}

/// Its solvers.
pub trait Solver: Kernels {
    /// The packed LU factors of a square matrix, and then the row that stands at each position.
    fn factorise(a: Grid<'_>) -> Vec<f64>;

    /// Replaces the columns of `b` with their solutions. Only that triangle of `t` is read.
    fn solve(t: Grid<'_>, is_lower: bool, b: &mut [f64]);
}

/// [`Kernels::multiply`], for any sides.
#[inline(always)]
pub fn multiply<K: Kernels>(sum: &mut [f64], factor: f64, a: Grid<'_>, b: Grid<'_>) {
    /// Up to this many terms cost less than a kernel's set-up.
    const FEW: usize = 128;
    if a.entries.len() * b.columns <= FEW {
        by_terms(sum, a, b, |a, b| factor * a * b);
    } else {
        K::multiply(sum, factor, a, b);
    }
}

#[inline(always)]
fn by_terms(sum: &mut [f64], a: Grid<'_>, b: Grid<'_>, times: impl Fn(f64, f64) -> f64) {
    for j in 0..b.columns {
        for l in 0..a.columns {
            for i in 0..a.rows {
                sum[j * a.rows + i] += times(a.at(i, l), b.at(l, j));
            }
        }
    }
}

/// The product of a matrix of `sizes[0]` by `sizes[1]` with one of `sizes[1]` by `sizes[2]`.
#[derive(Clone, Copy, Default)]
pub struct MatrixProduct<K> {
    /// The three lengths.
    pub sizes: [usize; 3],
    /// Whether each operand, and the result, is listed row by row.
    pub by_rows: [bool; 3],
    /// The library.
    pub kernels: K,
}

impl<K: Kernels> MatrixProduct<K> {
    /// That of two matrices with these shapes, where all are listed column by column.
    #[inline(always)]
    pub fn new((rows, depth): (usize, usize), (_, columns): (usize, usize)) -> Self {
        Self { sizes: [rows, depth, columns], ..Self::default() }
    }

    /// A list with the shape of an operand, or for 2 of the result.
    #[inline(always)]
    fn grid(self, which: usize, entries: &[f64]) -> Grid<'_> {
        let [rows, depth, columns] = self.sizes;
        let (rows, columns) = [(rows, depth), (depth, columns), (rows, columns)][which];
        Grid { by_rows: self.by_rows[which], ..Grid::new(entries, rows, columns) }
    }

    #[inline(always)]
    fn add(self, at: Point<'_>, which: usize, sum: &mut [f64], a: Grid<'_>, b: Grid<'_>) {
        let (a, b) = if self.by_rows[which] { (b.t(), a.t()) } else { (a, b) };
        if at.is_guarded && !a.entries.iter().chain(b.entries).all(|entry| entry.is_finite()) {
            by_terms(sum, a, b, product_or_zero);
        } else {
            multiply::<K>(sum, 1.0, a, b);
        }
    }
}

impl<K: Kernels> Operation for MatrixProduct<K> {
    const HAS_KERNELS: bool = true;

    #[inline(always)]
    fn reads([a, b]: [bool; 2]) -> [bool; 3] {
        [b, a, false]
    }

    #[inline]
    fn pull(self, at: Point<'_>, seed: &[f64], da: Place<'_>, db: Place<'_>) {
        if let Some(da) = da {
            self.add(at, 0, da, self.grid(2, seed), self.grid(1, at.b).t());
        }
        if let Some(db) = db {
            self.add(at, 1, db, self.grid(0, at.a).t(), self.grid(2, seed));
        }
    }

    fn push(self, at: Point<'_>, da: Option<&[f64]>, db: Option<&[f64]>, dy: &mut [f64]) {
        for (a, b) in [da.zip(Some(at.b)), Some(at.a).zip(db)].into_iter().flatten() {
            self.add(at, 2, dy, self.grid(0, a), self.grid(1, b));
        }
    }

    fn trace<M: Mode>(self, a: &[Dual<M>], b: &[Dual<M>], _: &[f64], shadows: &mut [M]) {
        let ([rows, depth, columns], by_rows) = (self.sizes, self.by_rows);
        for (i, j) in (0..columns).flat_map(|j| (0..rows).map(move |i| (i, j))) {
            let terms = (0..depth).map(|l| {
                a[position((i, l), (rows, depth), by_rows[0])]
                    * b[position((l, j), (depth, columns), by_rows[1])]
            });
            shadows[position((i, j), (rows, columns), by_rows[2])] = terms.sum::<Dual<M>>().carried;
        }
    }
}

/// A matrix, or a vector as a matrix.
pub trait Rectangle {
    /// The counts of its rows and its columns.
    fn sides(&self) -> (usize, usize);
}

impl<T: Rectangle + ?Sized> Rectangle for &T {
    #[inline(always)]
    fn sides(&self) -> (usize, usize) {
        T::sides(self)
    }
}

/// What a matrix of the library `K` can be multiplied by: a number or a matrix.
pub trait Factor<K> {
    /// The product.
    type Product: Operation;
    /// Makes it, for a left side with this shape.
    fn product(&self, left: (usize, usize)) -> Self::Product;
}

impl<K, T: Factor<K> + ?Sized> Factor<K> for &T {
    type Product = T::Product;
    #[inline(always)]
    fn product(&self, left: (usize, usize)) -> T::Product {
        T::product(self, left)
    }
}

/// Implements [`Factor`] for a number, or with a shape that and [`Rectangle`].
macro_rules! factor {
    ([$($generics:tt)*] $type:ty) => {
        impl<K, $($generics)*> $crate::dense::Factor<K> for $type {
            type Product = $crate::dense::Binary<$crate::rules::Product>;
            #[inline(always)]
            fn product(&self, _: (usize, usize)) -> Self::Product {
                Default::default()
            }
        }
    };
    ([$($generics:tt)*] $type:ty, |$own:pat_param| $sides:expr) => {
        impl<$($generics)*> $crate::dense::Rectangle for $type {
            #[inline(always)]
            fn sides(&self) -> (usize, usize) {
                let $own = self;
                $sides
            }
        }

        impl<$($generics)*, K: $crate::dense::Kernels> $crate::dense::Factor<K> for $type {
            type Product = $crate::dense::MatrixProduct<K>;
            #[inline(always)]
            fn product(&self, left: (usize, usize)) -> Self::Product {
                Self::Product::new(left, $crate::dense::Rectangle::sides(self))
            }
        }
    };
}
#[allow(unused_imports, reason = "not every library needs it")]
pub(crate) use factor;

factor!([] f32);
factor!([] f64);
