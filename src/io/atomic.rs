//! Writing files that appear whole or not at all.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use crate::error::{Error, Result};

/// A file that replaces its target only on [`AtomicFile::commit`]; dropped, it leaves the target as it was.
pub(crate) struct AtomicFile {
    target: PathBuf,
    writer: BufWriter<NamedTempFile>,
}

/// A file that is whole and closed. Those that belong together are all staged before any is committed.
pub(crate) struct StagedFile {
    target: PathBuf,
    temporary: TempPath,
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

    /// For a writer with a buffer of its own.
    pub(crate) fn handle(&self) -> &fs::File {
        self.writer.get_ref().as_file()
    }

    /// For a library to write to.
    pub(crate) fn stream(&mut self) -> &mut (impl Write + io::Seek + use<>) {
        &mut self.writer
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

    pub(crate) fn stage(mut self) -> Result<StagedFile> {
        self.sync()?;
        let file = self.writer.into_inner().map_err(|error| write_failure(&self.target, error.error()))?;
        Ok(StagedFile { target: self.target, temporary: file.into_temp_path() })
    }

    pub(crate) fn commit(self) -> Result<()> {
        self.stage()?.commit()
    }
}

impl StagedFile {
    pub(crate) fn with_bytes(target: &Path, bytes: &[u8]) -> Result<Self> {
        let mut file = AtomicFile::create(target)?;
        file.write(bytes)?;
        file.stage()
    }

    pub(crate) fn commit(self) -> Result<()> {
        self.temporary.persist(&self.target).map_err(|error| write_failure(&self.target, &error.error))
    }
}

pub(crate) fn write_failure(target: &Path, error: &io::Error) -> Error {
    Error::input(format!("cannot be written: {error}")).in_file(target)
}
