//! The cells of a line of CSV or TSV.

use csv_core::{ReadFieldResult, ReaderBuilder};

/// Splits lines at one delimiter. Making one is slow, so keep it for a whole file.
#[derive(Debug)]
pub(crate) struct Splitter(Box<csv_core::Reader>);

impl Splitter {
    pub fn new(delimiter: u8) -> Splitter {
        Splitter(Box::new(ReaderBuilder::new().delimiter(delimiter).build()))
    }

    /// The cells, without their quotes. `None` if a quote is still open at the end of the line.
    pub fn cells(&mut self, line: &str) -> Option<Vec<String>> {
        let (mut cells, mut cell, mut length) =
            (Vec::with_capacity(32), vec![0; line.len() + 2], 0);
        self.0.reset();
        if line.trim_matches(['\r', '\n']).is_empty() {
            return Some(cells);
        }
        for mut input in [line.as_bytes(), b"\n"] {
            while !input.is_empty() {
                let (result, read, written) = self.0.read_field(input, &mut cell[length..]);
                (input, length) = (&input[read..], length + written);
                if let ReadFieldResult::Field { record_end } = result {
                    cells.push(String::from_utf8_lossy(&cell[..length]).into_owned());
                    length = 0;
                    if record_end {
                        return Some(cells);
                    }
                }
            }
        }
        None
    }
}
