//! `circuit`: zero-knowledge proofs of Bristol circuits.

mod values;

use std::ffi::OsString;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use getrandom::SysRng;
use mpcith::circuit::{Bristol, Circuit, ProofSystem};
use mpcith::proof::{Commitment, Level, Parameters};

use self::values::Inputs;
use crate::destination::{Content, Destination, Rules};
use crate::error::{Error, Result};
use crate::{Context, files};

const FAST: Parameters = Parameters::fast(Level::One, Commitment::Bavc);
const SHORT: Parameters = Parameters::short(Level::One, Commitment::Bavc);

#[derive(clap::Subcommand)]
#[command(after_help = "Examples:
  mpcith-sign circuit prove  adder64.txt --secret 0=a.hex --public 1=2a -o sum.proof
  mpcith-sign circuit verify adder64.txt --public 1=2a --output 64 sum.proof

A value is a hexadecimal integer, whose bit j is wire j. Inputs are numbered from 0.
The proofs are a research format, and have not been audited.")]
pub enum Command {
    /// Prove that you know a circuit's secret inputs, and print its outputs
    Prove(ProveArgs),
    /// Check a proof; the inputs that are not given are the secret ones
    #[command(
        override_usage = "mpcith-sign circuit verify [OPTIONS] <CIRCUIT> --output <HEX>... <PROOF>"
    )]
    Verify(VerifyArgs),
}

/// What a prover and its verifier must agree on.
#[derive(clap::Args)]
struct Shared {
    /// The value of input N, which the verifier knows
    #[arg(long, value_name = "N=HEX")]
    public: Vec<String>,
    /// What the proof is for; the verifier must give the same text
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    context: String,
}

#[derive(clap::Args)]
pub struct ProveArgs {
    /// A file in Bristol Fashion or the old Bristol format
    circuit: PathBuf,
    #[command(flatten)]
    shared: Shared,
    /// The file that holds input N in hexadecimal
    #[arg(long, value_name = "N=FILE")]
    secret: Vec<OsString>,
    /// Make a proof that is shorter, and slower to make and to check
    #[arg(long)]
    short: bool,
    /// Where to write the proof
    #[arg(short = 'o', long = "out", value_name = "PROOF")]
    proof: PathBuf,
    /// Replace that file even if it is not a proof
    #[arg(short, long)]
    force: bool,
}

#[derive(clap::Args)]
pub struct VerifyArgs {
    /// A file in Bristol Fashion or the old Bristol format
    circuit: Option<OsString>,
    /// The proof, fast or short
    proof: Option<OsString>,
    #[command(flatten)]
    shared: Shared,
    /// The value of each output, in order
    #[arg(long, value_name = "HEX", num_args = 1..)]
    output: Vec<OsString>,
}

pub fn run(command: &Command, cx: &Context) -> Result<()> {
    match command {
        Command::Prove(args) => prove(args, cx),
        Command::Verify(args) => verify(args, cx),
    }
}

fn prove(args: &ProveArgs, cx: &Context) -> Result<()> {
    let inputs = Inputs::parse(&args.shared.public, &args.secret)?;
    if files::is_stdio(&args.proof) {
        return Err(Error::new("standard output is for the circuit's outputs; give -o a file"));
    }
    let others: Vec<_> = inputs.secret_files().chain([&*args.circuit]).collect();
    let rules = Rules { content: Content::Renewable(is_proof), force: args.force, others: &others };
    let destination = Destination::named(&args.proof, rules)?;

    let file = read_circuit(&args.circuit)?;
    let public = inputs.public_values(file.inputs())?;
    inputs.require_all(file.inputs())?;
    let system = system(if args.short { SHORT } else { FAST }, cx);
    let circuit = compile(&file, &inputs, &system, &args.circuit)?;
    let secret = inputs.secret_values(file.inputs())?;

    let context = args.shared.context.as_bytes();
    let proved = circuit.prove(&system, &slices(&public), &slices(&secret), context, &mut SysRng);
    let proved = proved.map_err(Error::new)?;
    destination.write(&proved.proof)?;
    let mut outputs = proved.outputs.iter().zip(file.outputs());
    outputs.try_for_each(|(value, &bits)| cx.out.line(values::format(value, bits)))
}

