//! The folder: what is built when, its locks, and the remains of builds.

use rayon::prelude::*;
use std::fs::{self, File};
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};
use tilepdb::{
    Board, Error, Goal, Options, Progress, RandomBoards, Solver, SolverBuilder, TableFile, Tables,
};
use tilepdb_platform::lock::Lock;

fn names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names = Vec::from_iter(entries.map(|e| e.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

fn settings(folder: &Path, heuristic: &str) -> SolverBuilder {
    Solver::builder().tables(folder).goal(Goal::First).heuristic(heuristic)
}

fn board(size: &str) -> Board {
    RandomBoards::new(size.parse().unwrap(), &Goal::First, 1).unwrap().walk(0, 8).unwrap()
}

fn solve(settings: SolverBuilder, size: &str) -> Result<u32, String> {
    let solved = settings.open().unwrap().solve(&board(size));
    solved.map(|it| it.length().unwrap()).map_err(|error| error.to_string())
}

fn first_file(solver: &Solver, heuristic: &str, size: &str) -> TableFile {
    Tables::of(solver).needed_by(heuristic, Some(size.parse().unwrap())).unwrap().remove(0)
}

#[test]
fn the_settings_decide_what_is_built_and_stored() {
    let home = tempfile::tempdir().unwrap();
    let folder = &home.path().join("new/tables");
    let small = || settings(folder, "tiles=1-4:classic");
    assert!(
        solve(small().build_missing(false), "3x4")
            .unwrap_err()
            .contains("; run: pdb-build tiles=1-4:classic")
    );
    assert!(
        solve(settings(folder, "tiles=7-15"), "4x4")
            .unwrap_err()
            .contains("; run: pdb-build tiles=7-15")
    );
    assert_eq!(solve(settings(folder, "manhattan").build_missing(false), "3x4"), Ok(8));
    assert!(!folder.exists());

    assert_eq!(solve(small(), "3x4"), Ok(8));
    assert_eq!(names(folder).len(), 2, "a table and an automaton");
    assert_eq!(solve(small().build_missing(false), "3x4"), Ok(8));
}

#[test]
fn a_stored_file_is_the_golden_one() {
    let folder = tempfile::tempdir().unwrap();
    solve(settings(folder.path(), "tiles=1,2,5"), "3x2").unwrap();
    let [name] = &names(folder.path())[..] else { panic!("it needs one table") };
    let golden = Path::new(env!("CARGO_MANIFEST_DIR")).join("../builder/tests/golden").join(name);
    assert!(fs::read(folder.path().join(name)).unwrap() == fs::read(golden).unwrap());
}

#[test]
fn only_tiny_tables_do_without_a_folder() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let folder = &file.path().join("tables");
    assert_eq!(solve(settings(folder, "tiles=1-8"), "3x3"), Ok(8));
    assert_eq!(solve(settings(folder, "manhattan"), "3x4"), Ok(8));
    assert!(
        solve(settings(folder, "tiles=1-7"), "4x4")
            .unwrap_err()
            .starts_with("cannot store the 4x4 7-tile")
    );
}

#[test]
fn what_cannot_fit_is_refused_with_its_size() {
    let folder = tempfile::tempdir().unwrap();
    let solver = settings(folder.path(), "auto").open().unwrap();
    let refusal = |heuristic, size| {
        let built = Tables::of(&solver).build(
            &first_file(&solver, heuristic, size),
            false,
            &Options::default(),
        );
        built.unwrap_err().to_string()
    };
    assert!(
        refusal("tiles=1-12:classic", "4x4")
            .contains("872 GB on disk, and a pattern has at most 11")
    );
    assert!(refusal("tiles=1-11:classic", "5x5").contains(" TB of memory to build, and only"));
    assert_eq!(names(folder.path()), [""; 0]);
}

#[test]
fn a_table_of_another_pattern_is_refused_by_name_and_then_mended() {
    let folder = tempfile::tempdir().unwrap();
    let settings = |heuristic| settings(folder.path(), heuristic);
    let solver = settings("auto").open().unwrap();
    let [wanted, other] = ["tiles=1-3", "tiles=1,2,5"].map(|it| first_file(&solver, it, "3x2"));
    solve(settings("tiles=1,2,5"), "3x2").unwrap();
    fs::rename(other.path, &wanted.path).unwrap();
    let error = solve(settings("tiles=1-3"), "3x2").unwrap_err();
    assert!(
        error.starts_with(&format!("{} has the wrong name", wanted.path.display()))
            && error.contains("; run: ")
    );
    assert_eq!(Tables::of(&solver).build(&wanted, false, &Options::default()), Ok(true));
    assert!(solve(settings("tiles=1-3").build_missing(false), "3x2").is_ok());
}

#[test]
fn a_wait_for_the_lock_is_reported_and_can_be_cancelled() {
    let folder = tempfile::tempdir().unwrap();
    let (solver, cancel) =
        (settings(folder.path(), "tiles=1-3").open().unwrap(), AtomicBool::new(false));
    let file = first_file(&solver, "tiles=1-3", "3x3");
    let held = Lock::try_take(&file.path).unwrap();
    let progress = |report: Progress| {
        cancel.fetch_or(
            matches!(report, Progress::Task { name, .. } if name.contains("waiting")),
            Ordering::Relaxed,
        );
    };
    let is_cancelled = || cancel.load(Ordering::Relaxed);
    let options = Options::default().cancel(&is_cancelled).progress(&progress);
    assert_eq!(solver.solve_with(&board("3x3"), &options), Err(Error::Cancelled));
    drop(held);
    assert!(solver.solve(&board("3x3")).is_ok() && file.path.exists());
}

#[test]
fn a_pool_whose_jobs_all_want_one_table_builds_it_once() {
    let folder = tempfile::tempdir().unwrap();
    let (solver, ended) =
        (settings(folder.path(), "tiles=1-6").threads(4).open().unwrap(), Mutex::new(Vec::new()));
    let progress = |report: Progress| {
        if let Progress::TaskEnded(name) = report {
            ended.lock().unwrap().push(name.to_owned());
        }
    };
    let (options, file) =
        (&Options::default().progress(&progress), &first_file(&solver, "tiles=1-6", "4x4"));
    let want = |job: u32| match job % 2 {
        0 => drop(solver.estimate_with(&board("4x4"), options).unwrap()),
        _ => _ = Tables::of(&solver).build(file, false, options).unwrap(),
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap();
    pool.install(|| (0..32).into_par_iter().with_max_len(1).for_each(want));
    assert_eq!(*ended.lock().unwrap(), ["building 4x4 6-tile zero-aware table"]);
    assert_eq!(names(folder.path()).len(), 1);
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
    Tables::of(&settings(folder.path(), "auto").open().unwrap()).check_room(&[], false).unwrap();
    assert_eq!(names(folder.path()), kept);
}

#[test]
fn a_file_that_is_no_table_is_not_removed() {
    let folder = tempfile::tempdir().unwrap();
    let (solver, notes) =
        (settings(folder.path(), "auto").open().unwrap(), folder.path().join("notes.txt"));
    fs::write(&notes, "mine").unwrap();
    let tables = Tables::of(&solver);
    assert!(
        tables.remove(&tables.file(&notes)).unwrap_err().to_string().contains("not a .tpdb file")
    );
    assert!(notes.exists());
}
