//! The fields and their kernels, on every back end.

mod kernels;
mod laws;
mod small;
mod values;
