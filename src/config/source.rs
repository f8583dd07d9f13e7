//! This module keeps the text that a user wrote, so that errors can quote places in it.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

/// A source that is on the command line has this name.
pub(super) const ARGUMENT: &str = "--set";

/// A source is a file, or the argument of a `--set`.
#[derive(Debug)]
pub(crate) struct Source {
    pub(super) name: String,
    text: String,
    /// Relative paths in the text start from this folder.
    pub(super) folder: PathBuf,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>, folder: PathBuf) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.into(), folder })
    }

    /// Converts Windows and old Mac line ends to `\n`.
    pub fn of_text(name: &str, text: &str, folder: PathBuf) -> Arc<Self> {
        Self::new(name, text.replace("\r\n", "\n").replace('\r', "\n"), folder)
    }

    pub fn is_argument(&self) -> bool {
        self.name == ARGUMENT
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Returns the place of a range of bytes, with each end moved back to a character boundary.
    pub fn place(self: &Arc<Self>, range: Range<usize>) -> Place {
        let boundary = |offset: usize| {
            (0..=offset.min(self.text.len())).rfind(|&at| self.text.is_char_boundary(at))
        };
        let [start, end] = [range.start, range.end].map(|offset| boundary(offset).unwrap_or(0));
        Place { source: self.clone(), range: start..end.max(start) }
    }

    /// Returns the place that runs from `offset` to the end of its line.
    pub fn line(self: &Arc<Self>, offset: usize) -> Place {
        let length =
            self.text.bytes().skip(offset).take_while(|byte| !b"\r\n".contains(byte)).count();
        self.place(offset..offset + length)
    }
}

/// A place is a range of bytes in a source.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub(super) source: Arc<Source>,
    pub(super) range: Range<usize>,
}

impl Place {
    pub(super) fn text(&self) -> &str {
        &self.source.text()[self.range.clone()]
    }

    /// Returns the text from the start of this place to the end of the source.
    pub(super) fn text_onwards(&self) -> &str {
        &self.source.text[self.range.start..]
    }

    /// Returns the whole line on which this place starts.
    pub(super) fn first_line(&self) -> &str {
        let start = self.source.text[..self.range.start].rfind('\n').map_or(0, |end| end + 1);
        self.source.text[start..].lines().next().unwrap_or("")
    }

    /// Writes this place as `file:line`.
    pub fn describe(&self) -> String {
        let line = 1 + self.source.text[..self.range.start].matches('\n').count();
        format!("{}:{line}", self.source.name)
    }
}
