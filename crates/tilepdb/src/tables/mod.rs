//! The folder of tables: building, listing, verifying, removing and exporting.

mod export;
mod file;
mod labelling;
mod pattern;

pub use file::{TableFile, TableInfo, TableKind, Verdict};

use crate::solver::parse_heuristic;
use crate::store::file::{self as stored, FileError};
use crate::store::folder::Folder;
use crate::store::{build_command, plan_command};
use crate::{Board, Error, Goal, Options, PartialGoal, Progress, Result, Size, Solver};
use labelling::Labelling;
use pattern::Pattern;
use std::io;
use std::path::Path;
use tilepdb_builder::BuildControl;
use tilepdb_formats::text::goal_name;
use tilepdb_formats::units::{ranges, show_count};
use tilepdb_platform::replace::remove_mapped;
use tilepdb_puzzle::GoalTest;
use tilepdb_search::heuristic::Plan;
use tilepdb_search::{STORED_AUTOMATON, has_stored_automaton};
use tilepdb_table::{Contents, Header, Indexes, Subject};

/// A solver's folder of tables. It works with that solver's goal, partial goal, metric and threads.
///
/// A solver builds the quick tables that it needs by itself, so this is for larger ones and for
/// looking after the folder. Any number of programs may use one folder at once: a file is replaced
/// whole, and a solver that has it open carries on with the old one.
///
/// ```
/// use tilepdb::{Options, Solver, Tables, Verdict};
///
/// # let folder = tempfile::tempdir()?;
/// let solver = Solver::builder().tables(folder.path()).open()?;
/// let (tables, options) = (Tables::of(&solver), Options::default());
/// for file in tables.needed_by("tiles=1-4/5-8", Some("3x3".parse()?))? {
///     tables.build(&file, false, &options)?;
///     assert_eq!(tables.read(&file)?.tiles.len(), 4);
///     assert_eq!(tables.verify(&file, &options)?, Verdict::Right);
/// }
/// assert_eq!(tables.stored(None)?.len(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Tables<'a>(&'a Solver);

impl<'a> Tables<'a> {
    /// The tables of this solver.
    pub fn of(solver: &'a Solver) -> Tables<'a> {
        Tables(solver)
    }

    /// Where they are. It fails if they are kept in memory, or if no folder is named and the user has no home folder.
    pub fn folder(&self) -> Result<&'a Path> {
        self.0.store.folder().map(Folder::path)
    }

    /// The files that a heuristic needs: its tables, and last the automaton of its size, if that is
    /// a stored one. Without `size`, it is that of the goal or of the heuristic's name, else 4x4.
    ///
    /// A string that names no heuristic is an [`Error::Settings`], and a heuristic that does not suit
    /// the size or the goal is an [`Error::Unsupported`].
    pub fn needed_by(&self, heuristic: &str, size: Option<Size>) -> Result<Vec<TableFile>> {
        let (plan, goal) = self.plan(heuristic, size)?;
        self.files_of(&plan, &goal)
    }

    /// The further tables that a heuristic uses where they are stored, and that no solver builds for it. Those are the
    /// residual tables of `auto` on 4x4, and for a partial goal a large table of the whole smaller puzzle. The arguments and errors are those of [`Tables::needed_by`].
    pub fn optional_for(&self, heuristic: &str, size: Option<Size>) -> Result<Vec<TableFile>> {
        let ((own, goal), is_auto) =
            (self.plan(heuristic, size)?, parse_heuristic(heuristic)?.is_auto());
        let plan =
            Plan::larger_auto(&goal, self.0.settings.metric, own.goal_test()).filter(|_| is_auto);
        let mut files = plan.map_or(Ok(Vec::new()), |plan| self.files_of(&plan, &goal))?;
        let needed = own.subjects();
        files.retain(|file| {
            file.kind != Some(TableKind::Automaton)
                && file.subject.is_some_and(|it| !needed.contains(&it))
        });
        Ok(files)
    }

    fn files_of(&self, plan: &Plan, goal: &Board) -> Result<Vec<TableFile>> {
        // A table for the search from the goal to a board belongs to another goal.
        let tables = plan.tables().into_iter().map(|table| {
            let pattern =
                (table.blank_home == goal.blank()).then(|| Pattern::new(goal, table.pattern));
            (Subject::Table(table.key), pattern)
        });
        let own = plan.tables();
        let pool = plan
            .pool()
            .into_iter()
            .flat_map(|pool| pool.tables())
            .filter(|key| own.iter().all(|table| table.key != *key));
        let tables = tables.chain(pool.map(|key| (Subject::Table(key), None)));
        let tables = tables
            .chain(plan.labelled_tables().into_iter().map(|key| (Subject::Labelled(key), None)));
        let automaton = (has_stored_automaton(goal.size(), self.0.settings.metric)
            && !plan.is_exact())
        .then_some((Subject::Automaton(goal.size(), STORED_AUTOMATON), None));
        let file = |(subject, pattern)| {
            let folder = self.0.store.folder()?;
            let command = plan_command(plan, goal, Some(folder.path()));
            let file =
                TableFile::new(folder.path_of(&subject), Some(subject), pattern, Some(command));
            Ok(TableFile { size: Some(goal.size()), ..file })
        };
        tables.chain(automaton).map(file).collect()
    }

