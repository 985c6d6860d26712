//! Types that hold no floats.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet};
use std::ffi::{CStr, OsStr};
use std::marker::PhantomData;
use std::path::Path;
use std::{io, ops, sync};

use super::Spelling;
use crate::general::{Construct, Flat, Mode, Seeds, Skipped};
use crate::rules::FloatFree;
use crate::{Mismatch, NoTangent, Pointee};

/// The shadow of a range of integers, which has the range's public fields.
#[derive(Debug, Clone, Copy, Default)]
pub struct FlatRange {
    /// Stands for `start`.
    pub start: Flat,
    /// Stands for `end`.
    pub end: Flat,
}

/// Implements `Differentiable` for a type that holds no floats.
#[doc(hidden)]
#[macro_export]
macro_rules! __constant_type {
    ([$($generics:tt)*] $type:ty, $shadow:ty, $lite:ty, $($items:tt)*) => {
        impl<$($generics)*> $crate::__private::FloatFree for $type {
            fn __spell(&self, spelling: &mut $crate::__private::Spelling) {
                #[allow(unused_imports)]
                use $crate::__private::Unhashed as _;
                if !::core::stringify!($($generics)*).is_empty() {
                    spelling.may_borrow();
                }
                $crate::__private::ByHash(self).spell(spelling);
            }
        }
        $crate::__constant_type!(@tangent [$($generics)*] $type, $shadow, $lite, $($items)*);
    };
    (@tangent [$($generics:tt)*] $type:ty, $shadow:ty, $lite:ty, $($items:tt)*) => {
        impl<$($generics)*> $crate::__private::Differentiable for $type {
            type Tangent = $crate::__private::NoTangent;
            type Shadow<__M: $crate::__private::Mode> = $shadow;
            type Lite = $lite;
            #[inline(always)]
            fn zero_tangent(&self) -> $crate::__private::NoTangent {
                $crate::__private::NoTangent
            }
            #[inline(always)]
            fn __reset(
                &self,
                _: &mut $crate::__private::NoTangent,
            ) -> ::core::result::Result<(), $crate::__private::Mismatch> {
                ::core::result::Result::Ok(())
            }
            #[inline(always)]
            fn __shadow<__M: $crate::__private::Mode>(
                &self,
                _: &mut impl $crate::__private::Seeds<__M>,
            ) -> $shadow {
                <$shadow>::default()
            }
            #[inline(always)]
            fn __clone_shadow<__M: $crate::__private::Mode>(&self, shadow: &$shadow) -> $shadow {
                *shadow
            }
            #[inline(always)]
            fn __read<__M: $crate::__private::Mode>(
                &self,
                _: &$shadow,
                _: &mut impl FnMut(f64, __M),
            ) {
            }
            #[inline(always)]
            fn __fixed_shape() -> bool {
                true
            }
            $($items)*
        }
    };
}

macro_rules! integers {
    ($($type:ty),*) => {$(
        __constant_type! {
            [] $type, Flat, $type, #[inline(always)] fn __lite(&self) -> $type { *self }
        }
    )*};
}
integers!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);

macro_rules! others {
    ($($([$($generics:tt)*])? for $type:ty;)*) => {$(
        __constant_type!([$($($generics)*)?] $type, Flat, (),);

        #[diagnostic::do_not_recommend]
        impl<$($($generics)*,)? const KEY: u64, M: Mode> Construct<KEY, M, Skipped> for $type {
            fn __construct(&self, _: Skipped, _: Option<&Flat>) -> Flat {
                Flat
            }
        }
    )*};
}

others!(for crate::Error;);

/// The same for the types of one module that have no type parameters.
macro_rules! modules {
    ($($module:tt: $($name:ident $(<$a:lifetime>)?),*;)*) => {$($(
        modules!(@one $module $name $($a)?);
    )*)*};
    (@one ($($module:ident)::+) $name:ident $($a:lifetime)?) => {
        others!($([$a])? for std::$($module)::+::$name $(<$a>)?;);
    };
}
modules! {
    (alloc): Layout, LayoutError;
    (any): TypeId;
    (array): TryFromSliceError;
    (backtrace): Backtrace, BacktraceStatus;
    (cell): BorrowError, BorrowMutError;
    (char): CharTryFromError, DecodeUtf16Error, ParseCharError, TryFromCharError;
    (cmp): Ordering;
    (collections): TryReserveError;
    (convert): Infallible;
    (env): JoinPathsError, VarError;
    (ffi): CString, FromBytesUntilNulError, FromBytesWithNulError, FromVecWithNulError,
        IntoStringError, NulError, OsString;
    (fmt): Alignment, Error;
    (fs): DirEntry, File, FileTimes, FileType, Metadata, OpenOptions, Permissions, TryLockError;
    (hash): DefaultHasher, RandomState;
    (io): Empty, Error, ErrorKind, Repeat, SeekFrom, Sink, Stderr, StderrLock<'a>, Stdin,
        StdinLock<'a>, Stdout, StdoutLock<'a>;
    (marker): PhantomPinned;
    (net): AddrParseError, IpAddr, Ipv4Addr, Ipv6Addr, Shutdown, SocketAddr, SocketAddrV4,
        SocketAddrV6, TcpListener, TcpStream, UdpSocket;
    (num): FpCategory, IntErrorKind, NonZeroI8, NonZeroI16, NonZeroI32, NonZeroI64, NonZeroI128,
        NonZeroIsize, NonZeroU8, NonZeroU16, NonZeroU32, NonZeroU64, NonZeroU128, NonZeroUsize,
        ParseFloatError, ParseIntError, TryFromIntError;
    (ops): RangeFull;
    (panic): Location<'a>;
    (path): Ancestors<'a>, Component<'a>, Components<'a>, Iter<'a>, PathBuf, Prefix<'a>,
        StripPrefixError;
    (process): Command, ExitCode, ExitStatus, Stdio;
    (slice): GetDisjointMutError;
    (str): Bytes<'a>, CharIndices<'a>, Chars<'a>, EncodeUtf16<'a>, Lines<'a>, ParseBoolError,
        SplitAsciiWhitespace<'a>, SplitWhitespace<'a>, Utf8Error;
    (string): FromUtf8Error, FromUtf16Error, String;
    (sync): Barrier, Condvar, Once;
    (sync::atomic): AtomicBool, AtomicI8, AtomicI16, AtomicI32, AtomicI64, AtomicIsize, AtomicU8,
        AtomicU16, AtomicU32, AtomicU64, AtomicUsize, Ordering;
    (sync::mpsc): RecvError, RecvTimeoutError, TryRecvError;
    (thread): AccessError, Thread, ThreadId;
    (time): Duration, Instant, SystemTime, SystemTimeError, TryFromFloatSecsError;
}

