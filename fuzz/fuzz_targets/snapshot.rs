#![no_main]

use throng_fuzz::with_file;

// The first line is the header, and the rest the chunks. The checksum is made right, so that they are read.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (header, chunks) = bytes.split_at(bytes.iter().position(|&byte| byte == b'\n').unwrap_or(0));
    let length = (header.len() as u32).to_le_bytes();
    for start in [b"THRONGSS\x01\0\0\0", b"THRONGSS\x02\0\0\0"] {
        let mut file = [start, chunks.get(1..).unwrap_or_default(), header, &length].concat();
        file.extend(crc32fast::hash(&file).to_le_bytes());
        drop(with_file("a.snap", &file, throng::fuzzing::read_snapshot));
    }
    drop(throng::Snapshot::from_bytes(bytes.to_vec()));
});

throng_fuzz::mutate_as_text!();
