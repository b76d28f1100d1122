//! A processor with several kinds of core has a PMU for each, and perf records one event once on every PMU.

/// The PMUs that only Intel's hybrid processors have.
const INTEL_PMUS: [&str; 3] = ["cpu_atom", "cpu_core", "cpu_lowpower"];
/// What stands before the number of a PMU whose name the file has lost.
pub const UNNAMED_PMU: &str = "cores-";
/// How the PMUs of other cores are named, be there one kind or several.
const PMU_STARTS: [&str; 5] = ["armv7_", "armv8_", "armv9_", "apple_", UNNAMED_PMU];

/// An event that was recorded on one kind of core.
pub struct CoreEvent<'a> {
    pub pmu: &'a str,
    /// What perf would call the event on a processor with one kind of core.
    pub name: String,
}

impl<'a> CoreEvent<'a> {
    /// Parses `PMU/EVENT[,TERMS]/[MODIFIERS]`. Some versions of perf write `PMU/EVENT:MODIFIERS/`.
    pub fn parse(name: &'a str) -> Option<Self> {
        let (pmu, rest) = name.split_once('/')?;
        let (inner, modifiers) = rest.rsplit_once('/')?;
        let modifiers = modifiers.trim_start_matches(':');
        let name = match inner.split_once(',') {
            Some((event, terms)) => format!("{event}/{terms}/{modifiers}"),
            None if modifiers.is_empty() => inner.into(),
            None => format!("{inner}:{modifiers}"),
        };
        let is_of_cores = INTEL_PMUS.contains(&pmu) || PMU_STARTS.iter().any(|start| pmu.starts_with(start));
        is_of_cores.then_some(Self { pmu, name })
    }

    /// Whether the PMU's name alone shows that the processor has other kinds of core.
    pub fn has_siblings(&self) -> bool {
        INTEL_PMUS.contains(&self.pmu)
    }
}

/// The events that are one event on several kinds of core.
pub struct Family {
    pub name: String,
    /// The indexes of the events, one for each kind of core.
    pub members: Vec<usize>,
}

/// The families among the events called `names`. Where events without samples are not known, as in text, one
/// kind of core makes a family too, so that it compares with a run that met both.
pub fn families(names: &[String], knows_idle_events: bool) -> Vec<Family> {
    let events: Vec<_> = names.iter().map(|name| CoreEvent::parse(name)).collect();
    let pmu_of = |index: usize| events[index].as_ref().map(|event| event.pmu);
    let mut families = Vec::<Family>::new();
    for (index, event) in events.iter().enumerate() {
        let Some(event) = event else { continue };
        let takes_it = |family: &&mut Family| {
            family.name == event.name
                && family
                    .members
                    .iter()
                    .all(|&member| pmu_of(member) != Some(event.pmu))
        };
        match families.iter_mut().find(takes_it) {
            Some(family) => family.members.push(index),
            None => families.push(Family {
                name: event.name.clone(),
                members: vec![index],
            }),
        }
    }
    families.retain(|family| {
        let has_siblings = events[family.members[0]]
            .as_ref()
            .is_some_and(CoreEvent::has_siblings);
        family.members.len() > 1 || (has_siblings && !knows_idle_events)
    });
    families
}
