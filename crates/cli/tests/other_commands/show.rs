use crate::support::Sandbox;

#[test]
fn prints_every_step_where_there_is_no_terminal() {
    let expected = "\
start: 1 move, optimal
┌─────┐
│ 1 2 │
│ . 3 │
└─────┘

move 1 of 1: R (tile 3 slides left)
┌─────┐
│ 1 2 │
│ 3 . │
└─────┘
";
    assert_eq!(Sandbox::new().solve("show --board '1 2/0 3'").exits(0).stdout, expected);
}

#[test]
fn shows_how_far_a_bad_solution_gets() {
    let sandbox = Sandbox::new();
    let shown = sandbox.solve("show --board '1 2/0 3' --solution UU").exits(1).stdout;
    assert!(shown.contains("move 1 of 1: U") && shown.contains("move 2: U takes the blank off"));
    assert!(
        sandbox.solve("show --board '2 1/3 0'").exits(0).stdout.starts_with("start: unsolvable")
    );
    sandbox.solve("show --board '1 2/0 3' --board '1 2/3 0'").exits(2).says("one board");
    sandbox.solve("show --board '1 2/0 3' --output a.gif").exits(2).says("a.svg");
}

#[test]
fn a_long_solution_is_printed_once_and_drawn_in_proportion() {
    let sandbox = Sandbox::new();
    let board = sandbox.solve("generate --size 12x12 --seed 1").exits(0).stdout;
    let shown = sandbox.solve_input("show --fast", &board).exits(0).stdout;
    let moves = shown.lines().find_map(|line| line.strip_prefix("moves: ")).unwrap();
    assert!(moves.len() > 2000 && shown.len() < moves.len() + 3000);
    sandbox.solve_input(&format!("show --solution {moves}"), &board).exits(0);
    sandbox.solve_input("show --fast --output a.svg --speed 200", &board).exits(0);
    let svg = sandbox.read("a.svg");
    let seconds: f64 = attribute(&svg, "dur").unwrap().trim_end_matches('s').parse().unwrap();
    assert!((seconds - moves.len() as f64 / 200.0).abs() < 0.1 && svg.len() < 100 * moves.len());
    sandbox.solve_input("show --output b.svg --speed 0", &board).exits(2).says("from 0.01");
}

#[test]
fn ends_at_a_partial_goal() {
    let (sandbox, line) = (Sandbox::new(), "show --board '1 0 3/4 2 5' --only row");
    assert!(sandbox.solve(line).exits(0).stdout.starts_with("start: 1 move, optimal"));
    sandbox.solve(&format!("{line} --solution DL")).exits(0);
    sandbox.solve(&format!("{line} --solution R")).exits(1);
}

fn attribute<'a>(element: &'a str, name: &str) -> Option<&'a str> {
    element.split_once(&format!(" {name}=\""))?.1.split('"').next()
}

#[test]
fn the_picture_takes_every_tile_from_the_start_to_the_goal() {
    let sandbox = Sandbox::new();
    sandbox.solve("show --board 867254301 --output a.svg").exits(0);
    sandbox.solve("show --board 867254301 --output a.svg").exits(2).says("--force");
    let svg = sandbox.read("a.svg");
    assert!(svg.contains("31 moves, optimal") && !svg.contains("<script"));
    let place = |cell: usize| format!("{} {}", 8 + cell % 3 * 60, 8 + cell / 3 * 60);
    let mut slides = 0;
    for (index, tile) in svg.lines().filter(|line| line.starts_with("<g")).enumerate() {
        let start = "867254301".find(&(index + 1).to_string()).unwrap();
        let places = Vec::from_iter(attribute(tile, "values").unwrap().split(';'));
        assert_eq!([places[0], places[places.len() - 1]], [place(start), place(index)]);
        let times = attribute(tile, "keyTimes").unwrap().split(';');
        let times = Vec::from_iter(times.map(|time| time.parse::<f64>().unwrap()));
        assert!(times.len() == places.len() && times.is_sorted());
        slides += places.windows(2).filter(|pair| pair[0] != pair[1]).count();
    }
    assert_eq!(slides, 31);
}
