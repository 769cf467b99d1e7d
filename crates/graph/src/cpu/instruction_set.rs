//! Which vector instructions the interpreter uses. All are compiled in, and one is chosen at run
//! time.

use fearless_simd::{Level, Simd};

/// A set of vector instructions that this CPU has.
#[derive(Clone, Copy, Debug)]
pub struct InstructionSet(Level);

/// Work that is generic over the instruction set.
pub(super) trait Vectorized {
    fn run<S: Simd>(self, simd: S);
}

impl InstructionSet {
    /// The widest.
    pub fn best() -> Self {
        Self(Level::new())
    }

    /// All that this CPU can run, widest first.
    pub fn available() -> Vec<Self> {
        let mut all = vec![Self::best()];
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        {
            all.extend(Level::new().as_avx2().map(|simd| Self(simd.level())));
            all.extend(Level::new().as_sse2().map(|simd| Self(simd.level())));
        }
        all.dedup_by_key(|set| set.name());
        all
    }

    /// Its usual name.
    pub fn name(self) -> &'static str {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let name = match (self.0.as_avx512(), self.0.as_avx2()) {
            (Some(_), _) => "AVX-512",
            (_, Some(_)) => "AVX2",
            _ => "SSE2",
        };
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let name = match self.0.is_fallback() {
            true => "scalar",
            false if cfg!(target_arch = "aarch64") => "NEON",
            false => "SIMD128",
        };
        name
    }

    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    #[inline(always)]
    pub(super) fn run(self, work: impl Vectorized) {
        // SSE4.2 gets no copy of its own: few CPUs stop there, and each copy lengthens the build.
        match (self.0.as_avx512(), self.0.as_avx2(), self.0.as_sse2()) {
            (Some(simd), ..) => work.run(simd),
            (_, Some(simd), _) => work.run(simd),
            (.., simd) => work.run(simd.expect("an x86 CPU has SSE2")),
        }
    }

    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    #[inline(always)]
    pub(super) fn run(self, work: impl Vectorized) {
        fearless_simd::dispatch!(self.0, simd => work.run(simd));
    }
}
