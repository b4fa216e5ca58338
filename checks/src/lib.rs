//! What the programs here and the fuzz targets share.
#![no_std]

use mpcith::Scheme;

/// One set of each family. At the lowest level, the longest signature has the smallest trees.
pub fn cheapest() -> impl Iterator<Item = Scheme> {
    Scheme::all().filter(|&scheme| {
        let family = Scheme::all().filter(|other| other.family() == scheme.family());
        family.min_by_key(|set| (set.level(), usize::MAX - set.signature_len())) == Some(scheme)
    })
}
