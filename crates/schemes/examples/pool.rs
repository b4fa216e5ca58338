//! A service that answers quickly because a background thread keeps signatures half made.
//!
//! Read the warnings of [`Precompute`] first: do not fork or snapshot a process with such a pool.

use std::sync::mpsc::{Receiver, sync_channel};
use std::time::{Duration, Instant};
use std::{sync::Mutex, thread};

use getrandom::SysRng;
use mpcith::signature::{self, Keypair, RandomizedSigner, Verifier};
use mpcith::{Precompute, Precomputed, Signature, SigningKey, faest_v2::Faest128s};

struct Service {
    key: SigningKey<Faest128s>,
    pool: Mutex<Receiver<Precomputed<Faest128s>>>,
}

impl Service {
    fn start(key: SigningKey<Faest128s>, pool_size: usize) -> Self {
        let (sender, pool) = sync_channel(pool_size);
        let worker = key.clone();
        // It waits while the pool is full, and ends when the service is dropped.
        thread::spawn(move || {
            while worker.try_precompute(&mut SysRng).is_ok_and(|ready| sender.send(ready).is_ok()) {
            }
        });
        Self { key, pool: Mutex::new(pool) }
    }

    /// A burst that empties the pool is served the ordinary way. Verifiers cannot tell.
    fn sign(&self, message: &[u8]) -> signature::Result<Signature<Faest128s>> {
        let ready = self.pool.lock().ok().and_then(|pool| pool.try_recv().ok());
        match ready {
            Some(ready) => Ok(ready.sign(message)),
            None => self.key.try_sign_with_rng(&mut SysRng, message),
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let key = SigningKey::try_generate(&mut SysRng)?;
    let public = key.verifying_key();
    let service = Service::start(key, 4);
    thread::sleep(Duration::from_millis(200));

    for request in 1..=8 {
        let (message, start) = (format!("request {request}"), Instant::now());
        let signature = service.sign(message.as_bytes())?;
        println!("{message}: signed in {:.1?}", start.elapsed());
        public.verify(message.as_bytes(), &signature)?;
    }
    Ok(())
}