/// The iterators that split a string. The trait of their patterns cannot be named.
macro_rules! splits {
    ($($name:ident),*) => {$(
        others! {
            ['a] for std::str::$name<'a, char>;
            ['a, 'b] for std::str::$name<'a, &'b str>;
        }
    )*};
}
splits!(Split, RSplit, SplitN, RSplitN, SplitTerminator, SplitInclusive, Matches, MatchIndices);

others! {
    for u128; for i128; for bool; for char; for NoTangent;
    ['a] for Cow<'a, str>; ['a] for Cow<'a, Path>; ['a] for Cow<'a, OsStr>; ['a] for Cow<'a, CStr>;
    [T: ?Sized] for PhantomData<T>;
    [T] for std::mem::Discriminant<T>;
    [H] for std::hash::BuildHasherDefault<H>;
    [T: FloatFree] for ops::Bound<T>;
    [T: FloatFree] for ops::RangeInclusive<T>;
    [T: FloatFree] for ops::RangeToInclusive<T>;
    [T: FloatFree] for BTreeSet<T>;
    [T: FloatFree, S] for HashSet<T, S>;
    [T: FloatFree] for io::Cursor<T>;
    [T: FloatFree] for io::BufReader<T>;
    [T: FloatFree + io::Write] for io::BufWriter<T>;
    [T: FloatFree] for sync::Mutex<T>;
    [T: FloatFree] for sync::RwLock<T>;
    ['a, T: FloatFree] for sync::MutexGuard<'a, T>;
    ['a, T: FloatFree] for sync::RwLockReadGuard<'a, T>;
    ['a, T: FloatFree] for sync::RwLockWriteGuard<'a, T>;
    ['a, T: FloatFree + Ord] for std::collections::binary_heap::PeekMut<'a, T>;
    [T: FloatFree] for sync::PoisonError<T>;
    [T: FloatFree] for sync::TryLockError<T>;
    [T: FloatFree] for sync::OnceLock<T>;
    [T: FloatFree] for sync::mpsc::Sender<T>;
    [T: FloatFree] for sync::mpsc::SyncSender<T>;
    [T: FloatFree] for sync::mpsc::Receiver<T>;
}

__constant_type!([T: FloatFree] ops::Range<T>, FlatRange, (),);

#[diagnostic::do_not_recommend]
impl<T: FloatFree, const KEY: u64, M: Mode> Construct<KEY, M, Skipped> for ops::Range<T> {
    #[inline(always)]
    fn __construct(&self, _: Skipped, _: Option<&FlatRange>) -> FlatRange {
        FlatRange::default()
    }
}

__constant_type!([T: FloatFree] ops::RangeFrom<T>, FlatRange, (),);
__constant_type!([T: FloatFree] ops::RangeTo<T>, FlatRange, (),);

macro_rules! unsized_constants {
    ($($type:ty),*) => {$(
        impl FloatFree for $type {
            fn __spell(&self, spelling: &mut Spelling) {
                std::hash::Hash::hash(self, spelling);
            }
        }

        impl Pointee for $type {
            type Tangent = NoTangent;
            type Shadow<M: Mode> = Flat;
            type Lite = ();
            fn pointee_zero_tangent(&self) -> NoTangent {
                NoTangent
            }
            fn pointee_reset(&self, _: &mut NoTangent) -> Result<(), Mismatch> {
                Ok(())
            }
            fn pointee_shadow<M: Mode>(&self, _: &mut impl Seeds<M>) -> Box<Flat> {
                Box::new(Flat)
            }
            fn pointee_clone_shadow<M: Mode>(&self, _: &Flat) -> Box<Flat> {
                Box::new(Flat)
            }
            fn pointee_read<M: Mode>(&self, _: &Flat, _: &mut impl FnMut(f64, M)) {}
            fn pointee_zero_ref<M: Mode>(&self) -> &Flat {
                &Flat
            }
        }
    )*};
}
unsized_constants!(str, Path, OsStr, CStr);
