//! leanSig's keys and signatures, and Plonky3's permutations, from `../shared/vectors`.

use mpcith_xmss::field::Fp;
use mpcith_xmss::hash::Hasher;
use mpcith_xmss::poseidon::{Block, Family, Permutation};
use mpcith_xmss::signature::Verifier;
use mpcith_xmss::{Backend, Scheme, Signature, SigningKey, VerifyingKey};
use serde_json::Value;

fn lines(name: &str) -> Option<Vec<Value>> {
    let path = format!("{}/../../../shared/vectors/{name}", env!("CARGO_MANIFEST_DIR"));
    let Ok(text) = std::fs::read_to_string(&path) else {
        assert!(std::env::var("CI").as_deref() != Ok("true"), "{path} is missing");
        let notice = format!("skipping {name}: ../shared/vectors is missing\n");
        std::io::Write::write_all(&mut std::io::stderr(), notice.as_bytes()).unwrap();
        return None;
    };
    Some(text.lines().map(|line| serde_json::from_str(line).unwrap()).collect())
}

fn bytes(value: &Value) -> Vec<u8> {
    hex::decode(value.as_str().unwrap()).unwrap()
}

fn elements(value: &Value) -> Vec<Fp> {
    value.as_array().unwrap().iter().map(|x| Fp::new(x.as_u64().unwrap() as u32)).collect()
}

fn scheme_and_epoch(line: &Value) -> (Scheme, u32) {
    let scheme = line["scheme"].as_str().unwrap().parse().unwrap();
    (scheme, line["epoch"].as_u64().unwrap().try_into().unwrap())
}

#[test]
fn every_signature_gets_its_verdict() {
    let Some(lines) = lines("xmss.jsonl") else { return };
    for (line, backend) in lines.iter().flat_map(|x| Backend::code_paths().map(move |b| (x, b))) {
        let (scheme, epoch) = scheme_and_epoch(line);
        let verify = || {
            let key = VerifyingKey::from_bytes(scheme, &bytes(&line["pk"]))?.with_backend(backend);
            let signature = Signature::from_bytes(scheme, epoch, &bytes(&line["sig"]))?;
            key.verify(&bytes(&line["msg"]), &signature)
        };
        assert_eq!(verify().is_ok(), line["valid"], "{scheme}, {backend}: {}", line["note"]);

        let index = Scheme::all().position(|other| other == scheme).unwrap() as u8;
        let [message, key, signature] = ["msg", "pk", "sig"].map(|name| bytes(&line[name]));
        let input = [&[index][..], &epoch.to_le_bytes(), &message, &key, &signature].concat();
        assert_eq!(mpcith_xmss::fuzz(&input), line["valid"]);
    }
    assert!(Scheme::all().all(|scheme| lines.iter().any(|line| line["scheme"] == scheme.name())));
}

/// Only the path may differ, since leanSig pads its tree at random.
#[test]
fn the_signer_reproduces_rho_and_the_chain_values() {
    let Some(lines) = lines("xmss.jsonl") else { return };
    let traced: Vec<_> = lines.iter().filter(|line| line["trace"].is_object()).collect();
    assert_eq!(traced.len(), Scheme::all().count());
    for (line, backend) in traced.iter().flat_map(|x| Backend::code_paths().map(move |b| (x, b))) {
        let (scheme, epoch) = scheme_and_epoch(line);
        let parameter = elements(&line["trace"]["parameter"]).try_into().unwrap();
        let seed = bytes(&line["trace"]["prf_key"]).try_into().unwrap();
        let hasher = Hasher { scheme, parameter, backend };
        let mut key = SigningKey::from_seed(hasher, epoch & !3..=epoch | 3, &seed).unwrap();
        let message = bytes(&line["msg"]).try_into().unwrap();
        let (ours, theirs) =
            (key.sign_at(epoch, &message).unwrap().to_bytes(), bytes(&line["sig"]));
        let params = scheme.params();
        let two_siblings = 4 * (3 + params.rho + 2 * params.digest);
        let values = ours.len() - 4 * params.chains * params.digest;
        assert_eq!(ours[..two_siblings], theirs[..two_siblings], "{scheme}, {backend}");
        assert_eq!(ours[values..], theirs[values..], "{scheme}, {backend}");
    }
}

#[test]
fn the_permutations_that_signatures_use_match() {
    let Some(lines) = lines("poseidon2.jsonl") else { return };
    let mut seen = vec![];
    for line in lines.iter().filter(|line| line["field"] == "koalabear") {
        let family = match (line["perm"].as_str(), line["constants"].as_str()) {
            (Some("poseidon1"), _) => Family::One,
            (_, Some("plonky3-0.4")) => Family::Two,
            _ => continue,
        };
        let input = elements(&line["input"]);
        for backend in Backend::code_paths() {
            let mut blocks = [Block::default()];
            blocks[0].0.iter_mut().zip(&input).for_each(|(row, x)| row[0] = *x);
            Permutation::get(family, input.len()).permute(backend, &mut blocks, 1);
            let output: Vec<_> = blocks[0].0[..input.len()].iter().map(|row| row[0]).collect();
            assert_eq!(output, elements(&line["output"]), "{family:?}, {backend}");
        }
        seen.push((family, input.len()));
    }
    seen.dedup();
    assert_eq!(seen.len(), 4);
}
