//! Copies runs with an alias in place of every string.
//!
//! Each type is taken apart with all its fields named, so a field that is added to the model does not
//! compile until it is dealt with here. And a string that reaches a copy by any other way stops the export.

use super::aliases::Aliases;
use crate::analysis::pairing::function_index::{FunctionIndex, PairedId};
use crate::analysis::pairing::members::module_names;
use crate::analysis::pairing::rules::renamed;
use crate::base::names::{is_system_code, is_waiting, recursion_level};
use crate::base::problem::{Details, Kind, Problem, Result};
use crate::format::Format;
use crate::profile::{
    Builder, Column, Context, DepthLimit, Frame, Function, FunctionId, Header, Metric, Module, ModuleId,
    Profile, ProfileCopier, Quality, Start, StringId, Symbols,
};

/// The copy of one run.
pub struct HiddenRun {
    pub profile: Profile,
    /// What each function of the original has become.
    pub functions: Column<FunctionId, FunctionId>,
}

/// Functions that pair get one alias, so the copies pair with no rules and no names to go by.
pub fn hide_runs(index: &FunctionIndex, aliases: &mut Aliases) -> Result<Vec<HiddenRun>> {
    let name = |function| {
        let original = [
            index.full_name(function),
            index.file(function),
            index.module_path(function),
        ];
        aliases.function(
            original,
            index.is_system_code(function),
            is_waiting(index.recorded_name(function)),
            recursion_level(index.name(function)),
        )
    };
    let names = index.ids().map(name).collect();
    let modules = module_names(&index.runs, &index.pairing);
    let mut hider = Hider {
        index,
        aliases,
        names,
    };
    modules
        .iter()
        .enumerate()
        .map(|(run, modules)| hider.run(run, modules))
        .collect()
}

/// The error for an export whose names cannot be hidden, because of `why`.
pub fn refusal(why: &str) -> Problem {
    Problem::new(format!("names cannot be hidden in this export: {why}"))
        .remedy("Remove the rename rules and the filters, or write each side in a profile format.")
}

struct Hider<'a> {
    index: &'a FunctionIndex,
    aliases: &'a mut Aliases,
    names: Column<PairedId, String>,
}

