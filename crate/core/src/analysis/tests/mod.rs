//! The numbers of the analysis, on profiles small enough to work out by hand.

mod estimates;
mod filters;
mod naive;
mod noise;
mod pairing;
mod scripts;
mod support;
mod trees;
