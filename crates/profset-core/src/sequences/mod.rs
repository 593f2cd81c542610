//! Patterns across a customer's baskets.
