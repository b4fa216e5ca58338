//! A circuit with every kind of step and every gadget, proved from tainted inputs.

use std::hint::black_box;

use mpcith::Backend;
use mpcith::circuit::gadgets::{self, Aes};
use mpcith::circuit::{Builder, Error, Scalar, Word};
use mpcith::proof::{Commitment, Level, Parameters};
use mpcith_field::ct;

use crate::{MESSAGE, Tainted, assert_public, assert_secret};

pub fn exercise(backend: Backend) -> Result<(), Error> {
    for level in [Level::One, Level::Five] {
        let system = Parameters::fast(level, Commitment::Bavc).with_backend(backend).system()?;
        let builder = Builder::new(system.field());
        let (key, flags) = (builder.secret_bytes(16)?, builder.secret(3)?);
        builder.require_zero("not both", &(flags[0] & flags[1]));
        builder.output(&Aes::new(&builder, &key).encrypt(&builder.public_bytes(16)?));
        builder.output(&(Word::<64>::from_bits(&key[..8]) + Word::from_bits(&key[8..])));
        builder.output(
            &(0..4).fold(Scalar::from_bits(&key), |power, _| power * power + flags[2].into()),
        );
        if level == Level::One {
            builder.output(&gadgets::sha3_256(&builder, &gadgets::sha256(&builder, &key)?)?);
        }
        let circuit = builder.finish()?;

        let (key, flags) = black_box((*b"a key to be kept", [0b101]));
        ct::classify_slice(&key);
        ct::classify_slice(&flags);
        let proved =
            circuit.prove(&system, &[&[7; 16]], &[&key, &flags], MESSAGE, &mut Tainted::new())?;
        assert_public(&proved.proof);
        assert_public(&proved.outputs.concat());
        assert_secret(&key);
    }
    Ok(())
}
