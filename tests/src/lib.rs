//! What the whole-product tests and the benchmarks share.
