//! Which vector instructions the interpreter uses. On x86 several are compiled in, and one is
//! chosen at run time.

use fearless_simd::{Level, Simd};

/// A set of vector instructions that this CPU has.
#[derive(Clone, Copy, Debug)]
pub struct InstructionSet(Level);

/// Work that is generic over the instruction set.
pub(crate) trait Vectorized {
    fn run<S: Simd>(self, simd: S);
}

impl InstructionSet {
    /// The widest.
    pub fn best() -> Self {
        Self(Level::new())
    }
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
impl InstructionSet {
    /// All that are compiled in and that this CPU can run, widest first.
    pub fn available() -> Vec<Self> {
        let mut all = vec![Self::best()];
        all.extend(Level::new().as_avx2().map(|simd| Self(simd.level())));
        all.extend(Level::new().as_sse2().map(|simd| Self(simd.level())));
        all.dedup_by_key(|set| set.name());
        all
    }

    /// Its usual name.
    pub fn name(self) -> &'static str {
        match (self.0.as_avx512(), self.0.as_avx2()) {
            (Some(_), _) if cfg!(feature = "avx512") => "AVX-512",
            (_, Some(_)) if cfg!(feature = "avx2") => "AVX2",
            _ => "SSE2",
        }
    }

    #[inline(always)]
    pub(crate) fn run(self, work: impl Vectorized) {
        #[cfg(feature = "avx512")]
        if let Some(simd) = self.0.as_avx512() {
            return work.run(simd);
        }
        #[cfg(feature = "avx2")]
        if let Some(simd) = self.0.as_avx2() {
            return work.run(simd);
        }
        // SSE4.2 gets no copy of its own: few CPUs stop there, and each copy lengthens the build.
        work.run(self.0.as_sse2().expect("an x86 CPU has SSE2"));
    }
}

#[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
impl InstructionSet {
    /// All that are compiled in and that this CPU can run, widest first.
    pub fn available() -> Vec<Self> {
        vec![Self::best()]
    }

    /// Its usual name.
    pub fn name(self) -> &'static str {
        match self.0.is_fallback() {
            true => "scalar",
            false if cfg!(target_arch = "aarch64") => "NEON",
            false => "SIMD128",
        }
    }

    #[inline(always)]
    pub(crate) fn run(self, work: impl Vectorized) {
        fearless_simd::dispatch!(self.0, simd => work.run(simd));
    }
}
