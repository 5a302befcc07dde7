//! The encodings of files. Without the feature `encodings` all input is UTF-8, which spares the WebAssembly module their tables.

use std::io::{self, BufReader, Read};

pub const BLOCK: usize = 1 << 18;

/// The input with UTF-16 turned into UTF-8.
#[cfg(feature = "encodings")]
pub type Decoded<R> =
    BufReader<encoding_rs_io::DecodeReaderBytes<io::Chain<io::Cursor<Vec<u8>>, R>, Vec<u8>>>;
#[cfg(not(feature = "encodings"))]
pub type Decoded<R> = BufReader<R>;

pub fn decoded<R: Read>(input: R) -> io::Result<Decoded<R>> {
    #[cfg(feature = "encodings")]
    let input = {
        // The first two bytes give away UTF-16 that has no byte-order mark.
        let (mut input, mut start) = (input, Vec::new());
        input.by_ref().take(2).read_to_end(&mut start)?;
        let unmarked = match start[..] {
            [b'\t'..=b'~', 0] => Some(encoding_rs::UTF_16LE),
            [0, b'\t'..=b'~'] => Some(encoding_rs::UTF_16BE),
            _ => None,
        };
        let mut builder = encoding_rs_io::DecodeReaderBytesBuilder::new();
        builder.encoding(unmarked).utf8_passthru(true).strip_bom(true);
        builder.build_with_buffer(io::Cursor::new(start).chain(input), vec![0; BLOCK])?
    };
    Ok(BufReader::with_capacity(BLOCK, input))
}

/// A line that is not UTF-8.
pub fn legacy(line: &[u8]) -> String {
    #[cfg(feature = "encodings")]
    return encoding_rs::WINDOWS_1252.decode(line).0.into();
    #[cfg(not(feature = "encodings"))]
    String::from_utf8_lossy(line).into()
}
