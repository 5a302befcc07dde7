//! `tilepdb._native`, the private half of the Python package.
//!
//! The Python half owns the public names, their documentation and everything about NumPy. Boards
//! cross as `bytes` of native-endian `u32`, a bounded piece of a batch at a time, so nothing here
//! reads memory that another Python thread could change. `_native.pyi` describes this module.

mod batch;
mod boards;
mod compare;
mod engine;
mod errors;
mod heuristic;
mod instances;
mod moves;
mod programs;
mod random;
mod records;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        boards::{check_boards, check_size, parse_board, parse_size, plain_tiles},
        compare::compare,
        engine::Engine,
        instances::read_instances,
        moves::{apply_moves, neighbours, unreadable_solutions},
        programs::{pdb_build, pdb_solve},
        random::Random,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn init(_module: &pyo3::Bound<'_, pyo3::types::PyModule>) -> pyo3::PyResult<()> {
        tilepdb_formats::setting::use_keywords(true);
        Ok(())
    }
}
