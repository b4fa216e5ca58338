//! The three commitments on the same work, with their sizes and times.
//!
//! Run it with `cargo run --release -p mpcith-outside --example commitments`.

use std::error::Error;
use std::time::Instant;

use getrandom::SysRng;
use mpcith_commit::{Bavc, Ggm, HalfTree, Hidden, Roots, Salt, Shape, VectorCommitment};

/// Hidden leaves that fit, as a verifier's challenge would give them.
fn challenge(commitment: &dyn VectorCommitment) -> Result<Hidden, getrandom::Error> {
    let shape = commitment.shape();
    loop {
        let index = |vector| Ok(getrandom::u32()? % (1 << shape.depth(vector)));
        let hidden = (0..shape.vectors()).map(index).collect::<Result<_, getrandom::Error>>()?;
        if commitment.fits(&hidden) {
            return Ok(hidden);
        }
    }
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, u128) {
    let start = Instant::now();
    (work(), start.elapsed().as_micros())
}

fn main() -> Result<(), Box<dyn Error>> {
    // The vectors of `faest-v2-128s`: 11 of 2^11 seeds each.
    let shape = Shape::new(16, 11, 121)?;
    let commitments: [(&str, &dyn VectorCommitment); 3] = [
        ("Ggm", &Ggm::new(shape)),
        ("Bavc", &Bavc::new(shape, 102)?),
        ("HalfTree", &HalfTree::new(shape)),
    ];
    println!(
        "{:10}{:>12}{:>12}{:>12}{:>12}",
        "", "opening, B", "commit, µs", "open, µs", "verify, µs"
    );
    for (name, commitment) in commitments {
        let roots = Roots::random(commitment, &mut SysRng)?;
        let mut salt = [0; 16];
        getrandom::fill(&mut salt)?;
        let salt = Salt::new(&salt);

        let (committed, commit) = timed(|| commitment.commit_to_digest(roots, &salt));
        let (digest, seeds, decommitment) = committed?;
        let hidden = challenge(commitment)?;
        let (opened, open) = timed(|| decommitment.open(&hidden));
        let (opening, _) = opened?;
        let (seen, verify) = timed(|| commitment.verify(&digest, &salt, &hidden, &opening));

        let (seen, index) = (seen?, hidden[0] as usize);
        assert_eq!(seen.get(0, index), None);
        assert_eq!(seen.get(0, index ^ 1), seeds.get(0, index ^ 1));
        println!("{name:10}{:12}{commit:12}{open:12}{verify:12}", commitment.opening_len());
    }
    Ok(())
}

#[test]
fn it_runs() {
    main().unwrap();
}
