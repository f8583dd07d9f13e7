//! `init`, `schema` and `completions`.

use std::fs;

use serde_json::{Value, json};

use crate::harness::{Ended, Scratch, in_repository};

#[test]
fn init_lists_every_shipped_config_and_writes_it_with_all_that_it_needs() {
    let listing = Scratch::blackjack("").simrun(&["init"]).expect(0, &[]).stdout;
    let paths = fs::read_dir(in_repository("configs")).unwrap().map(|entry| entry.unwrap().path());
    let configs: Vec<_> = paths.filter(|path| path.is_file()).collect();
    assert!(configs.len() > 10);
    for path in configs {
        let name = path.file_stem().unwrap().to_str().unwrap();
        assert!(listing.lines().any(|line| line.starts_with(&format!("{name} "))), "{name}");
        let (scratch, config) = (Scratch::blackjack(""), format!("new/{name}.toml"));
        scratch.simrun(&["init", name, "--out", "new"]).expect(0, &[]);
        let settings = |text: String| text.parse::<toml::Table>().unwrap();
        assert_eq!(settings(scratch.read(&config)), settings(fs::read_to_string(&path).unwrap()));
        // Every TOML file that it mentions is found from its own folder.
        let text = scratch.read(&config);
        for file in text.split([' ', '"', '\n']).filter(|word| word.ends_with(".toml")) {
            assert!(scratch.path("new").join(file).is_file(), "{name}: {file}");
        }
        scratch.simrun(&[&config, "--dry-run"]).expect(0, &[]);
    }
}

#[test]
fn init_overwrites_nothing() {
    for mine in ["bj_benchmark.toml", "charts/s17_das.csv"] {
        let scratch = Scratch::blackjack("");
        scratch.write(mine, "mine");
        scratch.simrun(&["init", "bj_benchmark"]).expect(2, &["already exists"]);
        assert_eq!(scratch.read(mine), "mine");
        assert_eq!(scratch.files(".", "toml").len() + scratch.files("charts", "csv").len(), 2);
    }
    Scratch::blackjack("").simrun(&["init", "bj_frist"]).expect(2, &["did you mean `bj_first`?"]);
}

#[test]
fn the_schema_has_what_the_studies_read() {
    let printed = Scratch::blackjack("").simrun(&["schema"]).expect(0, &[]).stdout;
    let schema: Value = serde_json::from_str(&printed).unwrap();
    let of = |key: &str| &schema["definitions"][key];
    assert_eq!(of("rules.surrender")["enum"], json!(["none", "late", "early", "early_vs_ten"]));
    assert_eq!(of("rules.auctions")["type"], "boolean");
    assert_eq!(of("rules.decks")["default"], 6);
    let forms = |key: &str| of(key)["anyOf"].as_array().unwrap();
    assert!(
        forms("rules.decks").contains(&json!({ "type": "integer", "minimum": 1, "maximum": 1000 }))
    );
    assert!(forms("betting.ramp").contains(&json!({ "type": "object" })));
    assert!(
        forms("table.players").iter().any(|form| form["items"]["anyOf"][0]["enum"][0] == "trader")
    );
    assert_eq!(of("table.shoe")["type"], "array");
    let swept = &schema["properties"]["sweep"]["properties"];
    assert_eq!(
        swept["rules"]["properties"]["decks"]["anyOf"][0]["items"]["$ref"],
        "#/definitions/rules.decks"
    );
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = Scratch::blackjack("").simrun(&["completions", shell]).expect(0, &[]).stdout;
        assert!(script.contains("dry-run") && script.contains("merge"), "{shell}");
    }
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let scratch = Scratch::blackjack("rules.decks = 'infinite'\nsimulation.rounds = 0");
    for arguments in
        [&["init"][..], &["schema"], &["completions", "zsh"], &["--help"], &["run.toml"]]
    {
        let (_, closed) = std::io::pipe().unwrap();
        Ended::from(scratch.command(arguments).stdout(closed).output().unwrap()).expect(0, &[]);
    }
}
