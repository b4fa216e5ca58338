//! The signer's values in their order, against another implementation's. A failure names a step.

use alloc::vec;

use mpcith_commit::{Roots, Salt};
use mpcith_field::gf2::Element;
use mpcith_voleith::Party;
use mpcith_voleith::grinding::{BATCH, grind};
use serde_json::{Value, json};

use super::super::ROWS;
use super::super::challenge::Puzzle;
use super::super::matrix::{Matrix, stride};
use super::super::parameters::{DEGREE, Set};
use super::super::sign::Sdith;
use super::super::tree::tree_salt;
use super::*;
use crate::families::faest::tests::{shared_file, unhex};

fn lines(file: &str) -> Vec<Value> {
    let text = shared_file(file).unwrap_or_default();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn the_signer_follows_the_traces() {
    let vectors = lines("sdith-v3.jsonl");
    for trace in lines("sdith-v3-trace.jsonl") {
        let vector = vectors.iter().find(|vector| vector["scheme"] == trace["scheme"]).unwrap();
        let (_, set) = ROWS.iter().find(|(scheme, _)| trace["scheme"] == scheme.name()).unwrap();
        Backend::code_paths().for_each(|backend| follow(set, backend, vector, &trace));
    }
}

fn follow(set: &Set, backend: Backend, vector: &Value, trace: &Value) {
    let same = |name: &str, ours: Value| {
        assert_eq!(
            ours, trace[name],
            "{} on {backend} leaves its trace at {name}",
            trace["scheme"]
        );
    };
    let bytes = |name: &str, ours: &[u8]| same(name, hex::encode(ours).into());
    let (problem, sdith) = (set.problem, Sdith::new(set, backend));
    let (field, len, shape) = (sdith.field, problem.seed_len(), set.shape());

    let key = Key::from_seeds(problem, &unhex(&vector["keygen_random"]));
    let (public_key, witness) = (key.public(), key.witness());
    same("positions", json!(*key.x.0));
    bytes("wit", &witness.0);
    for (name, j) in [("r", problem.r), ("r_plus_1", problem.r + 1)] {
        let mut column = vec![0; stride(&problem)];
        Matrix::new(&problem, backend, &key.seed_pk).columns(j, &mut column);
        bytes(&["H_column_", name].concat(), &column[..problem.column_len()]);
    }
    bytes("y", &public_key[len..]);

    let coins = unhex(&vector["sign_random"]);
    let (salt, rseed) = (Salt::new(&coins[..len]), || Roots::new(&coins[len..]));
    bytes("tree_salt", tree_salt(set, &salt).as_bytes());
    let (h_com, vole) = sdith.hashes.h_com(&salt, |hashes| {
        let vole = sdith.vole(&salt).commit(rseed(), hashes).unwrap();
        bytes("h_com_e0", &hashes[0].to_vec(2 * len));
        vole
    });
    bytes("h_com", &h_com.0);
    bytes("column_0", &vole.columns.in_gray_code(shape).column(0)[..problem.stream_len()]);

    let committed = sdith.commit(salt, rseed());
    bytes("u", &committed.u);
    bytes("v_0", &committed.v[..len]);
    bytes("aux_e1", &committed.aux.0[..problem.stream_len()]);
    bytes("h_aux", &committed.h_aux.0);
    let (plain, base) = sdith.consistency(&committed.h_aux).respond(&committed.u, &committed.v);
    bytes("u_check", &plain.0);
    bytes("v_check_0", &base.0[..len]);
    let delta_wit = sdith.mask(&witness, &committed);
    bytes("d", &delta_wit.0);

    let values = &committed.u[problem.check_len()..];
    let (p_wit, _) = sdith.lines(Party::Prover { values }, committed.v.clone(), &delta_wit);
    let proved = sdith.prove(committed, &public_key, &witness, delta_wit);
    bytes("h_lines", &proved.h_lines.0);
    let (statement, mut root) =
        (sdith.statement(&public_key, &proved.h_lines), [Element::ZERO; DEGREE + 1]);
    statement.multiplexer(Party::Prover { values: &witness.0 }, &p_wit).add_chunk(0, &mut root);
    bytes("mux_chunk0", &field.encode_all(root));
    assert_eq!(statement.unitary_checks(&p_wit).tags()[..len], unhex(&trace["unit_chunk0"])[..len]);
    bytes("alphas", &proved.alphas.0);

    let message = unhex(&vector["msg"]);
    let h_piop = sdith.hashes.h_piop(&public_key, &proved.h_lines, &proved.alphas, &[&message]);
    bytes("h_piop", &h_piop.0);
    let puzzle = Puzzle::new(set, sdith.hashes, &h_piop);
    let (ctr, challenge) = grind(&sdith.tree, |first| puzzle.candidates(first, BATCH));
    same("ctr", json!(ctr.0));
    same("hidden", json!(*challenge.hidden(shape)));
    bytes("delta", &challenge.in_gray_code(shape));
}
