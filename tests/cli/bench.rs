//! `simrun bench`, whose digests keep an optimisation from changing results unnoticed.

use crate::harness::Scratch;

pub fn digests(flags: &[&str]) -> Vec<String> {
    let ended = Scratch::blackjack("").simrun(&[&["bench"], flags].concat()).expect(0, &[]);
    let digest = |line: &str| {
        let (name, digest) = (line.split("  ").next()?, line.rsplit(' ').next()?);
        (digest.len() == 16 && u64::from_str_radix(digest, 16).is_ok())
            .then(|| format!("{digest} {}", name.trim_end_matches(digest)))
    };
    ended.stdout.lines().filter_map(digest).collect()
}

/// A change here changes users' results: raise the `VERSION` of the study with it.
#[test]
fn the_digests_are_pinned_on_any_threads_and_back_end() {
    let fastest = digests(&[]);
    insta::assert_snapshot!(fastest.join("\n"));
    assert_eq!(digests(&["--backend", "scalar", "--threads", "3"]), fastest);
}
