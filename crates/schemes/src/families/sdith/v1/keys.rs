//! The keys of SDitH v1.1 (section 3.3): `pk = seed_H ‖ y` and `sk = pk ‖ wit_plain`.

use alloc::{sync::Arc, vec, vec::Vec};

use mpcith_field::{Backend, Secret, ct};
use mpcith_hypercube::{Group, Witness};
use mpcith_symmetric::keccak::{Mode, SingleHash, SingleReader};

use super::V1;
use crate::algorithm::{Algorithm, Coins, Invalid, PublicKey, SecretKey, Sizes};
use crate::hypercube::{Private, Public, Set};
use crate::sdith::parity::Instance;
use crate::sdith::statement::statement;
use crate::sdith::witness::{Draw, Solved, Support, passes, solve};

/// Modulo 251, the elements that key generation draws first, to take the word's values from.
const TAPE_LEN: usize = 4096;

impl Algorithm for V1 {
    fn sizes(&self) -> Sizes {
        let public_key = self.seed_len() + self.code.syndrome_len();
        Sizes {
            public_key,
            secret_key: public_key + self.code.witness_len(),
            signature: self.signature_len(self.cube()),
            signature_varies: false,
        }
    }

    /// Key Generation (v1.1, Algorithm 9).
    fn generate(
        &'static self,
        name: &'static str,
        backend: Backend,
        coins: Coins<'_>,
    ) -> Arc<dyn SecretKey> {
        // Step 1.
        let mut seed_root = Secret::zeroed(self.seed_len());
        coins(&mut seed_root);
        // Step 2, and the draws of step 3. The text splits the root into two seeds; the known
        // answers take the word and then seed_H from one stream.
        let mut stream = self.xof(&seed_root);
        let support = self.sample_support(backend, &mut stream);
        let mut seed_h = vec![0; self.seed_len()];
        stream.read(&mut seed_h);
        ct::declassify_slice(&mut seed_h, "the seed of H' is part of the public key");
        // Steps 3 to 9.
        let Solved { statement, syndrome, witness } =
            solve(self.code, backend, &self.expand_h(backend, &seed_h), &support);
        // Step 10.
        let public = Public::new(name, self, &[seed_h, syndrome].concat(), statement);
        Arc::new(Private { bytes: Secret::concat(&[&public.bytes, &witness]), public, witness })
    }

    fn load_secret(
        &'static self,
        name: &'static str,
        backend: Backend,
        bytes: &[u8],
    ) -> Result<Arc<dyn SecretKey>, Invalid> {
        let (public, witness) = bytes.split_at(self.sizes().public_key);
        let public = &ct::declassify_copy(public, "a secret key starts with its public key");
        let (public, witness) = (self.public(name, backend, public)?, Witness::new(witness));
        // Drawn from the whole key, so that no wrong witness can be fitted to it.
        let (group, mut challenge) = (self.code.group(), Secret::zeroed(self.code.pair_len()));
        let mut hash = SingleHash::new(Mode::SHAKE256);
        hash.absorb(b"mpcith sdith key check").absorb(bytes);
        group.sample(backend, &mut hash.reader(), &mut challenge);
        if !group.contains(&witness) || !passes(&*public.statement, backend, &witness, &challenge) {
            return Err(Invalid);
        }
        Ok(Arc::new(Private { public, bytes: bytes.into(), witness }))
    }

    fn load_public(
        &'static self,
        name: &'static str,
        backend: Backend,
        bytes: &[u8],
    ) -> Result<Arc<dyn PublicKey>, Invalid> {
        Ok(self.public(name, backend, bytes)?)
    }
}

impl V1 {
    /// Steps 4 and 5 of SampleWitness (v1.1, Algorithm 8), a byte to a draw.
    fn sample_support(&self, backend: Backend, stream: &mut SingleReader) -> Support {
        let tape_len = if self.code.group() == Group::Xor { 0 } else { TAPE_LEN };
        let tape = self.sample_field_elements(backend, stream, tape_len);
        let mut tape = tape.iter().copied();
        Support::draw(&self.code, |draw| {
            let mut byte = [0];
            match if draw == Draw::Value { tape.next() } else { None } {
                Some(value) => byte[0] = value,
                None => stream.read(&mut byte),
            }
            byte[0].into()
        })
    }

    /// ExpandH (v1.1, section 3.2.2). The known answers fill H' column after column.
    fn expand_h(&self, backend: Backend, seed_h: &[u8]) -> Vec<u8> {
        let mut matrix = vec![0; self.code.matrix_len()];
        self.code.group().sample(backend, &mut self.xof(seed_h), &mut matrix);
        matrix
    }

    fn public(
        &'static self,
        name: &'static str,
        backend: Backend,
        bytes: &[u8],
    ) -> Result<Arc<Public>, Invalid> {
        let (seed_h, syndrome) = bytes.split_at(self.seed_len());
        if !self.code.group().contains(syndrome) {
            return Err(Invalid);
        }
        let instance = Instance { matrix: &self.expand_h(backend, seed_h), syndrome };
        Ok(Public::new(name, self, bytes, statement(self.code, backend, instance)))
    }
}
