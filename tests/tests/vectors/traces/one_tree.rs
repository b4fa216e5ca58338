//! FAESTER, MandaRain and KuMQuat. The trace's own values fill in what a signature does not show,
//! so `iv` stands for μ and the root, `chall1` for the corrections, and `chall2` for `ũ` and `d`.

use mpcith_tests::trace::{Steps, Trace};

use super::{Signed, shake};

pub fn steps(&Signed { size, mut signature, .. }: &Signed, trace: &Trace) -> Steps {
    let (l, tau) = (trace.bytes("witness").len(), trace.value("deltas").as_array().unwrap().len());
    let [c, u_tilde, d, a_tilde] = [(tau - 1) * (l + 2 * size + 2), size + 2, l, size]
        .map(|len| signature.split_off(..len).unwrap());
    let [ctr, iv, chall3] =
        [4, 16, size].map(|len| signature.split_off(signature.len() - len..).unwrap());

    let h2 = |parts: &[&[u8]], len| shake(8 * size, &[&parts.concat(), &[2]], len);
    let chall1 = h2(&[&trace.bytes("mu"), &trace.bytes("h_com"), c, iv], 5 * size + 8);
    let chall2 = h2(&[&chall1, u_tilde, &trace.bytes("h_v"), d], 3 * size + 8);

    let mut steps = Steps::default();
    steps.bytes(&[("iv", iv), ("chall1", &chall1), ("chall2", &chall2), ("a_tilde", a_tilde)]);
    // The last challenge is the only field that depends on b̃.
    let b_tilde = trace.bytes("b_tilde");
    let is_from_b_tilde = chall3 == h2(&[&chall2, a_tilde, &b_tilde, ctr], size);
    steps.value("b_tilde", if is_from_b_tilde { hex::encode(b_tilde) } else { "another".into() });
    steps.value("counter", u32::from_le_bytes(ctr.try_into().unwrap()));
    steps
}
