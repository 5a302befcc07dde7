//! What both programs do around their commands.

use crate::support::Sandbox;

#[test]
fn completions_and_man_pages_come_from_the_definitions() {
    let sandbox = Sandbox::new();
    assert!(sandbox.solve("completions bash").exits(0).stdout.contains("--threads"));
    assert!(sandbox.build("completions zsh").exits(0).stdout.contains("#compdef pdb-build"));
    assert!(sandbox.build("man").exits(0).stdout.contains(".TH pdb-build 1"));
    sandbox.solve("man --output pages").exits(0);
    assert!(sandbox.read("pages/pdb-solve-completions.1").contains("bash"));
}

#[test]
fn flags_may_come_before_the_command() {
    let ran = Sandbox::new().solve("--goal first --quiet --tables man completions fish").exits(0);
    assert!(ran.stdout.contains("complete -c pdb-solve"));
}

#[test]
fn wrong_usage_exits_with_2() {
    Sandbox::new().solve("--size 4").exits(2).says("rows by columns");
    Sandbox::new().build("--threads 0").exits(2).says("--threads");
}
