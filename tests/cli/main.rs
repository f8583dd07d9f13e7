//! Tests of the real binary, as a user runs it. One program, so that it is linked once.

mod answers;
mod as_typed;
mod back_counting;
mod bad_input;
mod bench;
mod counting;
mod estimator;
mod family;
mod folder;
mod full_tables;
mod getting_started;
mod gpu;
mod hand;
mod harness;
mod headline;
mod hints;
mod index_warnings;
mod learning;
mod money;
mod monopoly;
mod monopoly_advice;
mod monopoly_boards;
mod monopoly_bots;
mod monopoly_course;
mod monopoly_expert;
mod monopoly_games;
mod outputs;
mod reference;
mod released;
mod report;
#[cfg(unix)]
mod resume;
mod search;
mod shards;
mod side_bets;
mod simulation;
#[cfg(unix)]
mod slurm;
mod standard_figures;
#[cfg(unix)]
mod stopping;
mod store;
mod strategy_files;
mod systems;
mod trips;
