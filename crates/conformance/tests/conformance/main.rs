//! Every node on every back end. The modules share one binary, so that it links once.

mod back_ends;
mod checks;
mod examples;
mod filters;
mod frozen;
mod language;
mod noise;
mod random_graphs;
mod registry;
mod seams;
mod shaders;
mod standard;
mod ties;
mod worlds;
