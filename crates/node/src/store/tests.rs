//! The store under races, power cuts and damage.

use std::fs;
use std::sync::Arc;

use mpcith_threshold::Locks;
use mpcith_threshold::term::MAX_EXCEPTIONS;
use mpcith_threshold::wire::Duty;
use redb::{BackendError, StorageBackend};

use super::*;

#[test]
fn of_many_requests_at_once_one_message_wins() {
    let directory = tempfile::tempdir().unwrap();
    let store = Store::create(&directory.path().join("s.redb")).unwrap();
    let barrier = std::sync::Barrier::new(4);
    let race = |byte| {
        let lock = |epoch| (barrier.wait(), store.lock(epoch, &[byte; 32]).unwrap()).1;
        (0..20).map(lock).collect::<Vec<_>>()
    };
    let winners = std::thread::scope(|scope| {
        [0, 1, 2, 3].map(|byte| scope.spawn(move || race(byte))).map(|x| x.join().unwrap())
    });
    assert!(winners.iter().all(|theirs| *theirs == winners[0]));
    assert_eq!((store.next_epoch(3), store.next_epoch(30)), (Ok(20), Ok(30)));
}

/// A disk that fails from some operation on, and remembers what had been synced by then.
#[derive(Clone, Debug, Default)]
struct Disk(Arc<Mutex<Platters>>);

#[derive(Debug, Default)]
struct Platters {
    written: Vec<u8>,
    synced: Vec<u8>,
    operations_left: Option<usize>,
}

impl Disk {
    fn operate(&self, operation: impl FnOnce(&mut Platters)) -> Result<(), BackendError> {
        let mut disk = self.0.lock().unwrap();
        match &mut disk.operations_left {
            Some(0) => return Err(BackendError::Io(std::io::Error::other("power cut"))),
            Some(left) => *left -= 1,
            None => {}
        }
        operation(&mut disk);
        Ok(())
    }
}

impl StorageBackend for Disk {
    fn len(&self) -> Result<u64, BackendError> {
        Ok(self.0.lock().unwrap().written.len() as u64)
    }
    fn read(&self, at: u64, out: &mut [u8]) -> Result<(), BackendError> {
        out.copy_from_slice(&self.0.lock().unwrap().written[at as usize..][..out.len()]);
        Ok(())
    }
    fn set_len(&self, len: u64) -> Result<(), BackendError> {
        self.operate(|disk| disk.written.resize(len as usize, 0))
    }
    fn sync_data(&self) -> Result<(), BackendError> {
        self.operate(|disk| disk.synced = disk.written.clone())
    }
    fn write(&self, at: u64, data: &[u8]) -> Result<(), BackendError> {
        self.operate(|disk| disk.written[at as usize..][..data.len()].copy_from_slice(data))
    }
}

/// `kill -9` keeps all that was written, and a power cut only what was synced.
#[test]
fn a_lock_that_was_granted_survives_a_cut_after_any_write() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("s.redb");
    for operations in 0.. {
        let disk = Disk::default();
        let store =
            Store::initialise(&path, builder().create_with_backend(disk.clone()).unwrap()).unwrap();
        store.lock(0, &[1; 32]).unwrap();
        disk.0.lock().unwrap().operations_left = Some(operations);
        let granted = store.lock(1, &[1; 32]).is_ok();
        let images = disk.0.lock().map(|disk| [disk.written.clone(), disk.synced.clone()]).unwrap();
        disk.0.lock().unwrap().operations_left = None;
        assert_eq!(store.lock(0, &[1; 32]).is_ok(), granted, "a failed write stops all signing");
        for image in images {
            fs::write(&path, image).unwrap();
            let store = Store::open(&path).unwrap();
            assert_eq!(store.locked(0), Ok(Some([1; 32])));
            assert!(!granted || store.locked(1) == Ok(Some([1; 32])));
        }
        if granted {
            assert!(operations > 3);
            break;
        }
    }
}

#[test]
fn a_damaged_store_is_refused_or_else_has_every_lock() {
    let directory = tempfile::tempdir().unwrap();
    let (path, message) = (directory.path().join("s.redb"), [0xa7; 32]);
    let store = Store::create(&path).unwrap();
    store.lock(0, &message).unwrap();
    let older = fs::read(&path).unwrap();
    store.lock(1, &message).unwrap();
    let killed = fs::read(&path).unwrap();
    assert!(Store::open(&path).err().unwrap().to_string().contains("another process"));
    drop(store);
    let opens = |image: &[u8]| {
        fs::write(&path, image).unwrap();
        let Ok(store) = Store::open(&path) else { return false };
        assert!([0, 1].map(|epoch| store.locked(epoch)) == [Ok(Some(message)), Ok(Some(message))]);
        true
    };
    for image in [fs::read(&path).unwrap(), killed] {
        let in_locks = (0..image.len() - 32).filter(|&at| image[at..at + 32] == message);
        let damage = |at: usize| {
            let mut image = image.clone();
            image[at] ^= 1;
            image
        };
        let places = [9].into_iter().chain((0..320).step_by(23)).chain(in_locks);
        assert!(places.filter(|&at| !opens(&damage(at))).count() > 2);
        assert!(opens(&image) && !opens(&image[..image.len() / 2]) && !opens(&[]));
    }
    assert!(!opens(&older));
    fs::remove_file(&path).unwrap();
    assert!(Store::open(&path).is_err() && !path.exists());
}

