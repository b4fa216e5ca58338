//! A table that is read whole once, and from then on checked a segment at a time as it is used.
//!
//! `table-G.sums` keeps a hash of each segment. It holds only for the record and the state of the
//! file that it names, and is made again whenever it is missing, damaged or out of date.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use mpcith_threshold::record::{Record, seal, unseal};
use mpcith_threshold::table;
use mpcith_xmss::field::{self, Fp};
use mpcith_xmss::prf::digest;
use mpcith_xmss::tree::Storage;

use crate::files::{self, TableFile, failure};
use crate::{Error, Node, Result};

/// Elements in a segment. Signing reads a node at each level of the tree, so these are small.
const SEGMENT: usize = 1024;
/// Segments that stay in memory once checked. One epoch's row and path are much like the last one's.
const KEPT: usize = 64;
const WHAT: &str = "the hashes of the table";
const DAMAGED: &str = "it is damaged; copy it from another member";

/// Changes when the record does, and when the file is written or replaced.
pub(crate) fn stamp(path: &Path, record: &Record) -> [u8; 32] {
    let state = || {
        let file = path.metadata().ok()?;
        let time = file.modified().ok()?.duration_since(SystemTime::UNIX_EPOCH).ok()?;
        Some([time.as_nanos(), file.len().into()].map(u128::to_le_bytes))
    };
    digest("stamp", &[&record.table, state().unwrap_or_default().as_flattened()])
}

/// These guard against accidents, for which 128 bits are plenty.
fn sum(segment: &[Fp]) -> [u8; 16] {
    let mut bytes = vec![];
    field::encode(segment, &mut bytes);
    digest("segment", &[&bytes]).as_chunks().0[0]
}

/// The hashes of a table's segments. As storage, it takes the table in order, in whole segments.
#[derive(Default)]
struct Sums {
    elements: u64,
    sums: Vec<[u8; 16]>,
}

impl Sums {
    fn load(path: &Path, stamp: &[u8; 32]) -> Option<Self> {
        let bytes = std::fs::read(path).ok()?;
        let (elements, sums) =
            unseal(WHAT, &bytes).ok()?.strip_prefix(stamp)?.split_first_chunk()?;
        Some(Self { elements: u64::from_le_bytes(*elements), sums: sums.as_chunks().0.into() })
    }

    fn save(&self, path: &Path, stamp: &[u8; 32]) -> Result<()> {
        let parts = [&stamp[..], &self.elements.to_le_bytes(), self.sums.as_flattened()];
        files::write(path, &seal(WHAT, &parts))
    }
}

impl Storage for Sums {
    type Error = Error;

    fn read(&self, _: u64, _: &mut [Fp]) -> Result<()> {
        unreachable!("a copy is only written")
    }

    fn write(&mut self, at: u64, elements: &[Fp]) -> Result<()> {
        assert_eq!(at, (self.sums.len() * SEGMENT) as u64);
        self.sums.extend(elements.chunks(SEGMENT).map(sum));
        self.elements += elements.len() as u64;
        Ok(())
    }
}

pub(crate) struct CheckedTable {
    path: PathBuf,
    file: TableFile,
    sums: Sums,
    /// With their indices, the newest first.
    recent: Mutex<VecDeque<(u64, Arc<[Fp]>)>>,
    /// The node's own, which is cleared when a read fails.
    intact: Arc<AtomicBool>,
}

impl CheckedTable {
    pub(crate) fn open(node: &Node, record: &Record) -> Result<Self> {
        let path = node.home.table(record.generation);
        let (stamp, kept) = (stamp(&path, record), path.with_extension("sums"));
        let file = TableFile::open(&path, false)?;
        let check_all = || {
            tracing::info!(record.generation, "checking the whole table");
            let mut sums = Sums::default();
            match table::verify(&node.cluster.plan, node.backend, record, &file, Some(&mut sums)) {
                Err(Error::Damaged(_)) => return Err(failure("use", &path)(DAMAGED)),
                other => other?,
            }
            if let Err(error) = sums.save(&kept, &stamp) {
                tracing::warn!(%error, "the next start will read the whole table again");
            }
            Ok(sums)
        };
        let sums = Sums::load(&kept, &stamp).map_or_else(check_all, Ok)?;
        Ok(Self { path, file, sums, recent: Mutex::default(), intact: node.table_intact.clone() })
    }

    fn segment(&self, index: u64) -> Result<Arc<[Fp]>> {
        let mut recent = self.recent.lock().expect("no holder panics");
        if let Some((_, segment)) = recent.iter().find(|(kept, _)| *kept == index) {
            return Ok(segment.clone());
        }
        let segment: Arc<[Fp]> = self.load(index)?.into();
        recent.push_front((index, segment.clone()));
        recent.truncate(KEPT);
        Ok(segment)
    }

    fn load(&self, index: u64) -> Result<Vec<Fp>> {
        let start = index * SEGMENT as u64;
        let len = self.sums.elements.saturating_sub(start).min(SEGMENT as u64);
        let mut segment = vec![Fp::ZERO; len as usize];
        let is_read = self.file.read(start, &mut segment).is_ok();
        if is_read && self.sums.sums.get(index as usize) == Some(&sum(&segment)) {
            return Ok(segment);
        }
        self.intact.store(false, Ordering::Relaxed);
        // A restart must not hide the damage.
        let _ = std::fs::remove_file(self.path.with_extension("sums"));
        Err(failure("use", &self.path)(DAMAGED))
    }
}

impl Storage for CheckedTable {
    type Error = Error;

    fn read(&self, mut at: u64, mut out: &mut [Fp]) -> Result<()> {
        while !out.is_empty() {
            let (segment, skip) = (self.segment(at / SEGMENT as u64)?, at as usize % SEGMENT);
            let (filled, rest) = out.split_at_mut(out.len().min(SEGMENT - skip));
            filled.copy_from_slice(&segment[skip..][..filled.len()]);
            (at, out) = (at + filled.len() as u64, rest);
        }
        Ok(())
    }

    fn write(&mut self, _: u64, _: &[Fp]) -> Result<()> {
        unreachable!("a signer only reads")
    }
}
