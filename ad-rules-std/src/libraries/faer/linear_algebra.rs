//! Solves, inverses, determinants and factorisations.

use ad_core::__private::libraries::faer::{Beside, Faer};
use ad_core::__private::*;
use faer::linalg::solvers::{DenseSolveCore, Llt, LltError, PartialPivLu, Solve};
use faer::mat::{AsMatMut, AsMatRef};
use faer::{Mat, MatRef, Side};

use super::Real;
use crate::dense::*;

fn cholesky(n: usize, side: Side) -> CholeskyFactor<Faer> {
    CholeskyFactor(n, if side == Side::Lower { Half::Lower } else { Half::Upper }, Faer)
}

macro_rules! matrices {
    ($($generics:tt $type:ty;)*) => {$(
        operations!($generics $type where [] {
            fn determinant(a: &$type) -> T =
                a.determinant(), (a, ()) as Determinant<Faer> = Determinant(a.nrows(), Faer);
            fn llt(a: &$type, side: Side) -> Result<Llt<T>, LltError> =
                a.llt(side), (a, ()) as CholeskyFactor<Faer> = cholesky(a.nrows(), side);
            fn partial_piv_lu(a: &$type) -> PartialPivLu<T> =
                a.partial_piv_lu(), (a, ()) as LuFactors<Faer> =
                    LuFactors(square_side(a.shape()), Faer);
            fn solve_lower_triangular_in_place[B: AsMatMut<T = T, Rows = usize> + Dense](a: &$type,
                b: B)
                => changes b: 1 where [B: Differentiable + Refill<M, Shadow<B, M>>] =
                a.solve_lower_triangular_in_place(b.as_mat_mut()), (a, b) as TriangularSolve<Faer> =
                TriangularSolve::new(a.shape(), true, false);
            fn solve_upper_triangular_in_place[B: AsMatMut<T = T, Rows = usize> + Dense](a: &$type,
                b: B)
                => changes b: 1 where [B: Differentiable + Refill<M, Shadow<B, M>>] =
                a.solve_upper_triangular_in_place(b.as_mat_mut()), (a, b) as TriangularSolve<Faer> =
                TriangularSolve::new(a.shape(), false, false);
        });
    )*};
}
matrices! {
    [T: Real] Mat<T>;
    ['v, T: Real] MatRef<'v, T>;
}

operations!([T: Real] Llt<T> where [] {
    #[associated] fn new['v](a: MatRef<'v, T>, side: Side) -> Result<Llt<T>, LltError> =
        Llt::new(a, side), (a, ()) as CholeskyFactor<Faer> = cholesky(a.nrows(), side);
});

macro_rules! factorisations {
    ($($Factors:ident $is_lu:literal),*) => {$(
        operations!([T: Real] $Factors<T> where [] {
            fn inverse(a: &$Factors<T>) -> Mat<T> =
                a.inverse(), (a, ()) as FactoredSolve<Faer, $is_lu> =
                    FactoredSolve(a.L().nrows(), Faer);
            fn solve[B: AsMatRef<T = T, Rows = usize> + Dense](a: &$Factors<T>, b: B) -> B::Owned =
                a.solve(b), (a, b) as FactoredSolve<Faer, $is_lu> =
                    FactoredSolve(a.L().nrows(), Faer);
            fn solve_in_place[B: AsMatMut<T = T, Rows = usize> + Dense](a: &$Factors<T>, b: B)
                => changes b: 1 where [B: Differentiable + Refill<M, Shadow<B, M>>] =
                a.solve_in_place(b.as_mat_mut()), (a, b) as FactoredSolve<Faer, $is_lu> =
                FactoredSolve(a.L().nrows(), Faer);
        });
    )*};
}
factorisations!(Llt false, PartialPivLu true);

operations!([T: Real] PartialPivLu<T> where [] {
    fn L['a](a: &'a PartialPivLu<T>) -> MatRef<'a, T> =
        a.L(), (a, ()) as Triangle =
            Triangle((square_side((a.L().nrows(), a.U().ncols())), Half::Below));
    fn U['a](a: &'a PartialPivLu<T>) -> MatRef<'a, T> =
        a.U(), (a, ()) as Triangle =
            Triangle((square_side((a.L().nrows(), a.U().ncols())), Half::Upper));
});

#[ad_macros::rules]
impl<T: Real> Table<Llt<T>, Vec<Float<M>>> {
    fn L<'a, 'b>(
        (factor, shadow): (&'a Llt<T>, &'b Vec<Float<M>>),
    ) -> (MatRef<'a, T>, Beside<MatRef<'b, Float<M>>>) {
        let n = factor.L().nrows();
        (factor.L(), Beside(MatRef::from_column_major_slice(shadow, n, n)))
    }
    #[forward]
    fn L<'a>(factor: &'a Llt<T>) -> (MatRef<'a, T>, Reborrowed) {
        (factor.L(), Reborrowed)
    }
}
