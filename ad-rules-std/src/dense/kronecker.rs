//! The Kronecker product.

use ad_core::__private::Mode;
use ad_core::__private::dense::*;

/// The product of two matrices with these shapes, all listed by columns.
#[derive(Clone, Copy, Default)]
pub struct Kronecker(pub (usize, usize), pub (usize, usize));

impl Kronecker {
    /// Visits each piece of the result that is an entry of the first operand times a column of the
    /// second: the entry's position, and the column's and the piece's positions.
    #[inline(always)]
    fn each(self, mut visit: impl FnMut(usize, Range, Range)) {
        let (Self((rows, columns), (height, width)), mut start) = (self, 0);
        for (j, l) in (0..columns).flat_map(|j| (0..width).map(move |l| (j, l))) {
            for i in 0..rows {
                visit(j * rows + i, l * height..(l + 1) * height, start..start + height);
                start += height;
            }
        }
    }
}

type Range = std::ops::Range<usize>;

impl Operation for Kronecker {
    const HAS_KERNELS: bool = true;

    fn reads([a, b]: [bool; 2]) -> [bool; 3] {
        [b, a, false]
    }

    #[inline]
    fn pull(self, at: Point<'_>, seed: &[f64], mut da: Place<'_>, mut db: Place<'_>) {
        self.each(|entry, column, piece| {
            let seed = &seed[piece];
            if let Some(da) = &mut da {
                da[entry] += seed
                    .iter()
                    .zip(&at.b[column.clone()])
                    .map(|(&s, &b)| at.times(s, b))
                    .sum::<f64>();
            }
            if let Some(db) = &mut db {
                db[column]
                    .iter_mut()
                    .zip(seed)
                    .for_each(|(sum, &s)| *sum += at.times(s, at.a[entry]));
            }
        });
    }

    fn push(self, at: Point<'_>, da: Option<&[f64]>, db: Option<&[f64]>, dy: &mut [f64]) {
        for (a, b) in [da.zip(Some(at.b)), Some(at.a).zip(db)].into_iter().flatten() {
            self.each(|entry, column, piece| {
                dy[piece]
                    .iter_mut()
                    .zip(&b[column])
                    .for_each(|(sum, &b)| *sum += at.times(a[entry], b));
            });
        }
    }

    fn trace<M: Mode>(self, a: &[Dual<M>], b: &[Dual<M>], _: &[f64], shadows: &mut [M]) {
        self.each(|entry, column, piece| {
            carry(&mut shadows[piece], b[column].iter().map(|&b| a[entry] * b))
        });
    }
}
