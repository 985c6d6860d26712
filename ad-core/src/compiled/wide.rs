//! Runs the reverse sweep with AVX2, where the processor has it but the build does not assume it.
#![allow(unsafe_code)]

use super::phase;

/// Whether [`phase::REVERSE`] can run. If not, [`phase::GUARDED`] stands in for it, which spares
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
pub fn sweep<const PHASE: u8, R>(half: impl FnOnce() -> R) -> R {
    #[cfg(all(target_arch = "x86_64", not(target_feature = "avx2")))]
    if const { PHASE == phase::REVERSE } {
        #[inline]
        #[target_feature(enable = "avx2")]
        fn widely<R>(half: impl FnOnce() -> R) -> R {
            half()
        }
        assert!(has_wide_vectors());
        // SAFETY: the processor has AVX2.
        return unsafe { widely(half) };
    }
    let _ = phase::REVERSE;
    half()
}
