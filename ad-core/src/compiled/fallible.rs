//! `?` in the forward half, which must push its records before it returns.

use std::ops::ControlFlow;

/// `?`, for the types that it has rules for.
pub trait Split {
    /// What the code goes on with.
    type Value;
    /// What it returns with.
    type Rest;

    /// Decides.
    ///
    /// # Errors
    /// If `?` returns.
    fn split(self) -> Result<Self::Value, Self::Rest>;
}

impl<T> Split for Option<T> {
    type Value = T;
    type Rest = ();

    #[inline(always)]
    fn split(self) -> Result<T, ()> {
        self.ok_or(())
    }
}

impl<T, E> Split for Result<T, E> {
    type Value = T;
    type Rest = (E,);

    #[inline(always)]
    fn split(self) -> Result<T, (E,)> {
        self.map_err(|error| (error,))
    }
}

impl<B, C> Split for ControlFlow<B, C> {
    type Value = C;
    type Rest = [B; 1];

    #[inline(always)]
    fn split(self) -> Result<C, [B; 1]> {
        match self {
            Self::Continue(value) => Ok(value),
            Self::Break(value) => Err([value]),
        }
    }
}

/// What `?` returns.
pub trait FromRest<Rest> {
    /// Makes it.
    fn from_rest(rest: Rest) -> Self;
}

impl<T> FromRest<()> for Option<T> {
    #[inline(always)]
    fn from_rest((): ()) -> Self {
        None
    }
}

impl<T, E, F: From<E>> FromRest<(E,)> for Result<T, F> {
    #[inline(always)]
    fn from_rest((error,): (E,)) -> Self {
        Err(error.into())
    }
}

impl<B, C> FromRest<[B; 1]> for ControlFlow<B, C> {
    #[inline(always)]
    fn from_rest([value]: [B; 1]) -> Self {
        Self::Break(value)
    }
}
