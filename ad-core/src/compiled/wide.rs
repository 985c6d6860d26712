//! Runs the reverse sweep with AVX2, where the processor has it but the build does not assume it.
#![allow(unsafe_code)]

use super::{Flags, Stack};

/// Whether the phase `REVERSE` can run. If not, `GUARDED` stands in for it, which spares
/// each function a third reverse half.
#[inline(always)]
pub fn has_wide_vectors() -> bool {
    #[cfg(target_arch = "x86_64")]
    return std::is_x86_feature_detected!("avx2");
    #[cfg(not(target_arch = "x86_64"))]
    true
}

/// Runs a reverse half. It gets the wider instructions as far as it is inlined here. The flags are
/// a parameter, so that the optimiser sees if all callers give the same.
#[inline(always)]
pub fn sweep<const PHASE: u8, R>(
    stack: &mut Stack,
    flags: Flags,
    half: impl FnOnce(&mut Stack, Flags) -> R,
) -> R {
    #[cfg(all(target_arch = "x86_64", not(target_feature = "avx2")))]
    if const { PHASE == super::phase::REVERSE } {
        #[inline]
        #[target_feature(enable = "avx2")]
        fn widely<R>(
            stack: &mut Stack,
            flags: Flags,
            half: impl FnOnce(&mut Stack, Flags) -> R,
        ) -> R {
            half(stack, flags)
        }
        assert!(has_wide_vectors());
        // SAFETY: the processor has AVX2.
        return unsafe { widely(stack, flags, half) };
    }
    #[inline]
    fn plainly<R>(stack: &mut Stack, flags: Flags, half: impl FnOnce(&mut Stack, Flags) -> R) -> R {
        half(stack, flags)
    }
    plainly(stack, flags, half)
}

/// Runs a forward half. As a parameter, the stack is known to have no alias, and so can stay in registers.
#[inline(never)]
pub fn alone<R>(stack: &mut Stack, half: impl FnOnce(&mut Stack) -> R) -> R {
    half(stack)
}
