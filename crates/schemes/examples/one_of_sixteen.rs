//! "I know the AES key that maps this block to one of these 16 ciphertexts", without saying which.
//!
//! Run it with `cargo run --release --example one_of_sixteen`.

use mpcith::proof::{Aes128, Commitment, Constraints, Element, Error, Level, Parameters};
use mpcith::proof::{Statement, Values};
use mpcith::rand_core::{Rng, UnwrapErr};

struct OneOfSixteen {
    block: [u8; 16],
    ciphertexts: [[u8; 16]; 16],
}

impl Statement for OneOfSixteen {
    /// An encryption, its ciphertext, and a flag for each candidate.
    fn witness_len(&self) -> usize {
        Aes128::WITNESS_LEN + 16 + 2
    }

    fn constrain(&self, bits: &Values, cs: &mut Constraints) {
        let end = 8 * Aes128::WITNESS_LEN;
        let (ciphertext, flags) = (bits.slice(end..end + 128), bits.slice(end + 128..bits.len()));
        Aes128::constrain(&bits.slice(0..end), &cs.constant_bits(&self.block), &ciphertext, cs);

        // An odd number of flags is set, so at least one; each that is set marks our ciphertext.
        let parity = flags.combine(&[Element::ONE; 16]);
        cs.require_zero("a flag is set", &(parity + cs.constants([Element::ONE])));
        // One element for each candidate. `constant_bits(..).pack()` would make and hash 128.
        let candidates = cs.constants(self.ciphertexts.iter().map(|c| cs.field().decode(c)));
        let differences = ciphertext.pack().select([0; 16]) + candidates;
        cs.require_zero("the flagged ciphertext is ours", &(flags * differences));
    }
}

fn witness(key: &[u8; 16], block: &[u8; 16], place: usize) -> Vec<u8> {
    let mut encryption = [0; Aes128::WITNESS_LEN];
    let ciphertext = Aes128::encrypt(key, block, &mut encryption);
    [&encryption[..], &ciphertext, &(1_u16 << place).to_le_bytes()].concat()
}

fn main() -> Result<(), Error> {
    let mut rng = UnwrapErr(getrandom::SysRng);
    let mut keys = [[0; 16]; 16];
    rng.fill_bytes(keys.as_flattened_mut());
    let block = *b"members of club ";
    let ciphertexts = keys.map(|key| Aes128::encrypt(&key, &block, &mut [0; Aes128::WITNESS_LEN]));
    let statement = OneOfSixteen { block, ciphertexts };

    // A verifier that wants a fresh proof picks the context.
    let (parameters, context) = (Parameters::short(Level::One, Commitment::Bavc), b"door 3, 09:41");
    let proof = parameters.prove(&statement, &witness(&keys[11], &block, 11), context, &mut rng)?;
    parameters.verify(&statement, context, &proof)?;
    println!("a member:    accepted, {} bytes", proof.len());

    let replay = parameters.verify(&statement, b"door 3, 09:42", &proof);
    println!("a replay:    {}", replay.expect_err("the context differs"));

    let outsider = parameters.prove(&statement, &witness(&[7; 16], &block, 11), context, &mut rng);
    println!("an outsider: {}", outsider.expect_err("the key is not among the sixteen"));
    Ok(())
}
