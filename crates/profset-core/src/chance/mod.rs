//! What chance alone would put in a basket.
