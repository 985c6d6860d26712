//! `?` in the forward half, which must push its records before it returns.

/// `?`, for the two types that it has rules for.
pub trait Fallible {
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

impl<T> Fallible for Option<T> {
    type Value = T;
    type Rest = ();

    #[inline(always)]
    fn split(self) -> Result<T, ()> {
        self.ok_or(())
    }
}

impl<T, E> Fallible for Result<T, E> {
    type Value = T;
    type Rest = (E,);

    #[inline(always)]
    fn split(self) -> Result<T, (E,)> {
        self.map_err(|error| (error,))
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
