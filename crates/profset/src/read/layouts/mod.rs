//! Inputs whose rows are not receipt lines.

pub(crate) mod numbered;
pub(crate) mod ready;
pub(crate) mod wide;
