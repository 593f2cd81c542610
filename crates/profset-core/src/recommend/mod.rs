//! What to offer next.
