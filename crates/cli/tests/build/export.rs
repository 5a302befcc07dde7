//! Exported tables, read by their description and the documented formula alone.

use crate::files;
use crate::support::{PDB_BUILD, Ran, Sandbox};
use serde_json::Value;
use std::collections::{HashMap, HashSet, VecDeque};
use tilepdb_puzzle::{Board, Move, truth};

/// An exported table, as another program would hold it.
struct Exported {
    tiles: Vec<u32>,
    goal: Board,
    bytes: Vec<u8>,
}

impl Exported {
    fn all(sandbox: &Sandbox, line: &str) -> Vec<Exported> {
        sandbox.build(&format!("export {line} --output out --force")).exits(0);
        let descriptions = files(&sandbox.path("out"))
            .into_iter()
            .filter(|path| path.extension().unwrap() == "json");
        let read = |path| {
            let json: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
            let numbers =
                |name: &str| serde_json::from_value::<Vec<u32>>(json[name].clone()).unwrap();
            let goal = Board::new(json["size"].as_str().unwrap().parse().unwrap(), numbers("goal"))
                .unwrap();
            let bytes =
                std::fs::read(sandbox.path("out").join(json["file"].as_str().unwrap())).unwrap();
            assert_eq!(json["crc32"], crc32fast::hash(&bytes));
            Exported { tiles: numbers("tiles"), goal, bytes }
        };
        descriptions.map(read).collect()
    }

    fn cells(&self, board: &Board) -> Vec<usize> {
        self.tiles
            .iter()
            .map(|tile| board.tiles().iter().position(|t| t == tile).unwrap())
            .collect()
    }

    fn value(&self, board: &Board) -> usize {
        let (cells, mut rank) = (self.cells(board), 0);
        for (i, &cell) in cells.iter().enumerate() {
            let lower = cells[..i].iter().filter(|&&earlier| earlier < cell).count();
            rank = rank * (board.tiles().len() - i) + cell - lower;
        }
        self.bytes[rank].into()
    }
}

#[test]
fn a_table_of_all_tiles_gives_every_distance_under_any_goal() {
    for goal in ["last", "first", "'7 1 0 4/2 6 3 5'", "'3 5/1 7/6 0/4 2'"] {
        let size = if goal.starts_with('\'') { "" } else { "--size 2x4" };
        let tables =
            Exported::all(&Sandbox::new(), &format!("tiles=1-7:classic {size} --goal {goal}"));
        let [table] = &tables[..] else { panic!("one pattern gives one table") };
        for (distance, boards) in truth::boards_by_distance(&table.goal).iter().enumerate() {
            assert!(boards.iter().all(|board| table.value(board) == distance), "{goal}");
        }
        assert_eq!(table.bytes.iter().filter(|&&byte| byte == 255).count(), 20_160);
    }
}

#[test]
fn patterns_that_share_a_stored_table_get_a_file_each() {
    let sandbox = Sandbox::new();
    let tables = Exported::all(&sandbox, "tiles=2,3,6/4,7,8 --size 3x3");
    assert_eq!((tables.len(), files(&sandbox.tables).len()), (2, 1));
    for table in &tables {
        // Boards are taken by the moves of the pattern's tiles, the free moves first.
        let (mut seen, mut least) = (HashSet::new(), HashMap::new());
        let mut waiting = VecDeque::from([(table.goal.clone(), 0)]);
        while let Some((board, moves)) = waiting.pop_front() {
            if !seen.insert((table.cells(&board), board.blank())) {
                continue;
            }
            assert_eq!(table.value(&board), *least.entry(table.cells(&board)).or_insert(moves));
            for step in Move::ALL {
                let mut next = board.clone();
                match next.slide(step) {
                    Some(tile) if table.tiles.contains(&tile) => {
                        waiting.push_back((next, moves + 1))
                    }
                    _ => waiting.push_front((next, moves)),
                }
            }
        }
        assert_eq!(least.len(), table.bytes.len());
    }
    sandbox.build("export tiles=2,3,6 --size 3x3 --output out").exits(2).says("--force");
}

/// The files in `golden/` are those of release 0.1.0. Never regenerate them.
#[test]
fn an_export_has_the_bytes_that_it_always_had() {
    let sandbox = Sandbox::new();
    sandbox.build("export tiles=1-2:classic --size 2x3 --output out").exits(0);
    let golden = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/build/golden");
    let contents =
        |folder| Vec::from_iter(files(folder).iter().map(|it| std::fs::read(it).unwrap()));
    assert_eq!(contents(&sandbox.path("out")), contents(&golden));
}

#[test]
fn of_two_exports_to_the_same_names_exactly_one_succeeds() {
    let sandbox = Sandbox::new();
    let line = |goal| format!("export tiles=1-6:classic --goal {goal} --output out");
    let racers =
        ["first", "last"].map(|goal| sandbox.command(PDB_BUILD, &line(goal)).spawn().unwrap());
    let codes = racers.map(|racer| Ran::from(racer.wait_with_output().unwrap()).code);
    assert!(codes == [Some(0), Some(2)] || codes == [Some(2), Some(0)], "{codes:?}");
    let json: Value = serde_json::from_str(&sandbox.read("out/4x4_tiles1-6.json")).unwrap();
    assert_eq!(json["goal"][0], u32::from(codes[1] == Some(0)));
    assert_eq!(
        json["crc32"],
        crc32fast::hash(&std::fs::read(sandbox.path("out/4x4_tiles1-6.bin")).unwrap())
    );
    assert_eq!(files(&sandbox.path("out")).len(), 2);
}
