//! MQOM v3. `delta` stands for the trees and the rows, `alpha1` for `com1`, Γ and `z1`, and `sig_id`
//! for `alpha0`. Correlated trees also show a child of each root.

use mpcith::mqom_v3::Figures;
use mpcith_tests::trace::{Steps, Trace};

use super::{Signed, shake};

pub fn steps(&Signed { scheme, size, vector, mut signature }: &Signed, trace: &Trace) -> Steps {
    let Figures { tau, depth, t_open, m, kappa, .. } = Figures::of(scheme).unwrap();
    let mut take = |len| signature.split_off(..len).unwrap();
    let [sig_id, _salt, nonce] = [2 * size, size, 4].map(&mut take);

    let xof = |domain, parts: &[&[u8]], len| shake(8 * size, &[&[domain], &parts.concat()], len);
    let [c0, c1] = ["grind_c0", "grind_c1"].map(|name| trace.bytes(name));
    let words = xof(6, &[sig_id, nonce, &c0, &c1], 2 * tau);
    let index = |&word| u16::from_le_bytes(word) % (1 << depth);
    let hidden: Vec<_> = words.as_chunks().0.iter().map(index).collect();

    let mut steps = Steps::default();
    let (deltas, alpha1) = match t_open {
        None => {
            let [[path, _, delta_e0, alpha1], [_, _, delta_e1, _]] =
                [(); 2].map(|()| [depth * size, 2 * size, m * kappa - size, size].map(&mut take));
            let is_left_hidden = trace.value("hidden")[0].as_u64().unwrap() >> (depth - 1) == 0;
            let name = if is_left_hidden { "node_3_e0" } else { "node_2_e0" };
            steps.bytes(&[(name, &path[(depth - 1) * size..])]);
            ([delta_e0, delta_e1], alpha1)
        }
        Some(t_open) => {
            let [_, deltas, alpha1] = [(t_open + 2 * tau) * size, tau * m * kappa, size].map(take);
            ([0, 1].map(|e| &deltas[e * m * kappa..][..m * kappa]), alpha1)
        }
    };
    steps.bytes(&[("delta_e0", deltas[0]), ("delta_e1", deltas[1]), ("alpha1_e0", alpha1)]);
    steps.bytes(&[("msg_hash", &xof(3, &[&vector.msg.0], 2 * size)), ("sig_id", sig_id)]);
    steps.value("nonce", u32::from_le_bytes(nonce.try_into().unwrap())).value("hidden", hidden);
    steps
}
