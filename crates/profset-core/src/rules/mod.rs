//! Association rules.
