//! Getting tables: from those already open, or by building them.

use crate::{BuildError, Watch, build_automaton, build_table, cost};
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use tilepdb_puzzle::Size;
use tilepdb_table::{Automaton, Table, TableKey};

/// Which missing tables may be built.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Policy {
    /// None.
    Never,
    /// Those that take seconds.
    Quick,
    /// All that fit the machine.
    Any,
}

/// A source of tables, which keeps those that it has opened.
#[derive(Debug)]
pub struct Supply {
    tables: Mutex<HashMap<TableKey, Arc<Table>>>,
}

impl Supply {
    /// A supply from this folder.
    pub fn new(_folder: Option<PathBuf>) -> Supply {
        Supply { tables: Mutex::default() }
    }

    /// The table of this key.
    pub fn table(
        &self,
        key: &TableKey,
        policy: Policy,
        watch: Watch,
    ) -> Result<Arc<Table>, BuildError> {
        let tables = || self.tables.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(table) = tables().get(key) {
            return Ok(table.clone());
        }
        if policy == Policy::Never || policy == Policy::Quick && !cost(key).quick {
            return Err(BuildError::Missing(*key));
        }
        let table = Arc::new(build_table(key, watch)?);
        Ok(tables().entry(*key).or_insert(table).clone())
    }

    /// The automaton that prunes paths of up to `depth` moves on boards of this size.
    pub fn automaton(
        &self,
        size: Size,
        depth: usize,
        _policy: Policy,
        watch: Watch,
    ) -> Result<Arc<Automaton>, BuildError> {
        watch.check()?;
        Ok(Arc::new(build_automaton(size, depth)))
    }
}
