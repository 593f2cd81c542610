//! Differences between two groups of baskets.
