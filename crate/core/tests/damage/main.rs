//! Damaged and outsize input gives a profile or an error, never a panic or a hang.

mod company;
mod fixtures;
mod limits;
mod tour;

use profscope_core::front_end::{Engine, File, Side};

use self::tour::{Dice, add, tour};

fn fixture(path: &str) -> File {
    File::in_memory(path, std::fs::read(fixtures::folder().join(path)).unwrap())
}

/// The files of each side, through so many tours that every question is asked.
fn tour_of_all(baseline: &[&[u8]], candidate: &[&[u8]], tours: u64) {
    let mut engine = Engine::default();
    for (side, files) in [(Side::Baseline, baseline), (Side::Candidate, candidate)] {
        for &bytes in files {
            assert!(
                add(&mut engine, side, File::in_memory("test", bytes), None).is_some(),
                "it opens"
            );
        }
    }
    (0..tours).for_each(|seed| tour(&mut engine, Default::default(), &mut Dice(seed), 8));
}
