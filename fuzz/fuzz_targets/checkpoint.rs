//! A checkpoint with any body and a valid checksum is refused, or survives being written again.
#![no_main]

use tilepdb_search::Checkpoint;

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    drop(Checkpoint::decode(body));
    for version in [1u32, 2] {
        let mut file = [b"TPDBCKPT", &version.to_le_bytes()[..], body].concat();
        file.extend(crc32fast::hash(&file).to_le_bytes());
        if let Ok(checkpoint) = Checkpoint::decode(&file) {
            assert_eq!(Checkpoint::decode(&checkpoint.encode()), Ok(checkpoint));
        }
    }
});
