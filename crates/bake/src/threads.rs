//! Where work that can be shared runs.

/// The threads that a bake may use. They are always the caller's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Threads {
    /// Only the one that calls.
    Caller,
    /// All of the current rayon pool. It needs the feature `threads`.
    #[cfg(feature = "threads")]
    Pool,
}

impl Threads {
    /// As many as this build can use.
    pub const ALL: Self = cfg_select! {
        feature = "threads" => Self::Pool,
        _ => Self::Caller,
    };

    /// How many there are.
    pub fn count(self) -> usize {
        match self {
            Self::Caller => 1,
            #[cfg(feature = "threads")]
            Self::Pool => rayon::current_num_threads(),
        }
    }

    /// Does `work` on each item, in any order.
    pub fn for_each<T: Send>(
        self,
        items: impl IntoIterator<Item = T>,
        work: impl Fn(T) + Send + Sync,
    ) {
        match self {
            Self::Caller => items.into_iter().for_each(work),
            #[cfg(feature = "threads")]
            Self::Pool => {
                use rayon::prelude::*;
                Vec::from_iter(items).into_par_iter().for_each(work);
            }
        }
    }
}
