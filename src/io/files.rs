//! Reading whole files within a size limit, and writing files that appear whole or not at all.

use std::fs;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::Inputs;
use crate::error::{Error, Result};

/// Far above any real character, and small enough to hold in memory.
const MAX_FILE_BYTES: u64 = 2 << 30;
const MAX_TEXT_BYTES: u64 = 64 << 20;

pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    read_at_most(path, MAX_FILE_BYTES)
}

/// Reads UTF-8 or, with a byte-order mark, UTF-16 text. The mark is removed.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    let bytes = read_at_most(path, MAX_TEXT_BYTES)?;
    decode_text(&bytes).map_err(|error| error.in_file(path))
}

/// Opens a regular file, and gives its length. Devices and pipes are refused, because reading them may never end.
/// All input goes through here, so that it is among the job's [`Inputs`].
pub(crate) fn open_file(path: &Path) -> Result<(fs::File, u64)> {
    let metadata = fs::metadata(path).map_err(|error| read_failure(path, &error))?;
    if !metadata.is_file() {
        let cause = if metadata.is_dir() { "is a folder, not a file" } else { "is not a regular file" };
        return Err(Error::input(cause).in_file(path));
    }
    Inputs::note(path);
    Ok((fs::File::open(path).map_err(|error| read_failure(path, &error))?, metadata.len()))
}

fn read_at_most(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let (mut file, length) = open_file(path)?;
    if length > limit {
        let cause = format!("is {} MiB, and the limit is {} MiB", length >> 20, limit >> 20);
        return Err(Error::input(cause).in_file(path));
    }
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).map_err(|error| read_failure(path, &error))?;
    Ok(bytes)
}

/// The first bytes of a file that an output may replace, to tell whose it is. It is no input, and is empty if unreadable.
pub(crate) fn start_of(path: &Path, bytes: u64) -> String {
    let mut start = Vec::new();
    if path.is_file() {
        _ = fs::File::open(path).and_then(|file| file.take(bytes).read_to_end(&mut start));
    }
    String::from_utf8_lossy(&start).into_owned()
}

fn read_failure(path: &Path, error: &io::Error) -> Error {
    let cause = match error.kind() {
        io::ErrorKind::NotFound => "no such file".into(),
        _ => format!("cannot be read: {error}"),
    };
    Error::input(cause).in_file(path)
}

fn decode_text(bytes: &[u8]) -> Result<String> {
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        let (pairs, odd) = rest.as_chunks::<2>();
        let text = String::from_utf16(&pairs.iter().copied().map(unit).collect::<Vec<u16>>());
        text.ok().filter(|_| odd.is_empty()).ok_or_else(|| Error::input("is not valid UTF-16 text"))
    };
    match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        // XML may be UTF-16 with no mark.
        [b'<', 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, b'<', ..] => utf16(bytes, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => str::from_utf8(rest).map(str::to_owned).map_err(|error| {
            let line = 1 + rest[..error.valid_up_to()].iter().filter(|&&byte| byte == b'\n').count();
            Error::input("is not UTF-8 text; save the file as UTF-8").at(format!("line {line}"))
        }),
    }
}

/// A file that replaces its target only on [`AtomicFile::commit`]; dropped, it leaves the target as it was.
pub(crate) struct AtomicFile {
    target: PathBuf,
    writer: BufWriter<NamedTempFile>,
}

impl AtomicFile {
    /// Fails at once if the target cannot be written, so that it can be called before a long run.
    pub(crate) fn create(target: &Path) -> Result<Self> {
        let fail = |cause: &str| Error::input(format!("cannot be written: {cause}")).in_file(target);
        // Resolving a link writes through it instead of replacing it.
        let target = fs::canonicalize(target).unwrap_or_else(|_| target.to_owned());
        let existing = fs::metadata(&target).ok();
        if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            return Err(fail("it exists and is not a regular file"));
        }
        let folder =
            target.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
        if !folder.is_dir() {
            return Err(fail(&format!("there is no folder {}", folder.display())));
        }
        // Opened by hand so that it gets the usual permissions, not a temporary file's private ones.
        let file = tempfile::Builder::new()
            .prefix(".throng-")
            .make_in(folder, |path| fs::File::create_new(path))
            .map_err(|error| fail(&error.kind().to_string()))?;
        if let Some(metadata) = existing {
            file.as_file()
                .set_permissions(metadata.permissions())
                .map_err(|error| fail(&error.to_string()))?;
        }
        Ok(Self { target, writer: BufWriter::new(file) })
    }

    /// For another program to write in its place.
    pub(crate) fn temporary_path(&self) -> &Path {
        self.writer.get_ref().path()
    }

    /// A file with no name, on the same disk, that is gone when it is dropped.
    pub(crate) fn scratch(&self) -> Result<fs::File> {
        tempfile::tempfile_in(self.temporary_path().parent().unwrap_or(Path::new(".")))
            .map_err(|error| self.failure(&error))
    }

    pub(crate) fn failure(&self, error: &io::Error) -> Error {
        write_failure(&self.target, error)
    }

    pub(crate) fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.writer.write_all(bytes).map_err(|error| write_failure(&self.target, &error))
    }

    /// Replaces the first bytes, once all the rest are written.
    pub(crate) fn rewrite_start(&mut self, bytes: &[u8]) -> Result<()> {
        io::Seek::rewind(&mut self.writer).map_err(|error| write_failure(&self.target, &error))?;
        self.write(bytes)
    }

    /// Puts what was written on the disk, so that a full disk shows before anything is replaced.
    pub(crate) fn sync(&mut self) -> Result<()> {
        let synced = self.writer.flush().and_then(|()| self.writer.get_ref().as_file().sync_all());
        synced.map_err(|error| write_failure(&self.target, &error))
    }

    pub(crate) fn commit(mut self) -> Result<()> {
        self.sync()?;
        let fail = |error: &io::Error| write_failure(&self.target, error);
        let file = self.writer.into_inner().map_err(|error| fail(error.error()))?;
        file.persist(&self.target).map(drop).map_err(|error| fail(&error.error))
    }
}

fn write_failure(target: &Path, error: &io::Error) -> Error {
    Error::input(format!("cannot be written: {error}")).in_file(target)
}
