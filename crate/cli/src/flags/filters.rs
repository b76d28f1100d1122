//! The filters whose order matters. Derived flags would lose it, so these are declared by hand.

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use profscope_core::front_end::{Action, Filter, RowKey, Target};

/// The heading of all filters in the help.
pub const FILTERS: &str =
    "Filters (FUNCTION is a name, or else a regular expression; applied in the order given)";

const FLAGS: [(&str, Action, &str); 6] = [
    (
        "focus",
        Action::Focus,
        "Keep the stacks through this function, rooted there",
    ),
    ("hide", Action::Hide, "Give this function's cost to its caller"),
    ("drop", Action::Drop, "Remove the stacks through this function"),
    (
        "collapse",
        Action::Collapse,
        "Give this function the cost of its callees",
    ),
    (
        "collapse-binary",
        Action::Squash,
        "Make one frame of consecutive frames in the binary with this base name",
    ),
    (
        "fold-recursion",
        Action::FoldRecursion,
        "Make one frame of recursive calls, of all functions or of this one",
    ),
];

/// In the order given.
pub struct Filters(pub Vec<Filter>);

impl Args for Filters {
    fn augment_args(command: Command) -> Command {
        command.args(FLAGS.map(|(name, action, help)| {
            let flag = Arg::new(name).long(name).help(help).help_heading(FILTERS);
            let flag = flag.value_name("FUNCTION").action(ArgAction::Append);
            match action {
                Action::Squash => flag.value_name("NAME"),
                Action::FoldRecursion => flag
                    .num_args(0..=1)
                    .require_equals(true)
                    .default_missing_value(""),
                _ => flag.value_parser(clap::builder::NonEmptyStringValueParser::new()),
            }
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Filters {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut placed = Vec::new();
        for (name, action, _) in FLAGS {
            let places = matches.indices_of(name).into_iter().flatten();
            for (place, text) in places.zip(matches.get_many::<String>(name).into_iter().flatten()) {
                let target = match action {
                    Action::Squash => Target::Row(RowKey::Binary(text.clone())),
                    _ => Target::Pattern(text.clone()),
                };
                placed.push((place, Filter { action, target }));
            }
        }
        placed.sort_by_key(|(place, _)| *place);
        Ok(Self(placed.into_iter().map(|(_, filter)| filter).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}
