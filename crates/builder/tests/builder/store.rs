//! The folder: what is built when, its locks, and the remains of builds.

use crate::key;
use rayon::prelude::*;
use std::fs::{self, File};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};
use tilepdb_builder::{
    BuildControl, BuildError, BuildProgress, Policy, TableStore, build_automaton,
};
use tilepdb_table::{Folder, Kind, Subject};

fn names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names = Vec::from_iter(entries.map(|e| e.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

#[test]
fn the_policy_decides_what_is_built_and_stored() {
    let home = tempfile::tempdir().unwrap();
    let (folder, control) = (home.path().join("new/tables"), BuildControl::default());
    let (small, size) = (key("4x4", 0, 1..5, Kind::Classic), "3x3".parse().unwrap());
    let store = TableStore::new(Some(folder.clone()));
    assert!(store.table(&small, Policy::Never, control).unwrap_err().needs_build());
    let large = key("4x4", 0, 7..16, Kind::ZeroAware);
    assert!(store.table(&large, Policy::Quick, control).unwrap_err().needs_build());
    assert_eq!(
        *store.automaton(size, 9, Policy::Never, control).unwrap(),
        build_automaton(size, 9)
    );
    assert!(!folder.exists());

    let built = store.table(&small, Policy::Quick, control).unwrap();
    assert!(Arc::ptr_eq(&built, &store.table(&small, Policy::Never, control).unwrap()));
    let other = store.table(&key("4x4", 0, 2..6, Kind::ZeroAware), Policy::Any, control).unwrap();
    assert!(Arc::ptr_eq(built.index(), other.index()));
    store.automaton(size, 10, Policy::Quick, control).unwrap();
    assert_eq!(names(&folder).len(), 3);

    let later = TableStore::new(Some(folder));
    let opened = later.table(&small, Policy::Never, control).unwrap();
    assert!(opened.payload() == built.payload() && opened.histogram() == built.histogram());
    assert_eq!(
        fs::metadata(opened.path().unwrap()).unwrap().len(),
        (tilepdb_table::HEADER_BYTES + opened.payload().len()) as u64
    );
    assert_eq!(
        *later.automaton(size, 10, Policy::Never, control).unwrap(),
        build_automaton(size, 10)
    );
}

#[test]
fn only_tiny_tables_do_without_a_folder() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for folder in [None, Some(file.path().join("tables"))] {
        let (store, control) = (TableStore::new(folder), BuildControl::default());
        let tiny =
            store.table(&key("3x3", 0, 1..9, Kind::ZeroAware), Policy::Quick, control).unwrap();
        assert_eq!((tiny.path(), tiny.histogram().len()), (None, 32));
        store.automaton("4x4".parse().unwrap(), 9, Policy::Quick, control).unwrap();
        let error =
            store.table(&key("4x4", 0, 1..8, Kind::ZeroAware), Policy::Any, control).unwrap_err();
        assert!(matches!(error, BuildError::NoFolder(_) | BuildError::Store { .. }), "{error}");
    }
}

#[test]
fn what_cannot_fit_is_refused_with_its_size() {
    let folder = tempfile::tempdir().unwrap();
    let store = TableStore::new(Some(folder.path().into()));
    let refusal = |size, cells, kind| {
        store
            .table(&key(size, 0, cells, kind), Policy::Any, BuildControl::default())
            .unwrap_err()
            .to_string()
    };
    assert!(
        refusal("4x4", 1..13, Kind::Classic)
            .contains("872 GB on disk, and a pattern has at most 11")
    );
    assert!(refusal("5x5", 1..12, Kind::Classic).contains(" TB of memory to build, and only"));
    assert_eq!(names(folder.path()), [""; 0]);
}

#[test]
fn a_wait_for_the_lock_is_reported_and_can_be_cancelled() {
    let (folder, wanted) = (tempfile::tempdir().unwrap(), key("3x3", 0, 1..4, Kind::ZeroAware));
    let held = Folder::new(folder.path().into()).try_lock(&Subject::Table(wanted)).unwrap();
    let (store, cancel) = (TableStore::new(Some(folder.path().into())), AtomicBool::new(false));
    let progress =
        |report: &BuildProgress| cancel.store(report.name.contains("waiting"), Ordering::Relaxed);
    let is_cancelled = || cancel.load(Ordering::Relaxed);
    let control = BuildControl { cancel: Some(&is_cancelled), progress: Some(&progress) };
    assert!(store.table(&wanted, Policy::Any, control).unwrap_err().is_cancelled());
    drop(held);
    assert!(store.table(&wanted, Policy::Any, BuildControl::default()).unwrap().path().is_some());
}

#[test]
fn a_pool_whose_jobs_all_want_one_table_does_not_wait_for_itself() {
    let (folder, wanted) = (tempfile::tempdir().unwrap(), key("4x4", 0, 1..7, Kind::ZeroAware));
    let store = TableStore::new(Some(folder.path().into()));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap();
    let get = |_| store.table(&wanted, Policy::Any, BuildControl::default()).unwrap();
    let tables: Vec<_> =
        pool.install(|| (0..32).into_par_iter().with_max_len(1).map(get).collect());
    assert!(tables.iter().all(|table| Arc::ptr_eq(table, &tables[0])));
    assert_eq!(names(folder.path()), [Subject::Table(wanted).file_name()]);
}

#[test]
fn another_machines_draft_is_cleared_only_once_it_has_lain_an_hour() {
    let folder = tempfile::tempdir().unwrap();
    let create = |name: &str, minutes: u64| {
        let file = File::create(folder.path().join(name)).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(60 * minutes)).unwrap();
    };
    let kept = ["a.tpdb.00000001-7-young.partial", "notes.lock", "out.csv.00000001-7-old.partial"];
    kept.into_iter().zip([50, 70, 70]).for_each(|(name, minutes)| create(name, minutes));
    create("a.tpdb.00000001-7-old.partial", 70);
    create("b.tpdb.lock", 0);
    Folder::new(folder.path().into()).clear_remains();
    assert_eq!(names(folder.path()), kept);
}

#[test]
fn the_stores_of_one_process_share_a_table_until_its_file_changes() {
    let (folder, control) = (tempfile::tempdir().unwrap(), BuildControl::default());
    let key = key("4x4", 0, 1..4, Kind::ZeroAware);
    let open = || TableStore::new(Some(folder.path().to_owned())).table(&key, Policy::Any, control);
    let built = open().unwrap();
    assert!(Arc::ptr_eq(&built, &open().unwrap()));
    tilepdb_platform::files::set_read_only(built.path().unwrap(), false);
    fs::write(built.path().unwrap(), "damaged").unwrap();
    assert!(open().is_err());
}
