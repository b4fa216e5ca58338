//! `mpcith-sign`: sign and verify files with post-quantum signatures.
//!
//! Each subcommand is a module with an `Args` type and a `run` function.

mod arguments;
mod batch;
mod bench;
#[cfg(feature = "circuit")]
mod circuit;
mod destination;
mod diagnosis;
mod digest;
mod error;
#[cfg(test)]
mod fault_tests;
mod files;
mod git;
mod inspect;
mod kat;
mod key_commands;
mod keys;
mod manual;
mod names;
mod output;
#[cfg(feature = "params")]
mod params;
mod passphrase;
mod raw;
mod schemes;
mod secrets;
mod sign;
#[cfg(feature = "threshold")]
mod threshold;
mod tree;
mod trust;
mod verify;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use mpcith::Backend;

use crate::error::Result;
use crate::output::Output;

const AFTER_HELP: &str = "\
Examples:
  mpcith-sign keygen -o release.key
  mpcith-sign sign -k release.key app.tar.gz
  mpcith-sign verify -p release.key.pub app.tar.gz

For git, set gpg.format to ssh and gpg.ssh.program to mpcith-sign; see `pubkey --help`.

Exit status:
  0  success
  1  a signature or a proof is not valid
  2  bad usage, an I/O error or an unreadable key";

/// Sign and verify files with post-quantum signatures
#[derive(Parser)]
#[command(name = "mpcith-sign", version, after_help = AFTER_HELP, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Instruction set: auto, portable, avx2, avx512 or neon
    #[arg(long, global = true, value_name = "NAME", default_value = "auto", display_order = 900)]
    backend: Backend,

    /// Print only errors, warnings and the data that was asked for
    #[arg(short, long, global = true, display_order = 901)]
    quiet: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Make a key pair
    Keygen(key_commands::KeygenArgs),
    /// Sign files or directories
    Sign(sign::Args),
    /// Check files or directories against their signatures
    Verify(verify::Args),
    /// Say what a key or signature file holds
    Inspect(inspect::Args),
    /// Recover the public key from a secret key
    Pubkey(key_commands::PubkeyArgs),
    /// Change or remove the passphrase of a secret key
    Passphrase(key_commands::PassphraseArgs),
    /// List the signature schemes
    Schemes(schemes::Args),
    /// Time key generation, signing and verification on one thread
    Bench(bench::Args),
    /// Explore the trade-off between signature size and time
    #[cfg(feature = "params")]
    Params(params::Args),
    /// Print known answers in NIST's .rsp format
    Kat(kat::Args),
    /// Work with bare bytes, as other implementations have them
    #[command(subcommand)]
    Raw(raw::Command),
    /// Prove and verify Bristol circuits in zero knowledge
    #[cfg(feature = "circuit")]
    #[command(subcommand)]
    Circuit(circuit::Command),
    /// Sign as a group, with an XMSS key that no machine holds
    #[cfg(feature = "threshold")]
    #[command(subcommand)]
    Threshold(threshold::Command),
    /// Print a completion script for a shell
    Completions(manual::CompletionsArgs),
    /// Print the manual page, or write one for each subcommand
    Man(manual::ManArgs),
}

/// What the global options give to every subcommand.
struct Context {
    backend: Backend,
    out: Output,
}

fn run(command: Command, cx: &Context) -> Result<()> {
    match command {
        Command::Keygen(args) => key_commands::keygen(&args, cx),
        Command::Sign(args) => sign::run(&args, cx),
        Command::Verify(args) => verify::run(&args, cx),
        Command::Inspect(args) => inspect::run(&args, cx),
        Command::Pubkey(args) => key_commands::pubkey(&args, cx),
        Command::Passphrase(args) => key_commands::change_passphrase(&args, cx),
        Command::Schemes(args) => schemes::run(&args, cx),
        Command::Bench(args) => bench::run(&args, cx),
        #[cfg(feature = "params")]
        Command::Params(args) => params::run(&args, cx),
        Command::Kat(args) => kat::run(&args, cx),
        Command::Raw(command) => raw::run(&command, cx),
        #[cfg(feature = "circuit")]
        Command::Circuit(command) => circuit::run(&command, cx),
        #[cfg(feature = "threshold")]
        Command::Threshold(command) => threshold::run(&command, cx),
        Command::Completions(args) => manual::completions(&args, cx),
        Command::Man(args) => manual::man(&args, cx),
    }
}

fn start() -> Result<ExitCode> {
    if git::is_caller() {
        return git::run(std::env::args_os());
    }
    let cli = arguments::parse()?;
    run(cli.command, &Context { backend: cli.backend, out: Output::new(cli.quiet) })?;
    Ok(ExitCode::SUCCESS)
}

fn main() -> ExitCode {
    start().unwrap_or_else(|error| {
        Output::new(false).error(&error);
        ExitCode::from(error.status())
    })
}