fn sealed(generation: u32, floor: u64) -> Record {
    let blank = Record::from_bytes(&seal("the key's record", &[&[0; 170]])).unwrap();
    Record { generation, floor, root: vec![mpcith_xmss::field::Fp::ONE], ..blank }
}

#[test]
fn sealed_records_stay_until_a_later_one_is_current_and_the_floor_never_falls() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("s.redb");
    let (store, tries) = (Store::create(&path).unwrap(), [sealed(1, 20), sealed(2, 10)]);
    store.lock(15, &[1; 32]).unwrap();
    for record in &tries {
        store.update(|shelf| shelf.set_pending(record.clone())).unwrap();
        store.update(Shelf::clear_pending).unwrap();
    }
    drop(store);
    let store = Store::open(&path).unwrap();
    for (done, record) in tries.iter().enumerate() {
        assert_eq!(store.shelf().unwrap().aside, tries[done..]);
        store.update(|shelf| shelf.commit(record.clone())).unwrap();
        assert_eq!(store.lock(15, &[2; 32]), Err(Error::BelowFloor(15)));
    }
    [21, 22].into_iter().for_each(|epoch| _ = store.lock(epoch, &[1; 32]).unwrap());
    let free = [23, 22, 19].map(|last| store.highest_free(10, last).unwrap());
    assert_eq!(free, [Some(23), Some(20), None]);
}

#[test]
fn a_fence_outlives_its_process_and_counts_only_where_its_record_was_sealed() {
    let directory = tempfile::tempdir().unwrap();
    let path = |name| directory.path().join(name);
    let open = |name, needed| Store::open(&path(name)).unwrap().with_rules(needed, None).unwrap();
    let (mut old, successor) = (Store::create(&path("old.redb")).unwrap(), sealed(1, 10));
    [3, 15].into_iter().for_each(|epoch| _ = old.lock(epoch, &[1; 32]).unwrap());
    assert!(old.fence(2, (&successor, 10), |_| [0; 64]).is_err());
    let fence = old.fence(2, (&successor, 20), |_| [0; 64]).unwrap();
    drop((old, Store::create(&path("new.redb"))));
    let mut old = open("old.redb", 0);
    let locks = [9, 10, 15].map(|epoch| old.lock(epoch, &[2; 32]));
    assert_eq!(locks, [Ok([2; 32]), Err(Error::HandedOver(10)), Ok([1; 32])]);
    assert_eq!(old.highest_free(0, 19), Ok(Some(8)));
    assert_eq!(old.duty(), Duty::Fenced);
    assert!(old.fence(2, (&sealed(2, 10), 20), |_| [0; 64]).is_err());

    let new = open("new.redb", 1);
    assert_eq!(
        (new.inherit(&fence), new.lock(10, &[2; 32])),
        (Ok(false), Err(Error::Unfenced(10)))
    );
    assert_eq!(new.duty(), Duty::Waiting);
    // The record that was fenced for may have given way to a later one.
    new.update(|shelf| shelf.set_pending(successor)).unwrap();
    new.update(|shelf| shelf.commit(sealed(2, 10))).unwrap();
    assert_eq!(new.inherit(&fence), Ok(true));
    drop(new);
    let new = open("new.redb", 1);
    let locks = [10, 15].map(|epoch| new.lock(epoch, &[2; 32]));
    assert_eq!(locks, [Ok([2; 32]), Err(Error::NotInherited(15))]);
    assert_eq!(new.highest_free(10, 15), Ok(Some(14)));
    assert_eq!(new.duty(), Duty::Signing);
}

#[test]
fn a_fence_begins_above_the_locks_that_it_has_no_room_for() {
    let directory = tempfile::tempdir().unwrap();
    let database = builder().create_with_backend(InMemoryBackend::new()).unwrap();
    let mut store = Store::initialise(&directory.path().join("s.redb"), database).unwrap();
    (0..=MAX_EXCEPTIONS as u32).for_each(|n| _ = store.lock(10 + n, &[1; 32]).unwrap());
    assert_eq!(store.fence(1, (&sealed(1, 0), 100), |_| [0; 64]).unwrap().from, 11);
}

#[test]
fn a_shelf_is_read_as_it_was_left_and_only_a_record_set_aside_raises_the_version() {
    let directory = tempfile::tempdir().unwrap();
    let store = Store::create(&directory.path().join("s.redb")).unwrap();
    for (aside, version) in [(vec![], VERSION), (vec![sealed(1, 0)], LATER_VERSION)] {
        let left = Shelf { current: None, pending: Some(sealed(2, 0)), aside, floor: 5, begun: 3 };
        store.update(|shelf| *shelf = left.clone()).unwrap();
        assert_eq!((store.shelf(), store.number("version")), (Ok(left), Ok(version)));
    }
}

#[test]
fn another_member_sees_the_locks_and_makes_none() {
    let directory = tempfile::tempdir().unwrap();
    let store = Store::create(&directory.path().join("s.redb")).unwrap();
    store.lock(0, &[2; 32]).unwrap();
    let seen = [0, 1].map(|x| (ReadOnly(&store).lock(x, &[3; 32]), ReadOnly(&store).locked(x)));
    assert_eq!(seen, [(Ok([2; 32]), Ok(Some([2; 32]))), (Err(Error::NotLocked(1)), Ok(None))]);
}
