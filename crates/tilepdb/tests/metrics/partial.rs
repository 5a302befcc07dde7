//! Random partial goals of small boards, in every metric.

use crate::*;
use tilepdb::{Error, GradeStatus, MemoryTables, Status};
use tilepdb_puzzle::METRICS;

/// A partial goal, and the distance of every board that can reach it.
struct Case {
    goal: Board,
    only: Option<Vec<u32>>,
    alike: Vec<Vec<u32>>,
    metric: Metric,
    boards: Vec<Board>,
    distances: HashMap<Board, u32>,
    tables: MemoryTables,
}

fn permutations(cells: u32) -> Vec<Vec<u32>> {
    (0..cells).fold(vec![Vec::new()], |lists, tile| {
        let longer = |list: Vec<u32>| {
            (0..=list.len()).map(move |at| [&list[..at], &[tile], &list[at..]].concat())
        };
        lists.into_iter().flat_map(longer).collect()
    })
}

fn list(tiles: &[u32]) -> String {
    Vec::from_iter(tiles.iter().map(u32::to_string)).join(",")
}

impl Case {
    fn random(size: &str, metric: Metric, rng: &mut Rng) -> Case {
        let size: tilepdb::Size = size.parse().unwrap();
        let boards = permutations(size.cells() as u32).into_iter();
        let boards = Vec::from_iter(boards.map(|tiles| Board::new(size, tiles).unwrap()));
        let [goal, shuffled] = [(); 2].map(|()| boards[rng.below(boards.len())].clone());
        let listed = &shuffled.tiles()
            [..if rng.below(3) == 0 { size.cells() } else { 1 + rng.below(size.cells()) }];
        let only = (listed.len() < size.cells()).then(|| listed.to_vec());
        let tiles = Vec::from_iter(listed.iter().copied().filter(|&tile| tile != 0));
        let classes = tiles.chunks(2 + rng.below(2)).filter(|class| class.len() > 1);
        let alike =
            classes.take(rng.below(3) + usize::from(only.is_none())).map(<[u32]>::to_vec).collect();
        let (distances, tables) = Default::default();
        let mut case = Case { goal, only, alike, metric, boards, distances, tables };
        let goals = case.boards.iter().filter(|board| case.accepts(board)).cloned().collect();
        case.distances = truth::distances_to_nearest(goals, metric);
        case
    }

    /// The definition of the manual, in tile numbers.
    fn accepts(&self, board: &Board) -> bool {
        board.tiles().iter().zip(self.goal.tiles()).all(|(tile, wanted)| {
            tile == wanted
                || self.only.as_ref().is_some_and(|only| !only.contains(wanted))
                || self.alike.iter().any(|class| class.contains(tile) && class.contains(wanted))
        })
    }

    fn settings(&self) -> SolverBuilder {
        let mut settings = settings(&self.goal, self.metric).tables_in_memory(&self.tables);
        if let Some(only) = &self.only {
            settings = settings.only(&list(only));
        }
        match Vec::from_iter(self.alike.iter().map(|class| list(class))).join("/") {
            classes if classes.is_empty() => settings,
            classes => settings.alike(&classes),
        }
    }

    fn sample(&self, count: usize) -> Vec<Board> {
        let mut rng = Rng::new(28, 0);
        (0..count)
            .map(|_| self.boards[rng.below(self.boards.len())].clone())
            .chain([self.goal.clone()])
            .collect()
    }

    /// Asserts that each answer is true, and gives the number that are proved shortest or unsolvable.
    #[track_caller]
    fn check(&self, solver: &Solver, boards: &[Board]) -> usize {
        let is_proved = |(board, solution): (&Board, tilepdb::Solution)| {
            let what = (board, &self.goal, &self.only, &self.alike, self.metric, &solution);
            let Some(&truth) = self.distances.get(board) else {
                assert_eq!(solution.status, Status::Unsolvable, "{what:?}");
                return true;
            };
            let moves = solution.moves.as_ref().unwrap_or_else(|| panic!("{what:?}"));
            let ends = (0..=moves.len())
                .map(|count| tilepdb::apply_moves(board, &moves[..count]).unwrap());
            assert_eq!(
                Vec::from_iter(ends).iter().position(|it| self.accepts(it)),
                Some(moves.len()),
                "{what:?}"
            );
            let found = length(board, moves, self.metric);
            assert!(
                solution.length() == Some(found) && solution.lower_bound <= Some(truth),
                "{what:?}"
            );
            assert!(solution.status != Status::Optimal || found == truth, "{what:?}");
            solution.status == Status::Optimal
        };
        boards
            .iter()
            .zip(solver.solve_batch(boards).unwrap())
            .map(is_proved)
            .filter(|&it| it)
            .count()
    }

    /// The shortest solutions that begin with these moves.
    fn shortest(&self, start: &Board, moves: Vec<Move>) -> Vec<Vec<Move>> {
        let Ok(now) = tilepdb::apply_moves(start, &moves) else { return Vec::new() };
        // In the multi-tile metric the last slide may go on for nothing.
        let slack = u32::from(self.metric == Metric::MultiTile && !moves.is_empty());
        let (spent, truth) = (length(start, &moves, self.metric), self.distances[start]);
        if spent > truth || spent + self.distances[&now] > truth + slack {
            return Vec::new();
        }
        if self.accepts(&now) {
            return vec![moves];
        }
        Move::ALL.map(|step| self.shortest(start, [&moves[..], &[step]].concat())).concat()
    }
}

