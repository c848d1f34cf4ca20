//! A checksum of everything that a scene's physics depends on.

use super::cast::Cast;

impl Cast<'_> {
    /// Changes with any key that bears on the physics, and with any file that was read for the scene.
    pub(crate) fn digest(&self) -> String {
        let mut table = self.scene.document.table.clone();
        table.retain(|key, _| !["expect", "test", "regions", "camera"].contains(&key));
        let files = self.inputs.besides(&self.scene.inputs).flat_map(crate::io::read_bytes);
        let mut sums: Vec<u32> = files.map(|bytes| crc32fast::hash(&bytes)).collect();
        // Sorted, so that the digest does not depend on the files' paths.
        sums.sort_unstable();
        format!("{:08x}", crc32fast::hash(format!("{table}{sums:?}").as_bytes()))
    }
}
