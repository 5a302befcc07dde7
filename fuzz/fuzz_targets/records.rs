//! Any bytes are refused or are records. One of our own that is optimal has moves that solve its board.
#![no_main]

use tilepdb_formats::records::{Status, StoredLines, read_foreign};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    drop(read_foreign(bytes, |foreign| {
        assert!(foreign.record.status != Status::Optimal || foreign.record.length.is_some());
        Ok(())
    }));
    let mut lines = bytes.split_inclusive(|&byte| byte == b'\n').peekable();
    let Some(Ok(mut stored)) = lines.peek().map(|first| StoredLines::new(first)) else { return };
    let records = lines.filter_map(|line| stored.parse(line).ok().flatten());
    records.map(|(record, _)| record).reduce(|earlier, record| {
        if record.status == Status::Optimal {
            let (board, goal) = record.task().unwrap();
            assert!(record.check_moves(board, goal).is_ok() && record.lower_bound == record.length);
        }
        record.after(earlier)
    });
});
