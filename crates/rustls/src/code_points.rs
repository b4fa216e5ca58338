//! The numbers by which TLS names the schemes. A released one never changes.

use std::sync::LazyLock;

use mpcith::Scheme;
use mpcith::pkcs8::ObjectIdentifier;
use mpcith::pkcs8::der::Encode;
use rustls::SignatureScheme;

/// A family, the code points of its first set under each of its identifiers, and the step to the next
/// set's. No low byte may be 0, 1 or 2, which rustls takes for an algorithm of TLS 1.2.
const FAMILIES: [(&str, &[u16], u16); 4] = [
    ("faest-v2", &[0xfe11, 0xfe21], 1),
    ("faest-v3", &[0xfe31, 0xfe41], 1),
    ("sdith-v3", &[0xfe51], 1),
    ("mqom-v3", &[0xff99], 2),
];

/// A scheme under one of its identifiers. Each needs a code point of its own, since TLS 1.3 in rustls
/// allows one type of key for each.
#[derive(Debug)]
pub(crate) struct Label {
    pub scheme: Scheme,
    pub oid: ObjectIdentifier,
    /// The contents of an AlgorithmIdentifier with that OID and no parameters.
    pub identifier: Vec<u8>,
    pub code_point: SignatureScheme,
}

pub(crate) static LABELS: LazyLock<Vec<Label>> = LazyLock::new(|| {
    let mut labels = Vec::new();
    for (family, firsts, step) in FAMILIES {
        for (place, scheme) in (0..).zip(Scheme::all().filter(|set| set.family() == family)) {
            labels.extend(scheme.oids().zip(firsts).map(|(oid, first)| Label {
                scheme,
                oid,
                identifier: oid.to_der().expect("an OID is short"),
                code_point: (first + place * step).into(),
            }));
        }
    }
    labels
});
