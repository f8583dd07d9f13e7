//! The `simrun` program.

fn main() -> std::process::ExitCode {
    simrun::main()
}
