//! Positions in two lists that move in step, as strides say.

use crate::evaluation::fail;

/// A loop over at most `N` axes, the last of them innermost.
#[derive(Clone, Copy)]
pub struct Strides<const N: usize> {
    /// Each axis's length, and its stride in each list.
    axes: [(usize, [isize; 2]); N],
    count: usize,
    starts: [usize; 2],
}

impl<const N: usize> Default for Strides<N> {
    #[inline]
    fn default() -> Self {
        Self { axes: [(1, [0; 2]); N], count: 0, starts: [0; 2] }
    }
}

impl<const N: usize> Strides<N> {
    /// The walk that starts at these positions.
    #[inline]
    pub fn new(starts: [usize; 2], axes: impl IntoIterator<Item = (usize, [isize; 2])>) -> Self {
        let mut walk = Self { starts, ..Self::default() };
        for axis in axes.into_iter().filter(|axis| axis.0 != 1) {
            *walk.axes.get_mut(walk.count).unwrap_or_else(|| too_many_axes(N)) = axis;
            walk.count += 1;
        }
        walk
    }

    /// Visits the number of each step, with its position in each list.
    #[inline(always)]
    pub fn each(&self, mut visit: impl FnMut(usize, [usize; 2])) {
        let moved = |from: [usize; 2], strides: [isize; 2], steps: usize| {
            let along = |i: usize| from[i].wrapping_add_signed(strides[i] * steps as isize);
            [along(0), along(1)]
        };
        let (&(len, strides), outer) =
            self.axes[..self.count].split_last().unwrap_or((&(1, [0; 2]), &[]));
        for line in 0..outer.iter().map(|axis| axis.0).product() {
            let (mut starts, mut rest) = (self.starts, line);
            for &(len, strides) in outer.iter().rev() {
                (starts, rest) = (moved(starts, strides, rest % len), rest / len);
            }
            for step in 0..len {
                visit(line * len + step, moved(starts, strides, step));
            }
        }
    }
}

impl Strides<2> {
    /// From a matrix that is listed by columns to another of this shape, whose entry `(i, j)` is
    /// at `start + i * down + j * across` in the first.
    #[inline]
    pub fn block(
        start: usize,
        [down, across]: [usize; 2],
        (rows, columns): (usize, usize),
    ) -> Self {
        let axes = [(columns, [across as isize, rows as isize]), (rows, [down as isize, 1])];
        Self::new([start, 0], axes)
    }
}

impl<const N: usize> Strides<N> {
    /// The same steps, with the two lists exchanged.
    #[must_use]
    #[inline]
    pub fn exchanged(mut self) -> Self {
        self.starts.reverse();
        self.axes.iter_mut().for_each(|axis| axis.1.reverse());
        self
    }
}

#[cold]
fn too_many_axes(most: usize) -> ! {
    fail(format!("an array has more than {most} axes that are longer than one; reshape it"))
}
