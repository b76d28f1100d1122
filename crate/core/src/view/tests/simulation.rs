//! Seeded comparisons of five runs with five, whose truth is known.

use rand_distr::{Distribution, Normal, Poisson};
use rand_pcg::Pcg64;

use super::*;
use crate::profile::{Builder, Certainty, ContextId, Metric};

const FUNCTIONS: usize = 200;
const COMPARISONS: usize = 100;
/// With Zipf shares, this one holds 5.7%; the simulation trims that to 5%.
const SUSPECT: usize = 2;

/// How the runs come about. Each has about 10,000 samples, 5% noise on each function, and sampling error.
#[derive(Clone, Copy)]
struct World {
    /// The standard deviation of a run's speed.
    drift: f64,
    /// What the candidate multiplies the suspect by.
    suspect: f64,
    /// What it multiplies all functions by.
    all: f64,
    /// What its first run is multiplied by on top of that.
    first_run: f64,
    /// Every tenth function is sampled this many times more rarely, and its samples weigh as much more.
    heavy: i64,
    runs: usize,
}

const QUIET: World = World {
    drift: 0.02,
    suspect: 1.0,
    all: 1.0,
    first_run: 1.0,
    heavy: 1,
    runs: 5,
};
const BUSY: World = World { drift: 0.1, ..QUIET };
const DISTURBED: World = World {
    first_run: 2.0,
    ..BUSY
};
const WORLDS: [(&str, World); 4] = [
    ("a quiet machine", QUIET),
    ("a busy one", BUSY),
    ("one slow run", DISTURBED),
    ("unequal weights", World { heavy: 30, ..BUSY }),
];

impl World {
    fn run(&self, random: &mut Pcg64, suspect: f64, slowness: f64) -> Profile {
        let harmonic: f64 = (1..=FUNCTIONS).map(|rank| 1.0 / rank as f64).sum();
        let speed = slowness * Normal::new(1.0, self.drift).unwrap().sample(random);
        // One run a side is judged by sampling error alone, so it is given no other.
        let scatter = Normal::new(1.0, if self.runs > 1 { 0.05 } else { 0.0 }).unwrap();
        let mut counts = Vec::new();
        for function in 0..FUNCTIONS {
            let share = match function {
                SUSPECT => 0.05 * suspect,
                _ => 1.0 / (function + 1) as f64 / harmonic,
            };
            let weight = if function % 10 == 0 { self.heavy } else { 1 };
            let expected = 10_000.0 * share * speed * scatter.sample(random) / weight as f64;
            counts.push((Poisson::new(expected).unwrap().sample(random) as i64, weight));
        }
        let samples = counts.iter().map(|(count, _)| *count as u64).sum();
        let mut builder =
            Builder::with_metrics([Metric::new("cycles", "count", Certainty::Weighted { samples })]).unwrap();
        for (function, (count, weight)) in counts.into_iter().enumerate() {
            let frame = builder.named_frame(format!("f{function}").as_bytes());
            let stack = builder.push(None, frame);
            let sample = builder.sample(stack, ContextId::NONE);
            builder.add_cost(sample, 0, count * weight).unwrap();
            builder.add_variance(sample, 0, (count * weight * weight) as f64);
        }
        builder.finish().unwrap()
    }

    /// In how many of the comparisons `happens` holds.
    fn count(&self, happens: impl Fn(&mut Engine) -> bool) -> usize {
        let mut random = Pcg64::new(7, 11);
        let mut comparison = || {
            let mut engine = Engine::default();
            for run in 0..self.runs {
                let slowness = self.all * if run == 0 { self.first_run } else { 1.0 };
                let before = self.run(&mut random, 1.0, 1.0);
                let after = self.run(&mut random, self.suspect, slowness);
                add_resolved(&mut engine, Side::Baseline, format!("before/{run}"), before);
                add_resolved(&mut engine, Side::Candidate, format!("after/{run}"), after);
            }
            happens(&mut engine)
        };
        (0..COMPARISONS).filter(|_| comparison()).count()
    }
}

fn changed(engine: &mut Engine) -> Vec<String> {
    let real = FunctionsQuery {
        fold_noise: true,
        ..table(Grouping::Function)
    };
    let rows = engine.functions(&AnalysisOptions::default(), &real).unwrap().rows;
    rows.into_iter().map(|row| row.subject.name).collect()
}

fn fails(engine: &mut Engine) -> bool {
    let query = GateQuery {
        threshold: 0.03,
        ..GateQuery::default()
    };
    engine.gate(&AnalysisOptions::default(), &query).unwrap().outcome == Outcome::Failed
}

#[test]
fn equal_builds_raise_an_alarm_in_at_most_a_tenth_of_comparisons() {
    let single = World {
        heavy: 30,
        drift: 0.0,
        runs: 1,
        ..QUIET
    };
    for (case, world) in WORLDS
        .into_iter()
        .chain([("unequal weights in one run a side", single)])
    {
        let alarms = world.count(|engine| !changed(engine).is_empty());
        println!("{case}: {alarms} of {COMPARISONS} comparisons raised an alarm");
        assert!(alarms * 10 <= COMPARISONS, "{case}: {alarms} alarms");
    }
}

#[test]
fn half_as_much_again_in_a_function_of_five_percent_is_found() {
    for (case, world) in WORLDS {
        let found = World {
            suspect: 1.5,
            ..world
        }
        .count(|engine| changed(engine).contains(&format!("f{SUSPECT}")));
        println!("{case}: {found} of {COMPARISONS} comparisons found it");
        assert!(found * 10 >= COMPARISONS * 9, "{case}: found {found} times");
    }
}

#[test]
fn the_gate_sees_an_even_slowdown_past_a_slow_run() {
    let [wrongly, rightly] = [1.0, 1.33].map(|all| World { all, ..DISTURBED }.count(fails));
    println!("the gate failed {wrongly} equal builds and {rightly} slower ones, of {COMPARISONS} each");
    assert!(
        wrongly * 10 <= COMPARISONS && rightly * 100 >= COMPARISONS * 85,
        "{wrongly} and {rightly}"
    );
}
