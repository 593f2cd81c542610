use std::fmt::Display;
use std::io;

/// The result of anything in profset that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a run stopped. Each message names the cause and the remedy, for the person who asked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The data is broken or ambiguous, or the request does not fit it.
    #[error("{0}")]
    Input(String),
    /// The options are wrong whatever the data is.
    #[error("{0}")]
    Usage(String),
    /// The request would pass a stated limit or the machine's memory.
    #[error("{0}")]
    TooLarge(String),
    /// A file could not be read or written.
    #[error("{action}: {source}")]
    Io {
        /// What was being done, such as `cannot read receipts.csv`.
        action: String,
        /// What the system said.
        source: io::Error,
    },
    /// [`Control::cancel`](crate::Control::cancel) was called.
    #[error("interrupted")]
    Cancelled,
    /// A fault in profset itself.
    #[error("internal error, please report it: {0}")]
    Internal(String),
}

impl Error {
    /// For `map_err` on a call that fails only if profset is at fault.
    pub fn internal(cause: impl Display) -> Self {
        Self::Internal(cause.to_string())
    }

    /// For `map_err` on a file operation.
    pub fn io(action: impl Display) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io { action: action.to_string(), source }
    }
}
