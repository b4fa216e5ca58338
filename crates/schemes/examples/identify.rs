//! Identification over a loopback socket: `cargo run --release --example identify [SCHEME]`.

use std::error::Error;
use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::time::Duration;

use getrandom::SysRng;
use mpcith::identification::{Prover, Verifier, message_lens};
use mpcith::signature::Keypair;
use mpcith::{AnySigningKey, AnyVerifyingKey, Scheme};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

/// A real service would also put its channel's binding here, such as a TLS exporter value.
const CONTEXT: &[u8] = b"mpcith example: identify";

/// Every message has a known length, so none needs framing.
fn receive(stream: &mut TcpStream, len: usize) -> Result<Vec<u8>> {
    let mut message = vec![0; len];
    stream.set_read_timeout(Some(Duration::from_secs(30)))?;
    stream.read_exact(&mut message)?;
    Ok(message)
}

fn prove(mut stream: TcpStream, key: &AnySigningKey) -> Result<()> {
    let lens = message_lens(&key.verifying_key())?;
    let (prover, commitment) = Prover::commit(key, CONTEXT, &mut SysRng)?;
    stream.write_all(&commitment)?;
    let (opener, commitment) = prover.compute(&receive(&mut stream, lens[1])?)?;
    stream.write_all(&commitment)?;
    let opening = opener.open(&receive(&mut stream, lens[3])?)?;
    Ok(stream.write_all(&opening)?)
}

fn verify(mut stream: TcpStream, key: &AnyVerifyingKey) -> Result<()> {
    let lens = message_lens(key)?;
    let commitment = receive(&mut stream, lens[0])?;
    let (verifier, challenge) = Verifier::challenge(key, CONTEXT, &commitment, &mut SysRng)?;
    stream.write_all(&challenge)?;
    let (checker, challenge) = verifier.choose(&receive(&mut stream, lens[2])?, &mut SysRng)?;
    stream.write_all(&challenge)?;
    Ok(checker.check(&receive(&mut stream, lens[4])?)?)
}

fn main() -> Result<()> {
    let scheme: Scheme =
        std::env::args().nth(1).as_deref().unwrap_or("sdith-m242-short").parse()?;
    let key = scheme.generate_key(&mut SysRng)?;
    let public = key.verifying_key();
    let total: usize = message_lens(&public)?.iter().sum();

    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    let client = TcpStream::connect(listener.local_addr()?)?;
    let prover = std::thread::spawn(move || prove(client, &key));
    verify(listener.accept()?.0, &public)?;
    prover.join().expect("the prover does not panic")?;

    println!("identified the holder of {scheme} key {}", public.fingerprint());
    println!("{total} bytes in all; a signature has up to {}", scheme.signature_len());
    Ok(())
}
