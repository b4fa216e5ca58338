//! A trusted dealer's output, and taking it in.
//!
//! The directory holds `record.bin` and `table.bin` for everybody, and `NAME.share` for each member.

use std::path::Path;
use std::time::Instant;

use mpcith_field::Backend;
use mpcith_threshold::ceremony::Vault;
use mpcith_threshold::cost::Cost;
use mpcith_threshold::record::Record;
use mpcith_threshold::{dealer, table};
use mpcith_xmss::field::Fp;
use mpcith_xmss::hash::Hasher;
use mpcith_xmss::{SigningKey, VerifyingKey};

use crate::files::{self, TableFile, failure};
use crate::progress::{Progress, announce};
use crate::{Cluster, Error, Member, Node, Result};

const RECORD: &str = "record.bin";
const TABLE: &str = "table.bin";

fn share_of(member: &Member) -> String {
    format!("{}.share", member.name)
}

/// Makes a key on this machine, and writes every member's shares into a new directory.
pub fn deal(cluster: &Cluster, backend: Backend, directory: &Path) -> Result<VerifyingKey> {
    let (plan, window) = (&cluster.plan, cluster.plan.window());
    cluster.require_new_key()?;
    mpcith_files::sweep(directory);
    if directory.exists()
        && directory.read_dir().map_err(failure("read", directory))?.next().is_some()
    {
        let reason = match directory.join(TABLE).exists() && !directory.join(RECORD).exists() {
            true => "it is not empty: it holds a deal that was cut short; remove it first",
            false => "it is not empty; name a new directory",
        };
        return Err(failure("deal into", directory)(reason));
    }
    let disk = plan.cost_of_generation(window.start).disk;
    files::reserve(directory, disk)?;
    let (start, hasher) =
        (Instant::now(), Hasher { scheme: plan.scheme(), parameter: [Fp::ZERO; 5], backend });
    SigningKey::from_seed(hasher, 0..=63, &[0; 32])?;
    let seconds = start.elapsed().as_secs_f64() / 64.0 * plan.tree.epoch_count() as f64;
    let cost = Cost { disk, rounds: 0, traffic: 0, memory: 1 };
    announce(plan.tree.epoch_count(), cost, seconds, "the pace of a trial on this machine");

    files::create_directory(directory)?;
    let (mut table, mut progress) =
        (TableFile::create(&directory.join(TABLE))?, Progress::new(window.end));
    let report = |record: &Record| progress.report(record.next);
    let (record, keys) = dealer::deal(plan, backend, &mut table, &mut crate::rng(), report)?;
    files::sync(&directory.join(TABLE))?;
    for (member, keys) in cluster.members.iter().zip(keys) {
        files::write(&directory.join(share_of(member)), &keys.to_bytes(&record.id))?;
    }
    files::write(&directory.join(RECORD), &record.to_bytes())?;
    Ok(record.public_key(plan, backend))
}

impl Node {
    /// Takes this member's part of a dealer's directory, and erases its share there: a second
    /// import would be a second member with none of the first one's locks.
    pub fn import(&mut self, directory: &Path) -> Result<()> {
        self.cluster.require_new_key()?;
        mpcith_files::sweep(directory);
        let (plan, record) =
            (self.cluster.plan, files::load(&directory.join(RECORD), Record::from_bytes)?);
        let share = directory.join(share_of(&self.cluster.members[self.me - 1]));
        match self.current()? {
            // An earlier import may have been cut short before its last step.
            Some(current) if current.root == record.root => return files::erase(&share),
            Some(_) => return Err(Error::State("this node has a key already".into())),
            None => {}
        }
        let is_new = record.dealt && record.generation == 0 && record.floor == plan.window().start;
        if record.plan != plan.id || !is_new || record.root.len() != plan.scheme().params().digest {
            return Err(failure("import", directory)("it was dealt for another definition"));
        }
        let (keys, source) =
            (self.keys_in(&share, &record)?, TableFile::open(&directory.join(TABLE), false)?);
        files::reserve(&self.home.directory, plan.cost_of_generation(record.floor).disk)?;
        // A refusal must come before the first write. The copy is checked again as it is made.
        table::verify(&plan, self.backend, &record, &source, None)?;

        self.begin(&Record { next: record.floor, root: vec![], ..record.clone() }, &keys)?;
        table::verify(&plan, self.backend, &record, &source, Some(&mut *self.table(&record)?))?;
        files::sync(&self.home.table(0))?;
        self.commit(&record)?;
        files::erase(&share)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Home, LocalCluster};

    /// Key generation that resumed from it would make the dealer's key again.
    #[test]
    fn an_import_that_was_cut_short_is_no_ceremony_to_resume() {
        let definition = "scheme = 'lean-test'\nfirst_epoch = 0\nepochs = 2";
        let (local, backend) = (LocalCluster::new(3, definition, "").unwrap(), Backend::default());
        let mut node = Home::open(&local.member(1)).unwrap().into_node(backend).unwrap();
        deal(&node.cluster, backend, &local.path("dealt")).unwrap();
        let record = files::load(&local.path("dealt").join(RECORD), Record::from_bytes).unwrap();
        let keys = node.keys_in(&local.path("dealt/node1.share"), &record).unwrap();
        node.begin(&Record { next: 0, root: vec![], ..record }, &keys).unwrap();
        assert!(!node.can_resume());
    }
}