    /// The files in the folder that serve boards of `size`, or all of them, by name.
    pub fn stored(&self, size: Option<Size>) -> Result<Vec<TableFile>> {
        let folder = self.0.store.folder()?;
        let paths = folder.files().map_err(|error| failed("read", folder.path(), error))?;
        let serves =
            |file: &TableFile| size.zip(file.subject).is_none_or(|(size, it)| it.serves(size));
        Ok(paths.iter().map(|path| self.file_for(path, size)).filter(serves).collect())
    }

    /// The file at any path.
    pub fn file(&self, path: &Path) -> TableFile {
        self.file_for(path, None)
    }

    /// Fails unless each of these files can be built in the memory that is free, and all that are
    /// missing fit on the disk together. With `force`, those that are stored count too.
    pub fn check_room(&self, files: &[TableFile], force: bool) -> Result<()> {
        self.0.store.folder().into_iter().for_each(|folder| folder.clear_remains());
        let missing = files.iter().filter(|file| force || !file.path.exists());
        let missing = Vec::from_iter(missing.filter_map(|file| file.subject));
        // A replaced table frees its space, so those only have to fit one at a time.
        let mut groups = missing.chunks(if force { 1 } else { missing.len().max(1) });
        groups.try_for_each(|group| self.0.store.check_room(group))
    }

    /// Sees that the folder has a sound copy of this file, however long that takes. It is built if it
    /// is missing or damaged, or with `force`. Returns whether it was built.
    pub fn build(&self, file: &TableFile, force: bool, options: &Options) -> Result<bool> {
        let unknown =
            || Error::Tables(format!("{} is not the name of a table", file.path.display()));
        let (subject, store) = (file.subject.ok_or_else(unknown)?, &self.0.store);
        if store.folder()?.path_of(&subject) != file.path {
            return Err(Error::Tables(format!(
                "{} is not in the folder of tables",
                file.path.display()
            )));
        }
        let sound = |warns: bool| match if force { Ok(None) } else { store.find(subject) } {
            Err(error) if error.is_damage() => {
                warns.then(|| options.report(Progress::Warning(&format!("{error}; replacing it"))));
                Ok(None)
            }
            found => found.map_err(|error| error.with_cure(None)),
        };
        store.in_turn(options, || {
            Ok(sound(true)?.is_none() && store.store(subject, || sound(false), options)?.1)
        })
    }

    /// What a file holds, by its header alone.
    pub fn read_header(&self, file: &TableFile) -> Result<TableInfo> {
        self.info(
            file,
            stored::read_header(&file.path, file.subject).map_err(|error| file.explain(&error))?,
        )
    }

    /// What a file holds, once the checksum of the whole file has matched.
    pub fn read(&self, file: &TableFile) -> Result<TableInfo> {
        let (header, contents) = self.open(file).map_err(|error| file.explain(&error))?;
        let codes = match contents {
            Contents::Table(table) => self.0.store.threads.install(|| table.codes()),
            _ => Vec::new(),
        };
        Ok(TableInfo { codes, ..self.info(file, header)? })
    }

    /// Works out every value again, by a search that shares no moves with the builder, and compares
    /// them. It takes many times as long as a build. An error means that the file was not checked.
    pub fn verify(&self, file: &TableFile, options: &Options) -> Result<Verdict> {
        let (header, contents) = match self.open(file) {
            Err(error) if error.is_damage() => {
                return Ok(Verdict::Damaged(file.explain(&error).to_string()));
            }
            opened => opened.map_err(|error| file.explain(&error))?,
        };
        let verify =
            |control: BuildControl| tilepdb_builder::verify(header.subject, &contents, control);
        let name = &format!("verifying {}", header.subject);
        let difference = self.0.store.threads.install(|| options.as_task(name, verify));
        let cure = String::from_iter(file.command.iter().map(|it| format!("; run: {it} --force")));
        let wrong =
            |reason| Verdict::Wrong(format!("{} is wrong: {reason}{cure}", file.path.display()));
        Ok(difference.map_err(Error::of_build)?.map_or(Verdict::Right, wrong))
    }

    /// Deletes a file and returns its length, or `None` if there was none. An automaton is left, also
    /// with `None`, while any table of its size is stored.
    pub fn remove(&self, file: &TableFile) -> Result<Option<u64>> {
        if file.path.extension().is_none_or(|it| it != "tpdb") {
            return Err(Error::Settings(format!("{} is not a .tpdb file", file.path.display())));
        }
        self.0.store.folder()?.clear_remains();
        let is_table = |other: &TableFile| matches!(other.subject, Some(Subject::Table(_)));
        if let Some(Subject::Automaton(size, _)) = file.subject
            && self.stored(Some(size))?.iter().any(is_table)
        {
            return Ok(None);
        }
        let bytes = file.path.metadata().map_or(0, |file| file.len());
        match remove_mapped(&file.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            removed => {
                removed.map(|()| Some(bytes)).map_err(|error| failed("remove", &file.path, error))
            }
        }
    }

