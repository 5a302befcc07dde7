//! The report, Markdown and LaTeX: all their parts, and ids and names that stay text.

use crate::support::Sandbox;
use crate::with_boards;

const ID: &str = "<script>a_b%c&d|e</script>";
/// A name, and that name in HTML. Windows allows no angle brackets in one.
const FILE: (&str, &str) =
    if cfg!(windows) { ("&b.csv", "&amp;b.csv") } else { ("<b>.csv", "&lt;b&gt;.csv") };

/// The hostile id meets a limit, so that the notes name it, and is also a heuristic's name.
fn hostile(flags: &str) -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    let boards = format!("id,board\n{ID},8 6 7 2 5 4 3 0 1\neasy,1 2 3 4 5 6 7 0 8\n");
    sandbox.write(FILE.0, boards);
    sandbox.write("theirs.csv", format!("heuristic,board,length,h\n{ID},1 2 3 4 5 6 7 0 8,1,1\n"));
    let line = format!(
        "compare {} --goal last --heuristic manhattan --node-limit 50 --results theirs.csv",
        FILE.0
    );
    let stdout = sandbox.solve(&format!("{line} {flags}")).exits(1).stdout;
    (sandbox, stdout)
}

#[test]
fn ids_and_names_stay_text_in_the_report() {
    let page = hostile("--report page.html").0.read("page.html");
    assert!(!page.contains("<script") && !page.contains("<b>"));
    assert!(page.contains("<td>&lt;script&gt;a_b%c&amp;d|e&lt;/script&gt;</td>"));
    assert!(page.contains(FILE.1));
}

#[test]
fn ids_and_names_stay_text_in_latex() {
    let latex = hostile("--format latex").1.replace(r"\allowbreak{}", "").replace("%\n", "\n");
    assert_eq!(latex.matches(r"\textless{}script\textgreater{}a\_b\%c\&d\textbar{}e").count(), 1);
    for special in ['_', '%'] {
        assert_eq!(latex.matches(special).count(), latex.matches(&format!("\\{special}")).count());
    }
    let rows = latex.lines().filter(|line| line.ends_with(r"\\"));
    let columns = latex.lines().nth(1).unwrap().matches('r').count() - 1;
    assert_eq!(Vec::from_iter(rows.map(|row| row.matches(" & ").count())), [columns; 4]);
    assert!(!latex.contains(".csv") && !latex.contains("met a limit"), "{latex}");
}

#[test]
fn ids_and_names_stay_text_in_markdown() {
    let markdown = hostile("--output table.md").0.read("table.md");
    assert!(markdown.contains(r"| \<script\>a\_b%c\&d\|e"), "{markdown}");
    let bars = markdown.lines().take(4).map(|line| line.replace(r"\|", "").matches('|').count());
    let bars = Vec::from_iter(bars);
    assert!(bars[0] > 5 && bars == [bars[0]; 4], "{markdown}");
}

#[test]
fn the_report_has_every_part_and_loads_nothing() {
    let sandbox = with_boards("3x3", 10);
    let line = "compare boards.txt --heuristic manhattan --heuristic tiles=1-3/5-8 --report a.html";
    sandbox.solve(line).exits(0);
    let page = sandbox.read("a.html");
    let version = format!("tilepdb {}", env!("CARGO_PKG_VERSION"));
    for part in [
        "mean nodes",
        "against the true",
        "against solution",
        "against time",
        "size of the tables",
        "CPU",
        line,
        &version,
    ] {
        assert!(page.contains(part), "{part}");
    }
    assert_eq!((page.matches("<svg").count(), page.matches("class=\"board\"").count()), (5, 1));
    assert!(page.contains("<span>4</span>") && page.contains(")\">5</span>"));
    for reference in ["src=", "href=", "url(", "@import", "NaN"] {
        assert!(!page.contains(reference), "{reference}");
    }
}
