//! `simrun slurm` against a stand-in for sbatch. `scripts/test_slurm.sh` runs the real thing.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::harness::{BLACKJACK, Ended, Scratch};

/// Keeps its arguments and script as `job<id>.*`, and answers with the id.
const SBATCH: &str = r#"#!/bin/sh
[ "$1" = --version ] && exit 0
id=41; [ -e job41.sh ] && id=42
printf '%s\n' "$@" > job$id.args
cat > job$id.sh
echo "$id;cluster"
"#;

fn submit(scratch: &Scratch, sbatch: &str, arguments: &[&str]) -> Ended {
    scratch.write("bin/sbatch", sbatch);
    fs::set_permissions(scratch.path("bin/sbatch"), fs::Permissions::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", scratch.path("bin").display(), std::env::var("PATH").unwrap());
    scratch.command(&[&["slurm"], arguments].concat()).env("PATH", path).output().unwrap().into()
}

#[test]
fn the_scripts_do_the_run_whatever_the_names() {
    let scratch = Scratch::blackjack("simulation.rounds = 1e6\nrules.surrender = 'late'");
    let (config, out) = ("it's $(touch hacked) \"x\".toml", "a `touch hacked`; $HOME\n%j");
    scratch.write(config, format!("{BLACKJACK}simulation.rounds = 1e6"));
    let arguments = [
        config,
        "--shards",
        "2",
        "--out",
        out,
        "--set",
        "rules.surrender='late'",
        "--",
        "--time=5",
        "-p",
        "long",
    ];
    assert!(
        submit(&scratch, SBATCH, &arguments)
            .expect(0, &[])
            .stdout
            .contains("job array 41, and their merge as job 42")
    );
    assert!(
        scratch
            .read("job41.args")
            .ends_with("--requeue\n--time=5\n-p\nlong\n--parsable\n--array=0-1\n")
    );
    assert!(scratch.read("job42.args").ends_with("--dependency=afterany:41\n"));

    for (script, task) in [("job41.sh", "0"), ("job41.sh", "1"), ("job42.sh", "")] {
        let job = Command::new("sh")
            .arg(scratch.path(script))
            .current_dir("/")
            .env("SLURM_ARRAY_TASK_ID", task)
            .output();
        Ended::from(job.unwrap()).expect(0, &[]);
    }
    scratch.run(&[]);
    assert!(scratch.csvs(out) == scratch.csvs("out") && !scratch.path("hacked").exists());
}

#[test]
fn a_dry_run_prints_both_scripts_and_submits_nothing() {
    let scratch = Scratch::blackjack("");
    let printed =
        submit(&scratch, SBATCH, &["run.toml", "--shards", "3", "--dry-run"]).expect(0, &[]).stdout;
    assert!(
        printed.matches("#!/bin/sh").count() == 2 && printed.contains("--array=0-2"),
        "{printed}"
    );
    assert!(!scratch.path("job41.sh").exists() && !scratch.path("results").exists());
}

#[test]
fn nothing_is_submitted_on_bad_input() {
    let scratch = Scratch::blackjack("");
    for (flags, cause) in
        [(["--set", "rules.decks=0"], "from 1 to 1000"), (["--", "--array=1-9"], "--shards")]
    {
        submit(&scratch, SBATCH, &[&["run.toml", "--shards", "3"][..], &flags].concat())
            .expect(2, &[cause]);
    }
    let without_slurm = scratch
        .command(&["slurm", "run.toml", "--shards", "3"])
        .env("PATH", scratch.path("none"))
        .output();
    Ended::from(without_slurm.unwrap()).expect(2, &["cannot run sbatch"]);
    assert!(!scratch.path("job41.sh").exists() && !scratch.path("results").exists());
}

#[test]
fn a_refusal_by_sbatch_is_passed_on() {
    let refusing = "#!/bin/sh\necho 'invalid partition' >&2\nexit 1\n";
    submit(&Scratch::blackjack(""), refusing, &["run.toml", "--shards", "3"])
        .expect(1, &["invalid partition", "not submitted"]);
}
