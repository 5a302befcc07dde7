//! The program `pdb-solve`.

fn main() -> std::process::ExitCode {
    tilepdb_cli::pdb_solve(std::env::args_os()).into()
}
