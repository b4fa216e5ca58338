//! FAEST's proof of AES, as a part of other statements.

use super::{Constraints, Values};
use crate::Backend;
use crate::families::faest::aes::{Aes, Version};

const AES: Aes = Aes::plain(Version::D7, 128);
/// One for each witness bit, two for each S-box of the key schedule, and 16 for each two rounds.
const CONSTRAINTS: usize = 8 * Aes128::WITNESS_LEN + 2 * 40 + 16 * 5;

/// Constraints of degree 7 that hold for one AES-128 encryption under a secret key. Every key is
/// allowed, and the two blocks may be public or secret.
///
/// ```
/// use mpcith::proof::{Aes128, Commitment, Constraints, Level, Parameters, Statement, Values};
///
/// /// "I know a key that encrypts the zero block to this."
/// struct KeyCheck([u8; 16]);
///
/// impl Statement for KeyCheck {
///     fn witness_len(&self) -> usize {
///         Aes128::WITNESS_LEN
///     }
///
///     fn constrain(&self, witness: &Values, cs: &mut Constraints) {
///         Aes128::constrain(witness, &cs.constant_bits(&[0; 16]), &cs.constant_bits(&self.0), cs);
///     }
/// }
///
/// let mut witness = [0; Aes128::WITNESS_LEN];
/// let statement = KeyCheck(Aes128::encrypt(b"a key to be kept", &[0; 16], &mut witness));
/// let parameters = Parameters::fast(Level::One, Commitment::Bavc);
/// let proof = parameters.prove(&statement, &witness, b"", &mut getrandom::SysRng)?;
/// parameters.verify(&statement, b"", &proof)?;
/// # Ok::<(), mpcith::proof::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub enum Aes128 {}

impl Aes128 {
    /// The bytes that one encryption takes in a witness. The first 16 are the key.
    pub const WITNESS_LEN: usize = 120;

    /// Gives the ciphertext and writes the witness, which is as secret as the key.
    pub fn encrypt(
        key: &[u8; 16],
        plaintext: &[u8; 16],
        witness: &mut [u8; Self::WITNESS_LEN],
    ) -> [u8; 16] {
        let mut ciphertext = [0; 16];
        let extended = AES.extend_witness(Backend::portable(), plaintext, key, &mut ciphertext);
        witness.copy_from_slice(&extended.expect("degree 7 allows every key"));
        ciphertext
    }

    /// Claims that the key in `witness` encrypts `plaintext` to `ciphertext`.
    ///
    /// Each value must be 0 or 1, as witness bits, constant bits and their sums are. Blocks of
    /// degree `d` above 1 give constraints of degree `7d`, and three constants give degree 0.
    ///
    /// # Panics
    /// Unless there are `8 * WITNESS_LEN`, 128 and 128 bits.
    pub fn constrain(
        witness: &Values,
        plaintext: &Values,
        ciphertext: &Values,
        constraints: &mut Constraints,
    ) {
        let lengths = [witness.len(), plaintext.len(), ciphertext.len()];
        assert_eq!(
            lengths,
            [8 * Self::WITNESS_LEN, 128, 128],
            "the bits of a witness and two blocks"
        );
        let inputs = [witness, plaintext, ciphertext];
        constraints.gadget("aes-128", inputs, 7, CONSTRAINTS, |[witness, input, output], cs| {
            AES.constrain_committed(&input, &output, &witness, cs);
        });
    }
}
