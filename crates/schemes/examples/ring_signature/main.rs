//! A ring signature from ordinary `faest-v2-128` keys, as an example of the circuit builder. It is
//! research, and has not been audited.
//!
//! Run it with `cargo run --release --example ring_signature`.

mod ring;
#[cfg(test)]
mod tests;

use std::error::Error;

use getrandom::SysRng;
use mpcith::Scheme;
use mpcith::proof::{Commitment, Level, Parameters};
use mpcith::signature::Keypair;

use crate::ring::Ring;

fn main() -> Result<(), Box<dyn Error>> {
    let scheme: Scheme = "faest-v2-128s".parse()?;
    let keys =
        (0..1024).map(|_| scheme.generate_key(&mut SysRng)).collect::<Result<Vec<_>, _>>()?;
    let public: Vec<_> = keys.iter().map(Keypair::verifying_key).collect();
    let ring = Ring::new(Parameters::short(Level::One, Commitment::Bavc).system()?, &public)?;

    let signature = ring.sign(&keys[700], b"one of us", &mut SysRng)?;
    ring.verify(b"one of us", &signature)?;
    println!("one of {}:     accepted, {} bytes", keys.len(), signature.len());

    let changed = ring.verify(b"none of us", &signature);
    println!("another message: {}", changed.expect_err("the message differs"));

    let outsider = ring.sign(&scheme.generate_key(&mut SysRng)?, b"one of us", &mut SysRng);
    println!("an outsider:     {}", outsider.expect_err("the key is not in the ring"));
    Ok(())
}
