//! Runs the reverse sweep with AVX2, where the processor has it but the build does not assume it.
#![allow(unsafe_code)]

use super::Stack;

/// Whether the phase `REVERSE` can run. If not, `GUARDED` stands in for it, which spares
/// each function a third reverse half.
#[inline(always)]
pub fn has_wide_vectors() -> bool {
    #[cfg(target_arch = "x86_64")]
    return std::is_x86_feature_detected!("avx2");
    #[cfg(not(target_arch = "x86_64"))]
    true
}

/// Runs a reverse half. It gets the wider instructions as far as it is inlined here.
#[inline(always)]
pub fn sweep<const PHASE: u8, R>(stack: &mut Stack, half: impl FnOnce(&mut Stack) -> R) -> R {
    #[cfg(all(target_arch = "x86_64", not(target_feature = "avx2")))]
    if const { PHASE == super::phase::REVERSE } {
        #[inline]
        #[target_feature(enable = "avx2")]
        fn widely<R>(stack: &mut Stack, half: impl FnOnce(&mut Stack) -> R) -> R {
            half(stack)
        }
        assert!(has_wide_vectors());
        // SAFETY: the processor has AVX2.
        return unsafe { widely(stack, half) };
    }
    alone(stack, half)
}

/// Runs a half. As a parameter, the stack is known to have no alias, and so can stay in registers.
#[inline(never)]
pub fn alone<R>(stack: &mut Stack, half: impl FnOnce(&mut Stack) -> R) -> R {
    half(stack)
}
