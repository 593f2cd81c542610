//! Reading an input that is spread over many machines.

mod findings;

pub(crate) use findings::Findings;