    fn plan(&self, heuristic: &str, size: Option<Size>) -> Result<(Plan, Board)> {
        let (spec, goal) = (parse_heuristic(heuristic)?, &self.0.settings.goal);
        let of_goal = if let Goal::Board(board) = goal { Some(board.size()) } else { None };
        let side = spec.published_side().unwrap_or(4);
        let goal = goal.board(size.or(of_goal).map_or_else(|| Size::new(side, side), Ok)?)?;
        let plan = Plan::partial(
            &spec,
            &goal,
            self.0.settings.metric,
            &GoalTest::new(&self.0.partial, &goal)?,
        );
        Ok((plan.map_err(Error::unsupported)?, goal))
    }

    /// The file at a path, with its pattern as boards of `size` see it, if they can.
    fn file_for(&self, path: &Path, size: Option<Size>) -> TableFile {
        let subject = path.file_name().and_then(|name| Subject::of_file_name(name.to_str()?));
        let mut partial = PartialGoal::default();
        let (pattern, builds) = match subject {
            Some(Subject::Table(key)) => {
                let pattern = Pattern::of_key(&key, &self.0.settings.goal, size);
                (Some(pattern.clone()), Some((pattern.heuristic(key.kind()), pattern.goal)))
            }
            Some(Subject::Labelled(key)) => {
                let labelling = Labelling::of_key(&key, self.0, size);
                partial = labelling.partial();
                (None, Some((labelling.heuristic(), labelling.goal)))
            }
            Some(Subject::Automaton(size, _)) => {
                (None, Goal::Last.board(size).ok().map(|goal| ("none".to_owned(), goal)))
            }
            None => (None, None),
        };
        let folder = path.parent().map(Folder::new);
        let metric = subject.map(|it| it.metric()).unwrap_or_default();
        let command = builds.map(|(name, goal)| {
            build_command(&name, &goal, (metric, &partial), folder.map(Folder::path))
        });
        TableFile { size, ..TableFile::new(path.to_owned(), subject, pattern, command) }
    }

    fn open(&self, file: &TableFile) -> Result<(Header, Contents), FileError> {
        self.0.store.threads.install(|| stored::open(&file.path, file.subject, &Indexes::default()))
    }

    fn info(&self, file: &TableFile, header: Header) -> Result<TableInfo> {
        let (kind, bytes) = (TableKind::of(header.subject), header.file_bytes());
        let (metric, mut classes) = (header.subject.metric(), Vec::new());
        let (description, goal, tiles) = match header.subject {
            Subject::Table(key) => {
                let any_goal = || Pattern::of_key(&key, &self.0.settings.goal, None);
                let pattern = file.pattern.clone().unwrap_or_else(any_goal);
                let (size, goal) = (pattern.goal.size(), goal_name(&pattern.goal));
                let (tiles, runs) = (pattern.tiles(), ranges(&pattern.tiles(), ","));
                (
                    format!("{size} {kind} table of tiles {runs}, for goal {goal}"),
                    pattern.goal,
                    tiles,
                )
            }
            Subject::Labelled(key) => {
                let labelling = Labelling::of_key(&key, self.0, file.size);
                let (sets, size) = (labelling.tiles(), labelling.goal.size());
                let mut tiles = Vec::from_iter(sets.iter().flatten().map(|&tile| tile as usize));
                tiles.sort_unstable();
                let (name, goal) = (labelling.heuristic(), goal_name(&labelling.goal));
                let meaning = match (kind, labelling.partial().only()) {
                    (TableKind::Weighted, _) => {
                        "; an entry is half the excess over the Manhattan distance".to_owned()
                    }
                    (_, Some(tiles)) => format!("; only the tiles {tiles} must be placed"),
                    (_, None) => String::new(),
                };
                classes.extend(sets.into_iter().filter(|_| kind != TableKind::Weighted));
                (
                    format!("{size} {kind} {metric} table of {name}, for goal {goal}{meaning}"),
                    labelling.goal,
                    tiles,
                )
            }
            Subject::Automaton(size, depth) => {
                let states = show_count(header.payload_bytes / size_of::<[u32; 4]>() as u64);
                let description = format!(
                    "{}: {states} states, for paths of up to {depth} moves",
                    header.subject
                );
                (description, Goal::Last.board(size)?, Vec::new())
            }
        };
        let (path, tiles) =
            (file.path.clone(), tiles.into_iter().map(|tile| tile as u32).collect());
        let version = header.subject.version();
        let Header { histogram, payload_checksum: checksum, .. } = header;
        Ok(TableInfo {
            path,
            kind,
            description,
            goal,
            tiles,
            classes,
            metric,
            histogram,
            codes: Vec::new(),
            bytes,
            version,
            checksum,
        })
    }
}

fn failed(verb: &str, path: &Path, error: io::Error) -> Error {
    Error::Tables(format!("cannot {verb} {}: {error}", path.display()))
}