impl Hider<'_> {
    fn run(&mut self, run: usize, module_names: &Column<ModuleId, String>) -> Result<HiddenRun> {
        let index = self.index;
        let profile = &*index.runs[run].profile;
        let Profile {
            header,
            metrics,
            default_metric,
            strings,
            modules,
            functions,
            frames,
            contexts,
            notices,
            // These hold numbers, and ids of the above.
            stacks: _,
            samples: _,
            costs: _,
            variances: _,
            breakdowns: _,
            timeline: _,
            calls: _,
            call_counts: _,
            call_costs: _,
            stated_totals: _,
            trace: _,
            // These go by names, which are gone.
            trims: _,
        } = profile;
        let mut builder = Builder::with_metrics(metrics.iter().map(|metric| self.metric(metric)))?;
        builder.profile.default_metric = *default_metric;
        builder.profile.header = self.header(header);
        builder.profile.notices = notices.iter().map(|notice| self.notice(notice)).collect();

        let mut copy = ProfileCopier::new(profile, &mut builder);
        for (id, module) in modules.iter() {
            let module = self.module(module, &module_names[id]);
            let new = copy.into.module(&module.path, &module.build_id);
            copy.into.profile.modules[new] = module;
            copy.replace_module(id, new);
        }
        let mut paths = Column::<StringId, Option<StringId>>::filled(None, strings.ids().len());
        let mut pieces = Vec::new();
        let mut path = |old: StringId, into: &mut Builder| -> Result<StringId> {
            if let Some(new) = paths[old] {
                return Ok(new);
            }
            let alias = self
                .aliases
                .path(&renamed(&strings[old], &index.pairing.rules.files)?);
            Ok(*paths[old].insert(into.string(&alias)))
        };
        let mut new_functions = Column::default();
        for (
            id,
            &Function {
                name: _,
                linkage_name: _,
                type_arguments: _,
                start,
                file,
                module,
                unresolved,
                recursion_level,
            },
        ) in functions.iter()
        {
            let mut name = self.names[index.of_run[run][id]].clone();
            if index.is_piece(run, id) {
                name += ".part.0";
                pieces.push(name.clone());
            }
            let function = Function {
                name: copy.into.string(&name),
                linkage_name: StringId::EMPTY,
                type_arguments: StringId::EMPTY,
                file: path(file, copy.into)?,
                start: if index.is_told_by_start(index.of_run[run][id]) {
                    start
                } else {
                    Start::UNKNOWN
                },
                module: module.map(|module| copy.module(module)),
                unresolved,
                recursion_level,
            };
            let new = copy.into.function(function);
            copy.replace_function(id, new);
            new_functions.push(new);
        }
        for (
            id,
            &Frame {
                function,
                file,
                line,
                address,
                inlined,
            },
        ) in frames.iter()
        {
            let function = new_functions[function];
            let file = path(file, copy.into)?;
            let new = copy.into.frame(Frame {
                function,
                file,
                line,
                address,
                inlined,
            });
            copy.replace_frame(id, new);
        }
        for piece in pieces {
            self.aliases.release(piece);
        }
        for (id, Context { thread, labels }) in contexts.iter() {
            let thread = copy.into.string(&self.aliases.thread(&strings[*thread]));
            let hidden = |&(key, value): &(StringId, StringId)| {
                let (key, value) = self.aliases.label(&strings[key], &strings[value]);
                (copy.into.string(&key), copy.into.string(&value))
            };
            let labels = labels.iter().map(hidden).collect();
            let new = copy.into.context(thread, labels);
            copy.replace_context(id, new);
        }
        copy.all()?;

        let profile = builder.finish()?;
        if !profile
            .strings
            .ids()
            .all(|id| self.aliases.is_released(&profile.strings[id]))
        {
            return Err(refusal("a string of the profile has no alias"));
        }
        Ok(HiddenRun {
            profile,
            functions: new_functions,
        })
    }

    fn header(&mut self, header: &Header) -> Header {
        let &Header {
            ref format,
            ref command,
            ref descriptions,
            period_nanoseconds,
            duration_nanoseconds,
            lost_samples,
            ref quality,
            // No binary can be applied to hidden names.
            kernel_anchor: _,
            wall_clock,
            unwinds: _,
            program_code: _,
            source_md5s: _,
        } = header;
        Header {
            format: self
                .aliases
                .release(Format::named(format).map_or("", |format| format.name).into()),
            command: command
                .as_ref()
                .map(|command| self.aliases.of("command", command)),
            descriptions: descriptions
                .iter()
                .map(|text| self.aliases.of("description", text))
                .collect(),
            period_nanoseconds,
            duration_nanoseconds,
            lost_samples,
            quality: self.quality(quality),
            kernel_anchor: None,
            wall_clock,
            unwinds: false,
            program_code: None,
            source_md5s: Default::default(),
        }
    }

    fn quality(&mut self, quality: &Quality) -> Quality {
        let &Quality {
            samples,
            broken_stacks,
            cut_stacks,
            ref depth_limit,
            ref events,
        } = quality;
        let mut hidden = Quality {
            samples,
            broken_stacks,
            cut_stacks,
            // A remedy that came from a saved file may be any text.
            depth_limit: depth_limit.as_ref().map(|limit| DepthLimit {
                frames: limit.frames,
                remedy: String::new(),
            }),
            events: Vec::new(),
        };
        for event in events {
            hidden.add_event(&self.aliases.metric_name(event));
        }
        hidden
    }

    fn metric(&mut self, metric: &Metric) -> Metric {
        // A derived event's costs are stored like any other's, so it needs no formula.
        let &Metric {
            name: _,
            unit: _,
            title: _,
            formula: _,
            decimals,
            certainty,
            is_unit_stated,
            snapshot,
            totals,
        } = metric;
        let (name, unit) = self.aliases.metric(metric);
        Metric {
            name,
            unit,
            title: None,
            formula: None,
            decimals,
            certainty,
            is_unit_stated,
            snapshot,
            totals,
        }
    }

    /// Whoever gets the file must still learn that its counts are too low.
    fn notice(&mut self, notice: &Problem) -> Problem {
        let &Details { kind, .. } = notice.details();
        let cut = if kind == Kind::Truncated {
            ": the file is truncated"
        } else {
            ""
        };
        Problem::new(
            self.aliases
                .decorated("notice", &notice.to_string(), |alias| alias + cut),
        )
        .of_kind(kind)
    }

    fn module(
        &mut self,
        Module {
            path,
            build_id,
            symbols,
        }: &Module,
        name: &str,
    ) -> Module {
        let path = self.aliases.module(name, is_system_code("", "", path));
        let symbols = match *symbols {
            Symbols::None | Symbols::Mismatched { .. } => Symbols::None,
            Symbols::Found {
                file: _,
                has_lines,
                matched_by_name,
                fits,
            } => Symbols::Found {
                file: path.clone(),
                has_lines,
                matched_by_name,
                fits,
            },
        };
        // Bare addresses pair only within one build, so a comparison has to know which builds are equal.
        let build_id = if self.index.pairing.across_builds {
            self.aliases.build(build_id)
        } else {
            String::new()
        };
        Module {
            path,
            build_id,
            symbols,
        }
    }
}
