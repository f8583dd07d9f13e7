//! `simrun init` embeds all of `configs/`, so a new file there calls for a new build.

fn main() {
    println!("cargo::rerun-if-changed=configs");
}
