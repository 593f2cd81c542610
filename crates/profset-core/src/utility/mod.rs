//! Itemsets that earn: high utility, bundles and stock classes.
