//! One stream by itself, on the `sha3` and `shake` crates.

use sha3::{Digest, Sha3_256, Sha3_384, Sha3_512};
use shake::{
    ExtendableOutput, Shake128, Shake128Reader, Shake256, Shake256Reader, Update, XofReader,
};

use super::Mode;

/// A hash of one message. It is wiped on drop.
///
/// Only a hash that goes on in lanes needs to be a [`Sponge`](super::Sponge), which has the same
/// methods.
#[derive(Clone)]
pub struct SingleHash(Function);

#[derive(Clone)]
enum Function {
    Shake128(Shake128),
    Shake256(Shake256),
    Sha3_256(Sha3_256),
    Sha3_384(Sha3_384),
    Sha3_512(Sha3_512),
}

impl SingleHash {
    pub fn new(mode: Mode) -> Self {
        Self(match mode {
            Mode::SHAKE128 => Function::Shake128(Shake128::default()),
            Mode::SHAKE256 => Function::Shake256(Shake256::default()),
            Mode::SHA3_256 => Function::Sha3_256(Sha3_256::new()),
            Mode::SHA3_384 => Function::Sha3_384(Sha3_384::new()),
            Mode::SHA3_512 => Function::Sha3_512(Sha3_512::new()),
            _ => unreachable!("SHA-3 has no digest of that size here"),
        })
    }

    /// Appends to the message.
    pub fn absorb(&mut self, bytes: &[u8]) -> &mut Self {
        let hash: &mut dyn Update = match &mut self.0 {
            Function::Shake128(hash) => hash,
            Function::Shake256(hash) => hash,
            Function::Sha3_256(hash) => hash,
            Function::Sha3_384(hash) => hash,
            Function::Sha3_512(hash) => hash,
        };
        hash.update(bytes);
        self
    }

    /// The output for the message so far.
    ///
    /// # Panics
    /// For SHA-3, whose output is no stream.
    pub fn reader(&self) -> SingleReader {
        SingleReader(match self.0.clone() {
            Function::Shake128(hash) => Output::Shake128(hash.finalize_xof()),
            Function::Shake256(hash) => Output::Shake256(hash.finalize_xof()),
            _ => panic!("only SHAKE gives a stream"),
        })
    }

    /// Fills `out` with the start of the output for the message so far. For SHA-3 it is a whole
    /// digest.
    pub fn finish(&self, out: &mut [u8]) {
        fn digest(hash: &(impl Digest + Clone), out: &mut [u8]) {
            hash.clone().finalize_into(out.try_into().expect("it has the digest's length"));
        }
        match &self.0 {
            Function::Shake128(_) | Function::Shake256(_) => self.reader().read(out),
            Function::Sha3_256(hash) => digest(hash, out),
            Function::Sha3_384(hash) => digest(hash, out),
            Function::Sha3_512(hash) => digest(hash, out),
        }
    }

    conveniences!();
}

/// The output stream of a [`SingleHash`]. It is wiped on drop.
pub struct SingleReader(Output);

enum Output {
    Shake128(Shake128Reader),
    Shake256(Shake256Reader),
}

impl SingleReader {
    /// Fills `out` with the next bytes.
    pub fn read(&mut self, out: &mut [u8]) {
        match &mut self.0 {
            Output::Shake128(reader) => reader.read(out),
            Output::Shake256(reader) => reader.read(out),
        }
    }
}
