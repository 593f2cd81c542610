//! profset's errors as Python exceptions, with the messages of the command line.

use std::io;

use profset::Error;
use pyo3::exceptions::{PyKeyboardInterrupt, PyOSError};
use pyo3::{PyErr, import_exception};

import_exception!(profset._errors, InputError);
import_exception!(profset._errors, UsageError);
import_exception!(profset._errors, TooLargeError);
import_exception!(profset._errors, ProfsetError);

pub(crate) fn exception(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::Input(_) => InputError::new_err(message),
        Error::Usage(_) => UsageError::new_err(message),
        Error::TooLarge(_) => TooLargeError::new_err(message),
        // The number or the kind picks the subclass of OSError, such as FileNotFoundError.
        Error::Io { source, .. } => match source.raw_os_error().filter(|_| cfg!(unix)) {
            Some(number) => {
                PyOSError::new_err((number, message.replace(&format!(" (os error {number})"), "")))
            }
            None => io::Error::new(source.kind(), message).into(),
        },
        Error::Cancelled => PyKeyboardInterrupt::new_err(()),
        _ => ProfsetError::new_err(message),
    }
}

/// For `map_err` on a call that fails only if profset is at fault.
pub(crate) fn internal(cause: impl std::fmt::Display) -> PyErr {
    exception(Error::internal(cause))
}
