//! Constant-time fields, vector kernels and CPU back ends for `mpcith`.
#![no_std]
