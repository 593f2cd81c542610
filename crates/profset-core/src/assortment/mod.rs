//! Which products to feature or carry: the generalized PROFSET model.
