//! Targets with `std`: WebAssembly, and the host, where the program is linted.

use core::fmt;

#[cfg(target_family = "wasm")]
#[link(wasm_import_module = "console")]
// SAFETY: the function takes a number and has no access to this program's memory.
unsafe extern "C" {
    safe fn put(byte: u8);
}

#[cfg(not(target_family = "wasm"))]
fn put(byte: u8) {
    print!("{}", char::from(byte));
}

pub struct Console;

impl fmt::Write for Console {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for byte in text.bytes() {
            put(byte);
        }
        Ok(())
    }
}

/// Memory is measured only on the Cortex-M.
pub fn measure<T>(_: mpcith::Scheme, _name: &str, work: impl FnOnce() -> T) -> T {
    work()
}
