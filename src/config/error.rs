//! An error in what a user wrote gives the place, the cause and, if it is known, the remedy.

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::source::Place;
use super::spelling::nearest;

/// A diagnostic says what is wrong with a value, but not yet where the value stands.
#[derive(Clone, Debug)]
pub(crate) struct Diagnostic {
    cause: String,
    help: Option<String>,
}

impl Diagnostic {
    pub fn new(cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), help: None }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub(super) fn help_if_any(self, help: Option<String>) -> Self {
        Self { help: help.or(self.help), ..self }
    }

    pub(crate) fn without_help(self) -> Self {
        Self { help: None, ..self }
    }

    /// Adds the nearest valid spelling, if one is near.
    pub fn suggest<'a>(self, written: &str, valid: impl IntoIterator<Item = &'a str>) -> Self {
        match nearest(written, valid) {
            Some(spelling) => self.help(format!("did you mean `{spelling}`?")),
            None => self,
        }
    }

    pub fn about(self, key: &str) -> Self {
        Self { cause: format!("`{key}` {}", self.cause), ..self }
    }

    /// Starts the cause with "this", for a value that has no key of its own.
    pub fn about_this(self) -> Self {
        Self { cause: format!("this {}", self.cause), ..self }
    }

    pub fn at(self, place: &Place) -> InputError {
        InputError { place: Some(place.clone()), ..self.nowhere() }
    }

    pub fn nowhere(self) -> InputError {
        InputError { diagnostic: self, place: None, notes: Vec::new() }
    }
}

/// An input error is a diagnostic with its place. It is found before any work starts.
#[derive(Clone, Debug)]
pub(crate) struct InputError {
    diagnostic: Diagnostic,
    place: Option<Place>,
    notes: Vec<String>,
}

impl InputError {
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { diagnostic, place, notes } = self;
        let snippet = place.as_ref().map(|Place { source, range }| {
            let underline = AnnotationKind::Primary.span(range.clone());
            Snippet::source(source.text()).path(&source.name).annotation(underline)
        });
        let report = Group::with_title(Level::ERROR.primary_title(&diagnostic.cause))
            .elements(snippet)
            .elements(notes.iter().map(|note| Level::NOTE.message(note)))
            .elements(diagnostic.help.iter().map(|help| Level::HELP.message(help)));
        formatter.write_str(&Renderer::plain().render(&[report]))
    }
}
