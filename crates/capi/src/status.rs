//! Errors and panics, as a status and a message.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use matgraph::{Problems, SettingsError};
use matgraph_bake::memory;

/// What a call came to. After a failure, `matgraph_last_error` says more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub enum MatgraphStatus {
    /// It worked.
    Ok = 0,
    /// A pointer is null or misaligned, or an index, flag, text or number is not allowed.
    InvalidArgument = 1,
    /// A buffer is too small, a count does not fit the graph, or a size overflows.
    WrongSize = 2,
    /// The graph cannot be read or compiled.
    InvalidGraph = 3,
    /// There is no output, parameter, shader target or preset of that name.
    UnknownName = 4,
    /// A bug in matgraph. Free the handles that the call was given.
    InternalError = 5,
    /// A bake's `go_on` gave 0.
    Cancelled = 6,
}

pub(crate) struct Failure(pub(crate) MatgraphStatus, pub(crate) String);

impl Failure {
    pub(crate) fn invalid(message: String) -> Self {
        Self(MatgraphStatus::InvalidArgument, message)
    }

    pub(crate) fn size(message: String) -> Self {
        Self(MatgraphStatus::WrongSize, message)
    }

    pub(crate) fn unknown<'a>(
        kind: &str,
        name: &str,
        known: impl Iterator<Item = &'a str>,
    ) -> Self {
        let known = known.collect::<Vec<_>>().join("`, `");
        Self(
            MatgraphStatus::UnknownName,
            format!("there is no {kind} `{name}`; the choices are `{known}`"),
        )
    }
}

impl From<Problems> for Failure {
    fn from(problems: Problems) -> Self {
        Self(MatgraphStatus::InvalidGraph, problems.to_string())
    }
}

impl From<matgraph_codegen::Error> for Failure {
    fn from(error: matgraph_codegen::Error) -> Self {
        match error {
            matgraph_codegen::Error::Settings(error) => error.into(),
            other @ matgraph_codegen::Error::NotALibrary(_) => Self::invalid(other.to_string()),
            other => Self(MatgraphStatus::InvalidGraph, other.to_string()),
        }
    }
}

impl From<memory::Error> for Failure {
    fn from(error: memory::Error) -> Self {
        use memory::Error;
        let message = error.to_string();
        match error {
            Error::Graph(problems) => problems.into(),
            Error::Settings(error) => error.into(),
            Error::OutOfRange { .. } | Error::TooLarge | Error::NoCorners => Self::size(message),
            Error::Cancelled => Self(MatgraphStatus::Cancelled, message),
            _ => Self::invalid(message),
        }
    }
}

impl From<SettingsError> for Failure {
    fn from(error: SettingsError) -> Self {
        let status = match error {
            SettingsError::UnknownParameter { .. } => MatgraphStatus::UnknownName,
            SettingsError::WrongWidth { .. } => MatgraphStatus::WrongSize,
            SettingsError::NotFinite(_) => MatgraphStatus::InvalidArgument,
        };
        Self(status, error.to_string())
    }
}

/// Refuses any flag but the `allowed` ones.
pub(crate) fn check_flags(flags: u32, allowed: u32) -> Result<(), Failure> {
    let unknown = || Failure::invalid(format!("`flags` has unknown bits: {flags:#x}"));
    (flags & !allowed == 0).then_some(()).ok_or_else(unknown)
}

thread_local! {
    static LAST_ERROR: RefCell<Option<CString>> = const { RefCell::new(None) };
}

/// Text for C, which would take a zero byte in a user's name for its end.
pub(crate) fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

/// Runs a function's body, and keeps the message if it fails or panics.
pub(crate) fn report(body: impl FnOnce() -> Result<(), Failure>) -> MatgraphStatus {
    let outcome = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let cause = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
        Err(Failure(MatgraphStatus::InternalError, format!("a bug in matgraph: {cause}")))
    });
    let Err(Failure(status, message)) = outcome else { return MatgraphStatus::Ok };
    // A thread that is ending has nowhere to keep it.
    _ = LAST_ERROR.try_with(|last| last.replace(Some(c_text(&message))));
    status
}

/// The message of this thread's latest failure, or "". It is never null, and lasts until the
/// thread's next failure.
#[unsafe(no_mangle)]
pub extern "C" fn matgraph_last_error() -> *const c_char {
    let last = LAST_ERROR.try_with(|last| last.borrow().as_ref().map(|message| message.as_ptr()));
    last.ok().flatten().unwrap_or(c"".as_ptr())
}

#[test]
fn a_panic_becomes_a_status_and_a_message() {
    assert_eq!(report(|| panic!("out of\0{}", "order")), MatgraphStatus::InternalError);
    let message = LAST_ERROR.take().unwrap().into_string().unwrap();
    assert_eq!(message, "a bug in matgraph: out of\u{fffd}order");
}
