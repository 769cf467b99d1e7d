//! Shorthand for implementing and using [`Number`](super::Number).

/// Implements the arithmetic operators from one expression each.
#[macro_export]
macro_rules! operators {
    ([$($generics:tt)*] $type:ty, |$a:ident, $b:ident|
     add: $add:expr, sub: $sub:expr, mul: $mul:expr, div: $div:expr, neg: $neg:expr $(,)?) => {
        $crate::operators!(@binary [$($generics)*] $type, Add, add, $a, $b, $add);
        $crate::operators!(@binary [$($generics)*] $type, Sub, sub, $a, $b, $sub);
        $crate::operators!(@binary [$($generics)*] $type, Mul, mul, $a, $b, $mul);
        $crate::operators!(@binary [$($generics)*] $type, Div, div, $a, $b, $div);
        impl<$($generics)*> std::ops::Neg for $type {
            type Output = Self;
            #[inline(always)]
            fn neg(self) -> Self {
                let $a = self;
                $neg
            }
        }
    };
    (@binary [$($generics:tt)*] $type:ty, $trait:ident, $method:ident, $a:ident, $b:ident,
     $body:expr) => {
        impl<$($generics)*> std::ops::$trait for $type {
            type Output = Self;
            #[inline(always)]
            fn $method(self, $b: Self) -> Self {
                let $a = self;
                $body
            }
        }
    };
}

/// Implements methods of [`Number`](crate::number::Number) from one expression each.
#[macro_export]
macro_rules! methods {
    ($($name:ident($this:ident $(, $operand:ident)*) => $body:expr,)*) => {$(
        #[inline(always)]
        fn $name(self $(, $operand: Self)*) -> Self {
            let $this = self;
            $body
        }
    )*};
}

/// `for $index in 0..$count`, written out when the count is at most 4.
///
/// A kernel inlines thousands of such loops, and leaving them for the optimiser to unroll makes the
/// build take many minutes.
#[macro_export]
macro_rules! unrolled {
    ($index:ident in $count:expr => $body:block) => {
        if const { 4 < $count } {
            for $index in 0..$count $body
        } else {
            $crate::unrolled!(@each $index, $count, $body, 0 1 2 3);
        }
    };
    (@each $index:ident, $count:expr, $body:block, $($turn:literal)*) => {$(
        if const { $turn < $count } {
            let $index: usize = const { $crate::number::turn($turn, $count) };
            $body
        }
    )*};
}

/// A turn of [`unrolled`]. Those that never run are 0, so that they do not look out of bounds.
#[doc(hidden)]
pub const fn turn(turn: usize, count: usize) -> usize {
    if turn < count { turn } else { 0 }
}
