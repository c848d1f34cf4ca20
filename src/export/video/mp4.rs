//! An MP4, which ffmpeg makes from raw frames.

use std::ffi::OsString;
use std::fs::File;
use std::io::{ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use crate::error::{Error, Result};
use crate::io::AtomicFile;
use crate::render::Picture;

/// Players need even sides and 4:2:0, and assume BT.709.
const OUTPUT: &str = "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p -colorspace bt709 \
                      -color_primaries bt709 -color_trc iec61966-2-1 -c:v libx264 -crf 20 -movflags +faststart -f mp4 -y";

pub(crate) struct Mp4 {
    /// Dropped before `file`, or ffmpeg could create that again after its removal.
    ffmpeg: KillOnDrop,
    stderr: File,
    file: AtomicFile,
    path: PathBuf,
}

struct KillOnDrop(Child);

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Mp4 {
    pub(super) fn create(path: &Path, [width, height]: [u32; 2], fps: f32) -> Result<Self> {
        let file = AtomicFile::create(path)?;
        let fail =
            |error: std::io::Error| Error::input(format!("ffmpeg cannot be run: {error}")).in_file(path);
        let stderr = tempfile::tempfile().map_err(fail)?;
        // The prefix keeps any name from being taken for an option or a protocol.
        let mut output = OsString::from("file:");
        output.push(file.temporary_path());
        let input =
            format!("-v error -f rawvideo -pix_fmt rgba -s {width}x{height} -framerate {fps} -i pipe:0");
        let mut command = Command::new("ffmpeg");
        command.args(input.split(' ')).args(OUTPUT.split_whitespace()).arg(output);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(stderr.try_clone().map_err(fail)?);
        // Keeps Ctrl-C from reaching ffmpeg, so that an interrupted run still closes its video.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let ffmpeg = command.spawn().map_err(|error| match error.kind() {
            ErrorKind::NotFound => Error::input(
                "an MP4 needs ffmpeg, which is not on the PATH; a .gif or numbered .png files need nothing",
            )
            .in_file(path),
            _ => fail(error),
        })?;
        Ok(Self { ffmpeg: KillOnDrop(ffmpeg), stderr, file, path: path.to_owned() })
    }

    pub(super) fn add(&mut self, picture: &Picture) -> Result<()> {
        match self.ffmpeg.0.stdin.as_mut().map(|input| input.write_all(picture.rgba())) {
            Some(Ok(())) => Ok(()),
            _ => self.wait().and(Err(Error::input("ffmpeg stopped taking frames").in_file(&self.path))),
        }
    }

    pub(super) fn finish(mut self) -> Result<()> {
        self.wait()?;
        self.file.commit()
    }

    fn wait(&mut self) -> Result<()> {
        drop(self.ffmpeg.0.stdin.take());
        if self.ffmpeg.0.wait().is_ok_and(|status| status.success()) {
            return Ok(());
        }
        let mut message = Vec::new();
        let _ = self.stderr.rewind().and_then(|()| (&self.stderr).take(2000).read_to_end(&mut message));
        Err(Error::input(format!("ffmpeg failed: {}", String::from_utf8_lossy(&message).trim()))
            .in_file(&self.path))
    }
}
