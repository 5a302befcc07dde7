//! The program `pdb-build`.

fn main() -> std::process::ExitCode {
    tilepdb_cli::pdb_build(std::env::args_os()).into()
}
