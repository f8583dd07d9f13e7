//! Runs simrun in a scratch folder, and reads what it wrote.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

pub const BLACKJACK: &str = "game = 'blackjack'\n";

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Every file in a folder and in its subfolders, in order.
pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<PathBuf> = paths
        .flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] })
        .collect();
    files.sort();
    files
}

pub fn simrun() -> Command {
    Command::new(env!("CARGO_BIN_EXE_simrun"))
}

/// Goes through Cargo, which does not build the examples for a run of this test program alone.
pub fn example(name: &str) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["run", "--quiet", "--manifest-path"]).arg(in_repository("Cargo.toml"));
    cargo.args(["--example", name, "--"]);
    cargo
}

/// A folder with `run.toml` in it. Results go to `out`, unless a test says otherwise.
pub struct Scratch(tempfile::TempDir);

pub struct Ended {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ended {
    fn from(output: Output) -> Self {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code(), stdout, stderr }
    }
}

impl Ended {
    #[track_caller]
    pub fn expect(self, status: i32, in_stderr: &[&str]) -> Self {
        assert_eq!(self.status, Some(status), "{}", self.stderr);
        for text in in_stderr {
            assert!(self.stderr.contains(text), "no {text:?} in:\n{}", self.stderr);
        }
        self
    }
}

impl Scratch {
    pub fn blackjack(config: &str) -> Self {
        let scratch = Self(tempfile::tempdir().unwrap());
        scratch.configure(config);
        scratch
    }

    pub fn counting(config: &str) -> Self {
        Self::blackjack(&format!("study = 'counting'\n{config}"))
    }

    /// Plays the benchmark game's chart.
    pub fn counting_by_chart(config: &str) -> Self {
        let chart = in_repository("configs/charts/s17_das.csv");
        Self::counting(&format!("player.strategy = {chart:?}\n{config}"))
    }

    pub fn monopoly(study: &str, config: &str) -> Self {
        let scratch = Self::blackjack("");
        scratch.write("run.toml", format!("game = 'monopoly'\nstudy = '{study}'\n{config}"));
        scratch
    }

    pub fn configure(&self, config: &str) {
        self.write("run.toml", format!("{BLACKJACK}{config}"));
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), contents).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = simrun();
        command.current_dir(self.0.path()).args(arguments);
        command
    }

    pub fn simrun(&self, arguments: &[&str]) -> Ended {
        self.command(arguments).output().unwrap().into()
    }

    pub fn attempt(&self, flags: &[&str]) -> Ended {
        self.simrun(&[&["run.toml", "--out", "out"], flags].concat())
    }

    #[track_caller]
    pub fn run(&self, flags: &[&str]) -> Ended {
        self.attempt(flags).expect(0, &[])
    }

    #[track_caller]
    pub fn run_example(&self, name: &str, config: &Path) {
        let output = example(name).arg(config).arg("--out").arg(self.path("out")).output();
        Ended::from(output.unwrap()).expect(0, &[]);
    }

    pub fn table(&self, name: &str) -> Vec<Row> {
        read_csv(&self.path(&format!("out/{name}.csv")))
    }

    pub fn rows_of(&self, table: &str, variant: &str) -> Vec<Row> {
        self.table(table).into_iter().filter(|row| row.text("variant") == variant).collect()
    }

    pub fn record(&self) -> serde_json::Value {
        serde_json::from_str(&self.read("out/run.json")).unwrap()
    }

    /// The rounds that the last run really played.
    pub fn played(&self) -> u64 {
        self.record()["played"]["rounds"].as_u64().unwrap()
    }

    pub fn files(&self, folder: &str, extension: &str) -> Vec<PathBuf> {
        let paths = fs::read_dir(self.path(folder))
            .into_iter()
            .flatten()
            .map(|entry| entry.unwrap().path());
        let mut paths: Vec<_> =
            paths.filter(|path| path.extension().is_some_and(|found| found == extension)).collect();
        paths.sort();
        paths
    }

    pub fn logs(&self) -> Vec<PathBuf> {
        self.files("out/simrun-store", "work")
    }

    pub fn csvs(&self, folder: &str) -> BTreeMap<String, String> {
        let read = |path: PathBuf| {
            (path.file_name().unwrap().display().to_string(), fs::read_to_string(path).unwrap())
        };
        self.files(folder, "csv").into_iter().map(read).collect()
    }

    /// Holds `out` to an unbroken run of the config as it now stands.
    #[track_caller]
    pub fn assert_equals_fresh_run(&self) {
        self.simrun(&["run.toml", "--out", "unbroken", "--fresh"]).expect(0, &[]);
        let (found, expected) = (self.csvs("out"), self.csvs("unbroken"));
        assert_eq!(found.get("summary.csv"), Some(&expected["summary.csv"]));
        assert!(found == expected, "the summary is the same, but another file is not");
    }
}

#[derive(Debug)]
pub struct Row(pub BTreeMap<String, String>);

impl Row {
    #[track_caller]
    pub fn text(&self, column: &str) -> &str {
        self.0.get(column).unwrap_or_else(|| panic!("no column {column} in {self:?}"))
    }

    #[track_caller]
    pub fn number(&self, column: &str) -> f64 {
        self.text(column).parse().unwrap_or_else(|_| panic!("{column} is no number in {self:?}"))
    }
}

pub fn read_csv(path: &Path) -> Vec<Row> {
    csv::Reader::from_path(path).unwrap().deserialize().map(|row| Row(row.unwrap())).collect()
}

/// Allows four standard errors, ours and the expected figure's together.
#[track_caller]
pub fn assert_agrees(row: &Row, column: &str, expected: f64, its_error: f64) {
    let error = row.number(&format!("{column}_se")).hypot(its_error);
    assert!(
        (row.number(column) - expected).abs() < 4.0 * error,
        "{column} is not {expected} in {row:?}"
    );
}

/// Each config must be refused, with its words in the error.
#[track_caller]
pub fn assert_refused(scratch: fn(&str) -> Scratch, cases: &[(&str, &str)]) {
    for (config, words) in cases {
        scratch(config).attempt(&["--dry-run"]).expect(2, &[words, "run.toml"]);
    }
}
