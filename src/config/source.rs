//! The text that a user wrote, and places in it.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::Complaint;
use super::schema::Asked;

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
    /// Only a probe has this: see [`super::schema`].
    asked: Option<Mutex<Vec<Asked>>>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>, folder: PathBuf) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.into(), folder, asked: None })
    }

    /// With every kind of line end made a plain one.
    pub fn of_text(name: &str, text: &str, folder: PathBuf) -> Arc<Self> {
        Self::new(name, text.replace("\r\n", "\n").replace('\r', "\n"), folder)
    }

    /// Reads Unicode only: a guess at a code page could garble the names in the file.
    pub fn read(path: &Path) -> Result<Arc<Self>, Complaint> {
        let name = path.display().to_string();
        let text = decode(&read_bytes(path)?).map_err(|cause| {
            unreadable(&name, &cause).help("save the file with the UTF-8 encoding")
        })?;
        Ok(Self::of_text(&name, &text, path.parent().unwrap_or(Path::new("")).to_owned()))
    }

    /// A source that notes what its values are asked to be.
    pub(super) fn probe() -> Arc<Self> {
        let (name, text, folder) = Default::default();
        Arc::new(Self { name, text, folder, asked: Some(Mutex::default()) })
    }

    pub(super) fn note(&self, asked: impl FnOnce() -> Asked) {
        if let Some(Ok(mut notes)) = self.asked.as_ref().map(Mutex::lock) {
            notes.push(asked());
        }
    }

    pub(super) fn take_asked(&self) -> Vec<Asked> {
        let notes = self.asked.as_ref().and_then(|notes| notes.lock().ok());
        notes.map(|mut notes| std::mem::take(&mut *notes)).unwrap_or_default()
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

pub(super) fn unreadable(name: &str, cause: &str) -> Complaint {
    Complaint::new(format!("cannot read {name}: {cause}"))
}

pub(super) fn read_bytes(path: &Path) -> Result<Vec<u8>, Complaint> {
    let unreadable = |cause: String| unreadable(&path.display().to_string(), &cause);
    let (mut bytes, limit) = (Vec::new(), MOST_MEBIBYTES << 20);
    match File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes)) {
        Ok(length) if length as u64 <= limit => Ok(bytes),
        Ok(_) => Err(unreadable(format!("it is larger than the limit of {MOST_MEBIBYTES} MiB"))),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            Err(suggest_neighbour(unreadable(error.to_string()), path))
        }
        Err(error) => Err(unreadable(error.to_string())),
    }
}

/// UTF-8 or UTF-16, with or without a byte-order mark. The error names the line that is neither.
pub(super) fn decode(bytes: &[u8]) -> Result<String, String> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or(match bytes {
        [0, _, ..] => (UTF_16BE, 0),
        [_, 0, ..] => (UTF_16LE, 0),
        _ => (UTF_8, 0),
    });
    // No byte makes more than three of UTF-8, and the decoder wants room for one more character.
    let mut text = String::with_capacity(3 * bytes.len() + 4);
    let mut decoder = encoding.new_decoder_without_bom_handling();
    match decoder.decode_to_string_without_replacement(&bytes[mark..], &mut text, true).0 {
        DecoderResult::InputEmpty => Ok(text),
        _ => {
            Err(format!("line {} is not {} text", 1 + text.matches('\n').count(), encoding.name()))
        }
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

    /// From here to the end of the source.
    pub(super) fn onwards(&self) -> &str {
        &self.source.text[self.range.start..]
    }

    /// The whole line on which this starts.
    pub(super) fn whole_line(&self) -> &str {
        let start = self.source.text[..self.range.start].rfind('\n').map_or(0, |end| end + 1);
        self.source.text[start..].lines().next().unwrap_or("")
    }

    /// The file and line, for a note.
    pub fn describe(&self) -> String {
        let line = 1 + self.source.text[..self.range.start].matches('\n').count();
        format!("{}:{line}", self.source.name)
    }
}
