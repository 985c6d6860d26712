//! Arithmetic, and the kernels of products and solves.

use faer::linalg::{matmul, triangular_solve};
use faer::{Accum, Col, ColMut, ColRef, Mat, MatMut, MatRef, Row, RowMut, RowRef, Scale};

use crate::dense::*;
use crate::general::Mode;
use crate::rules::{Difference, Product, Quotient, Sum};
use crate::types::{Differentiable, Pair, Shadow};

macro_rules! arithmetic {
    ($($type:ty),*) => {$(
        arithmetic!(@new $type);
        arithmetic!(@new &'b $type);
        operator_rules! {
            += ['a, T, B] $type, B: Binary<Sum> = |_, _| Binary::default();
            -= ['a, T, B] $type, B: Binary<Difference> = |_, _| Binary::default();
            *= ['a, T, B: Factor<Faer>] $type, B: B::Product = |a, b| b.product(a.sides());
            /= ['a, T, B] $type, B: Binary<Quotient> = |_, _| Binary::default();
        }
    )*};
    (@new $type:ty) => {
        operator_rules! {
            + ['a, 'b, T, B] $type, B: Binary<Sum> = |_, _| Binary::default();
            - ['a, 'b, T, B] $type, B: Binary<Difference> = |_, _| Binary::default();
            * ['a, 'b, T, B: Factor<Faer>] $type, B: B::Product = |a, b| b.product(a.sides());
            / ['a, 'b, T, B] $type, B: Binary<Quotient> = |_, _| Binary::default();
            * ['a, 'b, T] f64, $type: Binary<Product> = |_, _| Binary::default();
            * ['a, 'b, T] Scale<T>, $type: Binary<Product> = |_, _| Binary::default();
        }
        negation_rules!(['a, 'b, T] $type;);
    };
}

// One macro serves types with and without a lifetime.
#[allow(clippy::extra_unused_lifetimes)]
const _: () = {
    arithmetic!(Mat<T>, MatRef<'a, T>, MatMut<'a, T>);
    arithmetic!(Col<T>, ColRef<'a, T>, ColMut<'a, T>);
    arithmetic!(Row<T>, RowRef<'a, T>, RowMut<'a, T>);
};

/// faer's kernels, with its global setting for threads.
#[derive(Clone, Copy, Default)]
pub struct Faer;

fn view(grid: Grid<'_>) -> MatRef<'_, f64> {
    match grid.by_rows {
        true => MatRef::from_row_major_slice(grid.entries, grid.rows, grid.columns),
        false => MatRef::from_column_major_slice(grid.entries, grid.rows, grid.columns),
    }
}

impl Kernels for Faer {
    fn multiply(sum: &mut [f64], factor: f64, a: Grid<'_>, b: Grid<'_>) {
        let sum = MatMut::from_column_major_slice_mut(sum, a.rows, b.columns);
        matmul::matmul(sum, Accum::Add, view(a), view(b), factor, faer::get_global_parallelism());
    }
}

impl Solver for Faer {
    fn factorise(a: Grid<'_>) -> Vec<f64> {
        floats_of(&view(a).partial_piv_lu()).into_vec()
    }

    fn solve(t: Grid<'_>, is_lower: bool, b: &mut [f64]) {
        let (columns, threads) =
            (b.len().checked_div(t.rows).unwrap_or(0), faer::get_global_parallelism());
        let b = MatMut::from_column_major_slice_mut(b, t.rows, columns);
        match is_lower {
            true => triangular_solve::solve_lower_triangular_in_place(view(t), b, threads),
            false => triangular_solve::solve_upper_triangular_in_place(view(t), b, threads),
        }
    }
}
