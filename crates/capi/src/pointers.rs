//! From C's pointers to references. `name` is the argument's, for the message.
//!
//! Each unsafe function here needs the header's contract: a pointer that is not null points to
//! live values of its type, as many as stated, which nothing else changes during the call.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use crate::status::Failure;

/// All that can be told from the pointer itself.
fn check<T>(pointer: *const T, count: usize, name: &str) -> Result<(), Failure> {
    if pointer.is_null() {
        Err(Failure::invalid(format!("`{name}` is null")))
    } else if !pointer.is_aligned() {
        Err(Failure::invalid(format!("`{name}` is not aligned to {} bytes", align_of::<T>())))
    } else if std::alloc::Layout::array::<T>(count).is_err() {
        Err(Failure::size(format!("the size of `{name}` overflows")))
    } else {
        Ok(())
    }
}

/// The product of some counts.
pub(crate) fn product(counts: &[usize], name: &str) -> Result<usize, Failure> {
    let product = counts.iter().try_fold(1, |product: usize, &count| product.checked_mul(count));
    product.ok_or_else(|| Failure::size(format!("the size of `{name}` overflows")))
}

/// The item at an index that C gave.
pub(crate) fn item<'a, T>(items: &'a [T], index: usize, name: &str) -> Result<&'a T, Failure> {
    let past_end =
        || Failure::invalid(format!("`{name}` is {index}, but there are {}", items.len()));
    items.get(index).ok_or_else(past_end)
}

/// An empty array may be null.
pub(crate) unsafe fn array<'a, T>(
    pointer: *const T,
    count: usize,
    name: &str,
) -> Result<&'a [T], Failure> {
    if count == 0 {
        return Ok(&[]);
    }
    check(pointer, count, name)?;
    // SAFETY: `check` and the contract together are what a slice needs.
    Ok(unsafe { std::slice::from_raw_parts(pointer, count) })
}

pub(crate) unsafe fn shared<'a, T>(pointer: *const T, name: &str) -> Result<&'a T, Failure> {
    // SAFETY: the contract is the same.
    Ok(&unsafe { array(pointer, 1, name) }?[0])
}

pub(crate) unsafe fn exclusive<'a, T>(pointer: *mut T, name: &str) -> Result<&'a mut T, Failure> {
    check(pointer, 1, name)?;
    // SAFETY: by the header's thread rules, nothing else uses what a call may change.
    Ok(unsafe { &mut *pointer })
}

/// A place for a result, which may hold anything so far.
pub(crate) unsafe fn place<'a, T>(
    pointer: *mut T,
    name: &str,
) -> Result<&'a mut MaybeUninit<T>, Failure> {
    // SAFETY: the contract is the same, and `MaybeUninit` has its content's layout.
    unsafe { exclusive(pointer.cast(), name) }
}

/// A place for a new object, which is null until there is one.
pub(crate) unsafe fn handle<'a, T>(
    pointer: *mut *mut T,
    name: &str,
) -> Result<&'a mut *mut T, Failure> {
    // SAFETY: the contract is the same.
    Ok(unsafe { place(pointer, name) }?.write(std::ptr::null_mut()))
}

/// The first `needed` of a buffer's `capacity` values. They must lie apart from `input`, and must
/// only be written, since C need not have given them values.
pub(crate) unsafe fn results<'a, T, I>(
    pointer: *mut T,
    capacity: usize,
    needed: usize,
    input: &[I],
) -> Result<&'a mut [T], Failure> {
    if capacity < needed {
        return Err(Failure::size(format!(
            "`results` has room for {capacity}, but needs {needed}"
        )));
    }
    if needed == 0 {
        return Ok(&mut []);
    }
    check(pointer, needed, "results")?;
    let (start, input) = (pointer.addr(), input.as_ptr_range());
    if start < input.end.addr()
        && input.start.addr() < start.saturating_add(needed * size_of::<T>())
    {
        return Err(Failure::invalid("`results` overlaps the input".to_owned()));
    }
    // SAFETY: `check` and the contract together are what a slice needs, and no other refers to it.
    Ok(unsafe { std::slice::from_raw_parts_mut(pointer, needed) })
}

pub(crate) unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str, Failure> {
    check(pointer, 1, name)?;
    // SAFETY: by the contract, text ends with a zero byte.
    let text = unsafe { CStr::from_ptr(pointer) };
    text.to_str().map_err(|_| Failure::invalid(format!("`{name}` is not UTF-8")))
}

/// Drops what `Box::into_raw` gave to C, unless it is null.
pub(crate) unsafe fn free<T>(pointer: *mut T) {
    if !pointer.is_null() {
        // SAFETY: by the contract it is a live handle, and this is its last use.
        drop(unsafe { Box::from_raw(pointer) });
    }
}
