//! Sequences, recommendations and comparisons against their definitions.

#[path = "../common/mod.rs"]
mod common;
mod compare;
mod sequences;
