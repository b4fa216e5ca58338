//! Proofs of circuits that are already finished, at level 1, beside signing with `faest-v2-128s`.
//!
//! The public Bristol files are not in the repository. `MPCITH_BRISTOL` names a folder that has them
//! unpacked; without it they are left out. Before each proof's times come its multiple of signing and
//! its peak of heap; `-- --test` prints those alone.

#[path = "../../crates/schemes/examples/ring_signature/ring.rs"]
mod ring;

use std::path::Path;
use std::sync::{LazyLock, Once};
use std::time::Instant;

use criterion::Criterion;
use getrandom::SysRng;
use mpcith::circuit::gadgets::{self, Aes};
use mpcith::circuit::{Bristol, Builder, Circuit, ProofSystem, Word};
use mpcith::proof::{Commitment, Field, Level, Parameters};
use mpcith::signature::{Keypair, RandomizedSigner};
use mpcith::{SigningKey, faest_v2::Faest128s};
use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

static KEY: LazyLock<SigningKey<Faest128s>> =
    LazyLock::new(|| SigningKey::try_generate(&mut SysRng).expect("the system has randomness"));

const MESSAGE: &[u8] = &[0x5a; 32];
const SHORT: Parameters = Parameters::short(Level::One, Commitment::Bavc);
const FAST: Parameters = Parameters::fast(Level::One, Commitment::Bavc);

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn points() -> Result<[(&'static str, ProofSystem); 2]> {
    Ok([("short", SHORT.system()?), ("fast", FAST.system()?)])
}

/// A group's name has the bytes of its proof.
fn measure(
    c: &mut Criterion,
    name: &str,
    (circuit, bytes): (&Circuit, usize),
    prove: impl Fn(),
    verify: impl Fn(),
) {
    let mut group = c.benchmark_group(format!("{name}/{bytes}B"));
    for (role, work) in [("prove", &prove as &dyn Fn()), ("verify", &verify)] {
        let once = Once::new();
        group.bench_function(role, |b| {
            once.call_once(|| {
                let (multiple, heap, bits) =
                    (multiple_of_signing(work), peak_heap(work), circuit.witness_bits());
                println!("{multiple:.2} times signing; {heap} B of heap for {bits} witness bits");
            });
            b.iter(work);
        });
    }
}

/// The median over pairs of runs. Taking turns cancels the drift of a shared machine.
fn multiple_of_signing(work: &dyn Fn()) -> f64 {
    let seconds = |work: &dyn Fn()| {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64()
    };
    let mut multiples = [0; 21].map(|_| seconds(work) / seconds(&sign));
    multiples.sort_by(f64::total_cmp);
    multiples[multiples.len() / 2]
}

fn peak_heap(work: &dyn Fn()) -> usize {
    HEAP.reset_peak_usage();
    let before = HEAP.current_usage();
    work();
    HEAP.peak_usage() - before
}

fn sign() {
    KEY.try_sign_with_rng(&mut SysRng, MESSAGE).expect("the system has randomness");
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
        measure(
            c,
            &format!("{name}/{point}"),
            (circuit, proved.proof.len()),
            || drop(prove()),
            verify,
        );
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

fn ring(c: &mut Criterion) -> Result<()> {
    let scheme = KEY.scheme();
    let keys =
        (0..1 << 10).map(|_| Ok(scheme.generate_key(&mut SysRng)?)).collect::<Result<Vec<_>>>()?;
    let public: Vec<_> = keys.iter().map(Keypair::verifying_key).collect();
    for (point, system) in points()? {
        let ring = ring::Ring::new(system, &public)?;
        let sign = || ring.sign(&keys[0], MESSAGE, &mut SysRng);
        let signature = sign()?;
        let verify = || ring.verify(MESSAGE, &signature).expect("it is valid");
        measure(
            c,
            &format!("ring-1024/{point}"),
            (&ring.circuit, signature.len()),
            || drop(sign()),
            verify,
        );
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
    c.bench_function("faest-v2-128s/sign", |b| b.iter(sign));

    let field = FAST.field();
    if let Some(folder) = std::env::var_os("MPCITH_BRISTOL") {
        bristol(c, field, folder.as_ref())?;
    }
    gadgets(c, field)?;
    ring(c)?;
    scale(c, field)?;
    c.final_summary();
    Ok(())
}
