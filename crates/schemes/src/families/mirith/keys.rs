//! The keys of MiRitH v1.1 (section 3.2): `pk = seed_pk ‖ M_0` and `sk = seed_sk ‖ pk`.

use alloc::{sync::Arc, vec};

use mpcith_field::{Backend, Secret, ct};

use super::hashes::PrgInput;
use super::nibbles;
use super::parameters::{Mirith, Shapes};
use super::statement::{Solution, Span, Statement};
use crate::algorithm::{Algorithm, Coins, Invalid, PublicKey, SecretKey, Sizes};
use crate::hypercube::{Private, Public, Set};

impl Mirith {
    /// KeyGen (v1.1, Fig. 4) from step 2 on, for `seed_sk ‖ seed_pk`.
    fn key_gen(&'static self, name: &'static str, backend: Backend, seeds: &[u8]) -> Private {
        let (seed_sk, seed_pk) = seeds.split_at(self.seed_len());
        let seed_pk = &ct::declassify_copy(seed_pk, "the second seed is part of the public key");
        // Steps 2 and 3.
        let span = self.prg_matrices_pk(seed_pk);
        let [alpha, k, e_right] = &self.prg_matrices_sk(seed_sk);
        let solution = Solution { alpha, k, e_right };
        // Steps 4 and 5.
        let mut m_0 = span.m_0(backend, solution);
        ct::declassify_slice(&mut m_0, "M_0 is part of the public key");
        // Steps 6 and 7, packed as in section 6.2.
        let mut pk = nibbles::Writer::new(seed_pk.clone());
        pk.append(self.shapes().m, &m_0);
        let public = Public::new(name, self, &pk.bytes, Arc::new(Statement::new(span, &m_0)));
        Private {
            bytes: Secret::concat(&[seed_sk, &pk.bytes]),
            public,
            witness: solution.witness(),
        }
    }

    /// PRG_matricesPK (v1.1, Fig. 12).
    fn prg_matrices_pk(&self, seed_pk: &[u8]) -> Span {
        let mut stream = self.prg_init(PrgInput::Seed(seed_pk)).reader();
        Span::new(self.shapes(), |matrices| stream.read(matrices))
    }

    /// PRG_matricesSK (v1.1, Fig. 13): α, K and `E_R`.
    fn prg_matrices_sk(&self, seed_sk: &[u8]) -> [Secret; 3] {
        let Shapes { alpha, k, e_right, .. } = self.shapes();
        let mut stream = self.prg_init(PrgInput::Seed(seed_sk)).reader();
        [alpha, k, e_right].map(|shape| {
            let mut matrix = Secret::zeroed(shape.bytes());
            stream.read(&mut matrix);
            shape.clear_padding(&mut matrix, 1);
            matrix
        })
    }
}

impl Algorithm for Mirith {
    fn sizes(&self) -> Sizes {
        let public_key = self.seed_len() + self.shapes().m.entries().div_ceil(2);
        Sizes {
            public_key,
            secret_key: self.seed_len() + public_key,
            signature: self.signature_len(self.cube()),
            signature_varies: true,
        }
    }

    /// KeyGen (v1.1, Fig. 4). In step 1 the known answers draw `seed_sk` first.
    fn generate(
        &'static self,
        name: &'static str,
        backend: Backend,
        coins: Coins<'_>,
    ) -> Arc<dyn SecretKey> {
        let mut seeds = Secret::zeroed(2 * self.seed_len());
        seeds.chunks_exact_mut(self.seed_len()).for_each(coins);
        Arc::new(self.key_gen(name, backend, &seeds))
    }

    /// DecompressSK (v1.1, Fig. 4). We repeat all of KeyGen, and so check the public part too.
    fn load_secret(
        &'static self,
        name: &'static str,
        backend: Backend,
        bytes: &[u8],
    ) -> Result<Arc<dyn SecretKey>, Invalid> {
        let key = self.key_gen(name, backend, &bytes[..2 * self.seed_len()]);
        let matches = ct::declassify(ct::equal(&key.bytes, bytes), "whether a key is valid");
        if matches { Ok(Arc::new(key)) } else { Err(Invalid) }
    }

    /// DecompressPK (v1.1, Fig. 4).
    fn load_public(
        &'static self,
        name: &'static str,
        _: Backend,
        bytes: &[u8],
    ) -> Result<Arc<dyn PublicKey>, Invalid> {
        let (mut reader, shape) = (nibbles::Reader::new(bytes), self.shapes().m);
        let seed_pk = reader.bytes(self.seed_len())?;
        let mut m_0 = vec![0; shape.bytes()];
        reader.read(shape, &mut m_0)?;
        reader.finish()?;
        let statement = Statement::new(self.prg_matrices_pk(seed_pk), &m_0);
        Ok(Public::new(name, self, bytes, Arc::new(statement)))
    }
}
