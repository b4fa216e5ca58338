//! Proofs of circuits that are already finished, at level 1, beside signing with `faest-v2-128s`.
//!
//! The public Bristol files are not in the repository. `MPCITH_BRISTOL` names a folder that has them
//! unpacked; without it they are left out.

#[path = "../../crates/schemes/examples/ring_signature/ring.rs"]
mod ring;

use std::path::Path;

use criterion::Criterion;
use getrandom::SysRng;
use mpcith::Scheme;
use mpcith::circuit::gadgets::{self, Aes};
use mpcith::circuit::{Bristol, Builder, Circuit, ProofSystem, Word};
use mpcith::proof::{Commitment, Field, Level, Parameters};
use mpcith::signature::{Keypair, RandomizedSigner};

const MESSAGE: &[u8] = &[0x5a; 32];
const SHORT: Parameters = Parameters::short(Level::One, Commitment::Bavc);
const FAST: Parameters = Parameters::fast(Level::One, Commitment::Bavc);

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn points() -> Result<[(&'static str, ProofSystem); 2]> {
    Ok([("short", SHORT.system()?), ("fast", FAST.system()?)])
}

/// A group's name has the bytes of its proof.
fn measure<T>(
    c: &mut Criterion,
    name: &str,
    bytes: usize,
    prove: impl Fn() -> T,
    verify: impl Fn(),
) {
    let mut group = c.benchmark_group(format!("{name}/{bytes}B"));
    group.bench_function("prove", |b| b.iter(&prove));
    group.bench_function("verify", |b| b.iter(&verify));
}

/// For a circuit with one secret input, and public ones of these lengths in bytes.
fn circuit(
    c: &mut Criterion,
    name: &str,
    circuit: &Circuit,
    secret: usize,
    public: &[usize],
) -> Result<()> {
    let input = vec![0x5a; public.iter().fold(secret, |most, &len| most.max(len))];
    let (secret, public) =
        (&input[..secret], public.iter().map(|&len| &input[..len]).collect::<Vec<_>>());
    for (point, system) in points()? {
        let prove = || circuit.prove(&system, &public, &[secret], MESSAGE, &mut SysRng);
        let proved = prove()?;
        let outputs: Vec<_> = proved.outputs.iter().map(Vec::as_slice).collect();
        let verify = || {
            circuit.verify(&system, &public, &outputs, MESSAGE, &proved.proof).expect("it is valid")
        };
        measure(c, &format!("{name}/{point}"), proved.proof.len(), prove, verify);
    }
    Ok(())
}

/// The first input is secret: the key, the block or the state.
fn bristol(c: &mut Criterion, field: Field, folder: &Path) -> Result<()> {
    for name in ["aes_128", "sha256", "keccak_f_fips202"] {
        let file =
            Bristol::parse(&std::fs::read_to_string(folder.join(name).with_extension("txt"))?)?;
        let lens: Vec<_> = file.inputs().iter().map(|bits| bits / 8).collect();
        let finished = file.circuit(field, |input| input == 0)?;
        circuit(c, &format!("bristol-{name}"), &finished, lens[0], &lens[1..])?;
    }
    Ok(())
}

fn gadgets(c: &mut Criterion, field: Field) -> Result<()> {
    let [aes, sha256, sha3] = [field; 3].map(Builder::new);
    aes.output(&Aes::new(&aes, &aes.secret_bytes(16)?).encrypt(&aes.public_bytes(16)?));
    circuit(c, "gadget-aes128", &aes.finish()?, 16, &[16])?;
    sha256.output(&gadgets::sha256(&sha256, &sha256.secret_bytes(55)?)?);
    circuit(c, "gadget-sha256", &sha256.finish()?, 55, &[])?;
    sha3.output(&gadgets::sha3_256(&sha3, &sha3.secret_bytes(32)?)?);
    circuit(c, "gadget-sha3-256", &sha3.finish()?, 32, &[])
}

fn ring(c: &mut Criterion, scheme: Scheme) -> Result<()> {
    let keys =
        (0..1 << 10).map(|_| Ok(scheme.generate_key(&mut SysRng)?)).collect::<Result<Vec<_>>>()?;
    let public: Vec<_> = keys.iter().map(Keypair::verifying_key).collect();
    for (point, system) in points()? {
        let ring = ring::Ring::new(system, &public)?;
        let sign = || ring.sign(&keys[0], MESSAGE, &mut SysRng);
        let signature = sign()?;
        let verify = || ring.verify(MESSAGE, &signature).expect("it is valid");
        measure(c, &format!("ring-1024/{point}"), signature.len(), sign, verify);
    }
    Ok(())
}

/// Rounds of a cipher on 64 bits, with a witness bit for each AND.
fn scale(c: &mut Criterion, field: Field) -> Result<()> {
    for rounds in [2_000, 20_000] {
        let builder = Builder::new(field);
        let start = Word::<64>::from_bits(&builder.secret(64)?);
        let end = (0..rounds).fold(start, |x, _| {
            ((x.rotate_left(1) & x.rotate_left(8)) ^ x.rotate_left(2)).commit()
        });
        builder.output(&end);
        circuit(c, &format!("scale-{}-ands", 64 * rounds), &builder.finish()?, 8, &[])?;
    }
    Ok(())
}

fn main() -> Result<()> {
    let c = &mut Criterion::default().sample_size(10).configure_from_args();
    let (scheme, field): (Scheme, _) = ("faest-v2-128s".parse()?, FAST.field());
    let key = scheme.generate_key(&mut SysRng)?;
    c.bench_function("faest-v2-128s/sign", |b| {
        b.iter(|| key.try_sign_with_rng(&mut SysRng, MESSAGE))
    });

    if let Some(folder) = std::env::var_os("MPCITH_BRISTOL") {
        bristol(c, field, folder.as_ref())?;
    }
    gadgets(c, field)?;
    ring(c, scheme)?;
    scale(c, field)?;
    c.final_summary();
    Ok(())
}