static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| {
    let mut rng = Rng::new(28, 1);
    let sizes =
        [("1x5", 6), ("6x1", 4), ("2x2", 8), ("2x3", 16), ("3x2", 16), ("2x4", 2), ("4x2", 1)];
    let sizes = sizes.into_iter().flat_map(|(size, count)| std::iter::repeat_n(size, count));
    let cases = sizes.flat_map(|size| METRICS.map(|metric| (size, metric)));
    cases.map(|(size, metric)| Case::random(size, metric, &mut rng)).collect()
});

#[test]
fn random_goals_get_their_true_lengths() {
    for case in CASES.iter() {
        let boards = case.sample(400);
        assert_eq!(case.check(&case.settings().open().unwrap(), &boards), boards.len());
    }
    let unsolvable = CASES.iter().filter(|case| case.distances.len() < case.boards.len()).count();
    assert!(unsolvable > 20 && CASES.len() - unsolvable > 100);
}

#[test]
fn random_goals_of_3x3_get_their_true_lengths() {
    for (seed, metric) in (0..).zip(METRICS) {
        let case = Case::random("3x3", metric, &mut Rng::new(seed, 0));
        assert_eq!(case.check(&case.settings().open().unwrap(), &case.sample(999)), 1000);
    }
}

#[test]
fn every_search_and_heuristic_is_right_or_refuses() {
    let optimal =
        ["ida", "ida:textbook", "astar", "astar:batch=8", "bfs", "dijkstra", "iddfs", "anytime"];
    let mut accepted = HashMap::<_, u32>::new();
    for case in CASES.iter().filter(|case| case.boards.len() < 1000) {
        let boards = case.sample(6);
        let searches = optimal.into_iter().chain([
            "ida:weight=2",
            "astar:weight=2",
            "beam:width=3",
            "fast",
            "dfs",
            "greedy",
            "bae",
        ]);
        let heuristics = [
            "none",
            "misplaced",
            "manhattan",
            "linear-conflict",
            "tiles=1/3",
            "tiles=2:classic",
            "classes=1,2",
            "classes=1/2:two-bit",
        ];
        for (search, heuristic) in
            searches.map(|it| (it, "auto")).chain(heuristics.map(|it| ("ida", it)))
        {
            let solver = case.settings().search(search).heuristic(heuristic).open().unwrap();
            if matches!(solver.solve(&case.goal), Err(Error::Unsupported(_))) {
                continue;
            }
            let proved = case.check(&solver, &boards);
            assert!(
                proved == boards.len() || !optimal.contains(&search),
                "{search} with {heuristic}"
            );
            *accepted.entry(if heuristic == "auto" { search } else { heuristic }).or_default() += 1;
        }
    }
    // Only bae and linear-conflict refuse every goal that has several boards.
    accepted.retain(|name, count| !["bae", "linear-conflict"].contains(name) || *count > 20);
    assert!(accepted.len() == 21 && accepted.values().all(|&count| count >= 3), "{accepted:?}");
}

#[test]
fn best_moves_all_solutions_and_grades_are_those_of_the_partial_goal() {
    for case in CASES.iter() {
        let solver = case.settings().open().unwrap();
        for board in case.sample(6).iter().filter(|board| case.distances.contains_key(board)) {
            let all = case.shortest(board, Vec::new());
            let mut firsts = Vec::from_iter(all.iter().filter_map(|it| it.first().copied()));
            firsts.dedup();
            let what = (board, &case.goal, &case.only, &case.alike, case.metric);
            assert_eq!(solver.best_moves(board).unwrap().best_moves, Some(firsts), "{what:?}");
            assert_eq!(
                solver.grade(board, &all[0]).unwrap().status,
                GradeStatus::Optimal,
                "{what:?}"
            );
            if let Some((_, most)) = all[0].split_last() {
                let grade = solver.grade(board, most).unwrap();
                let remaining = case.distances[&tilepdb::apply_moves(board, most).unwrap()];
                assert_eq!(
                    (grade.status, grade.remaining),
                    (GradeStatus::Incomplete, Some(remaining)),
                    "{what:?}"
                );
            }
            assert_eq!(
                solver.shortest_solutions(board, 9999).unwrap().solutions,
                Some(all),
                "{what:?}"
            );
        }
    }
}

/// The tables of parts lead a search that is long enough for several threads.
#[test]
fn tables_of_parts_agree_with_the_whole_table() {
    let (goal, mut rng) = (board("1 2 3 4/5 6 7 8/9 10 11 0"), Rng::new(4, 0));
    let boards = Vec::from_iter((0..6).map(|_| rng.uniform(&goal)));
    for metric in [Metric::SingleTile, Metric::MultiTile] {
        let lengths = |heuristic: &str, threads| {
            let solver = settings(&goal, metric)
                .only("fringe")
                .heuristic(heuristic)
                .threads(threads)
                .open()
                .unwrap();
            Vec::from_iter(
                boards
                    .iter()
                    .map(|board| solver.solve(board).unwrap())
                    .map(|it| (it.length(), it.generated)),
            )
        };
        let (whole, parts) = (lengths("auto", 1), lengths("max(classes=1:two-bit classes=4/9)", 2));
        assert!(
            whole.iter().zip(&parts).all(|(whole, parts)| whole.0 == parts.0),
            "{whole:?} {parts:?}"
        );
        assert!(
            whole.iter().all(|it| it.1 < 200) && parts.iter().any(|it| it.1 > 500_000),
            "{whole:?} {parts:?}"
        );
    }
}
