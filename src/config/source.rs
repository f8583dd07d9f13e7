//! The text that a user wrote, and places in it.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Complaint;

/// The largest file that is read: room for over 100,000 named variants.
const MOST_MEBIBYTES: u64 = 16;

/// The name of a source that is on the command line.
pub(super) const ARGUMENT: &str = "--set";

/// A file, or the argument of a `--set`.
#[derive(Debug)]
pub(crate) struct Source {
    name: String,
    text: String,
    /// Where the paths that it names start from.
    folder: PathBuf,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>, folder: PathBuf) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.into(), folder })
    }

    pub fn read(path: &Path) -> Result<Arc<Self>, Complaint> {
        let name = path.display().to_string();
        let unreadable = |cause: String| Complaint::new(format!("cannot read {name}: {cause}"));
        let mut bytes = Vec::new();
        let limit = MOST_MEBIBYTES << 20;
        if let Err(error) =
            File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        {
            let complaint = unreadable(error.to_string());
            return Err(match error.kind() {
                io::ErrorKind::NotFound => suggest_neighbour(complaint, path),
                _ => complaint,
            });
        }
        if bytes.len() as u64 > limit {
            return Err(unreadable(format!("it is larger than the limit of {MOST_MEBIBYTES} MiB")));
        }
        let text = std::str::from_utf8(&bytes).map_err(|error| {
            let line =
                1 + bytes[..error.valid_up_to()].iter().filter(|&&byte| byte == b'\n').count();
            unreadable(format!("line {line} is not UTF-8 text"))
                .help("save the file with the UTF-8 encoding")
        })?;
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        Ok(Self::new(name, text, path.parent().unwrap_or(Path::new("")).to_owned()))
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn is_argument(&self) -> bool {
        self.name == ARGUMENT
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The place of a range of bytes, drawn in to whole characters of the text.
    pub fn place(self: &Arc<Self>, range: Range<usize>) -> Place {
        let boundary = |offset: usize| {
            (0..=offset.min(self.text.len()))
                .rfind(|&offset| self.text.is_char_boundary(offset))
                .unwrap_or(0)
        };
        Place {
            source: self.clone(),
            range: boundary(range.start)..boundary(range.end.max(range.start)),
        }
    }

    /// The place of the rest of the line from `offset` on.
    pub fn line(self: &Arc<Self>, offset: usize) -> Place {
        let length =
            self.text.bytes().skip(offset).take_while(|byte| !b"\r\n".contains(byte)).count();
        self.place(offset..offset + length)
    }
}

fn suggest_neighbour(complaint: Complaint, path: &Path) -> Complaint {
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let entries = folder.read_dir().into_iter().flatten().flatten().take(10_000);
    let names: Vec<String> =
        entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    let wanted = path.file_name().unwrap_or_default().to_string_lossy();
    let distance = |name: &&String| strsim::damerau_levenshtein(name, &wanted);
    let stem_matches = |name: &&String| Path::new(name).file_stem() == path.file_name();
    let near = names.iter().filter(|name| distance(name) <= 2 || stem_matches(name));
    match near.min_by_key(|name| (distance(name), *name)) {
        Some(name) => {
            complaint.help(format!("did you mean `{}`?", path.with_file_name(name).display()))
        }
        None => complaint,
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Place {
    source: Arc<Source>,
    range: Range<usize>,
}

impl Place {
    pub fn source(&self) -> &Source {
        &self.source
    }

    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// The file and line, for a note.
    pub fn describe(&self) -> String {
        let line = 1 + self.source.text[..self.range.start].matches('\n').count();
        format!("{}:{line}", self.source.name)
    }
}
