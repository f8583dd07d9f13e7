//! The results folder. Files are replaced whole, so that a reader never sees half of one.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

pub(crate) struct Folder {
    path: PathBuf,
}

/// A file that is being written, and is not yet in its place.
pub(crate) struct Draft {
    name: String,
    file: BufWriter<NamedTempFile>,
}

impl Draft {
    pub fn name(&self) -> &str {
        &self.name
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Folder {
    /// Makes the folder if need be, and checks that it can be written to.
    pub fn open(path: &Path) -> io::Result<Self> {
        std::fs::create_dir_all(path)?;
        let folder = Self { path: path.to_owned() };
        folder.draft(String::new())?;
        Ok(folder)
    }

    pub fn draft(&self, name: String) -> io::Result<Draft> {
        // Not tempfile's own way to create it, which would make the file private to its owner.
        let file =
            tempfile::Builder::new().make_in(&self.path, |path| std::fs::File::create_new(path))?;
        Ok(Draft { name, file: BufWriter::with_capacity(1 << 16, file) })
    }

    pub fn publish(&self, drafts: Vec<Draft>) -> io::Result<()> {
        for draft in drafts {
            draft.file.into_inner()?.persist(self.path.join(draft.name))?;
        }
        Ok(())
    }
}