fn verify(args: &VerifyArgs, cx: &Context) -> Result<()> {
    // `--output` takes all the words that follow it, so the files may be the last of its values.
    let mut outputs = &args.output[..];
    let mut or_last = |path: &Option<OsString>| {
        let path = path.as_ref().or_else(|| outputs.split_off_last()).map(PathBuf::from);
        path.ok_or_else(|| Error::new("give a circuit, its outputs and a proof; see --help"))
    };
    let (proof_path, circuit_path) = (or_last(&args.proof)?, or_last(&args.circuit)?);

    let inputs = Inputs::parse(&args.shared.public, &[])?;
    let file = read_circuit(&circuit_path)?;
    let public = inputs.public_values(file.inputs())?;
    let outputs = values::outputs(outputs, file.outputs())?;
    let (fast, short) = (system(FAST, cx), system(SHORT, cx));
    let circuit = compile(&file, &inputs, &fast, &circuit_path)?;

    // Only the length tells the two apart, and a short proof is always the shorter.
    let (fast_len, short_len) = (proof_len(&circuit, &fast), proof_len(&circuit, &short));
    let proof = files::read_start(&proof_path, fast_len + 1)?;
    let invalid = |cause: &str| {
        let advice =
            "check the circuit, which inputs are public, their values, the outputs and --context";
        Error::invalid(format_args!("{cause}; {advice}")).about(&proof_path)
    };
    let system = match proof.len() {
        len if len == fast_len => fast,
        len if len == short_len => short,
        _ => {
            return Err(invalid(&format!(
                "a proof of this has {fast_len} bytes, or {short_len} if short"
            )));
        }
    };
    let context = args.shared.context.as_bytes();
    let verdict = circuit.verify(&system, &slices(&public), &slices(&outputs), context, &proof);
    verdict.map_err(|error| invalid(&error.to_string()))?;
    cx.out.status("good proof");
    Ok(())
}

fn system(parameters: Parameters, cx: &Context) -> ProofSystem {
    parameters.with_backend(cx.backend).system().expect("both points are valid")
}

fn proof_len(circuit: &Circuit, system: &ProofSystem) -> usize {
    circuit.proof_len(system).expect("both points have one field")
}

fn read_circuit(path: &Path) -> Result<Bristol> {
    let too_long = Error::new("a circuit's file is at most 1 GiB; check the path");
    let bytes = files::read_large(path, 1 << 30, too_long)?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    Bristol::parse(&text).map_err(|error| {
        let hint = if files::is_text(&text) {
            ""
        } else {
            "; it is not text, so unpack it if it is compressed"
        };
        Error::new(format_args!("{error}{hint}")).about(path)
    })
}

fn compile(file: &Bristol, inputs: &Inputs, system: &ProofSystem, path: &Path) -> Result<Circuit> {
    let circuit = file.circuit(system.field(), |input| !inputs.is_public(input));
    circuit.map_err(|error| Error::new(error).about(path))
}

fn slices(values: &[values::Value]) -> Vec<&[u8]> {
    values.iter().map(|value| &value[..]).collect()
}

/// A proof starts with its version, and ends with a challenge's grinding bits and a small counter.
fn is_proof(path: &Path, start: &[u8]) -> bool {
    let mut end = [0; 5];
    let read = File::open(path)
        .and_then(|mut file| file.seek(SeekFrom::End(-5)).and_then(|_| file.read_exact(&mut end)));
    start.len() > 2048 && matches!((start, read, end), ([1, ..], Ok(()), [0 | 1, _, _, 0, 0]))
}
