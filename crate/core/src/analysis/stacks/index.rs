//! Merges the stacks of all runs into one tree, once for all metrics and filters.

use std::rc::Rc;

use hashbrown::HashMap;

use super::tree::{NodeId, Site, SiteId, StackTree};
use crate::analysis::pairing::function_index::{FunctionIndex, PairedId};
use crate::profile::{Address, Column, FrameId, Lookup, Module, Node, StackId, Symbols, Tree, id};
use crate::workspace::{PerSide, Side};

/// The stacks of one run, as a profile holds them.
pub type Stacks = Tree<StackId, FrameId>;

id!(
    /// A node of the merged tree, before that is put in preorder.
    MergedId
);

/// The stacks of all runs. Those of one side are merged; the two sides share no node, since a line or an
/// address means something else in each build.
pub struct StackIndex {
    pub functions: Rc<FunctionIndex>,
    pub tree: Rc<StackTree>,
    /// For each run, the node of each of its stacks.
    pub of_run: Vec<Column<StackId, NodeId>>,
}

impl StackIndex {
    /// The index of the stacks as they were recorded.
    pub fn of_recorded(functions: Rc<FunctionIndex>) -> Self {
        let stacks: Vec<_> = functions
            .runs
            .iter()
            .map(|run| Some(&run.profile.stacks))
            .collect();
        Self::new(functions.clone(), &stacks)
    }

    /// The index of `stacks`, which has an element for each run. A run whose element is absent has no nodes.
    pub fn new(functions: Rc<FunctionIndex>, stacks: &[Option<&Stacks>]) -> Self {
        let mut merger = Merger::new(&functions);
        let mut merged_of_run = Vec::new();
        let run_counts = PerSide::from_fn(|side| {
            functions
                .runs
                .iter()
                .zip(stacks)
                .filter(|(run, stacks)| run.side == side && stacks.is_some())
                .count()
        });
        for (run, of_run) in stacks.iter().enumerate() {
            let has_company = run_counts[functions.runs[run].side] > 1;
            merged_of_run
                .push(of_run.map_or(Column::default(), |stacks| merger.add(run, stacks, has_company)));
        }
        let (tree, places) = merger.finish();
        let of_run = merged_of_run
            .into_iter()
            .map(|merged| merged.map(|&node| places[node]))
            .collect();
        Self {
            functions,
            tree: Rc::new(tree),
            of_run,
        }
    }
}

/// All that makes two frames of different runs the same site.
#[derive(PartialEq, Eq, Hash)]
struct SiteKey {
    side: Side,
    function: PairedId,
    /// The numbers that [`Merger::number`] gave to the frame's file, its function's file, and its module.
    file: u32,
    function_file: u32,
    module: Option<u32>,
    line: u32,
    address: Option<Address>,
    inlined: bool,
    is_piece: bool,
}

struct Merger<'a> {
    functions: &'a FunctionIndex,
    sites: Column<SiteId, Site>,
    site_by_key: HashMap<SiteKey, SiteId>,
    numbers: HashMap<[&'a str; 3], u32>,
    tree: Tree<MergedId, SiteId>,
    children: Lookup<MergedId>,
}

impl<'a> Merger<'a> {
    fn new(functions: &'a FunctionIndex) -> Self {
        Self {
            functions,
            sites: Column::default(),
            site_by_key: HashMap::new(),
            numbers: HashMap::new(),
            tree: Tree::default(),
            children: Lookup::default(),
        }
    }

    /// The tree in preorder, and the node that each merged one has become.
    fn finish(self) -> (StackTree, Column<MergedId, NodeId>) {
        StackTree::from_tree(&self.tree, Rc::new(self.sites))
    }

    /// Adds the stacks of a run. One that has no company on its side merges with nothing, and is only copied.
    fn add(&mut self, run: usize, stacks: &Stacks, has_company: bool) -> Column<StackId, MergedId> {
        let sites = match has_company {
            true => self.shared_sites(run),
            false => self.functions.runs[run]
                .profile
                .frames
                .ids()
                .map(|frame| self.new_site(run, frame))
                .collect(),
        };
        let mut merged = Column::<StackId, MergedId>::from(Vec::with_capacity(stacks.len()));
        for node in stacks.values() {
            let parent = node.parent.map(|parent| merged[parent]);
            let site = sites[node.item];
            merged.push(match has_company {
                true => self.children.child(&mut self.tree, parent, site),
                false => self.tree.push(Node { parent, item: site }),
            });
        }
        merged
    }

    fn new_site(&mut self, run: usize, frame: FrameId) -> SiteId {
        let recorded = self.functions.runs[run].profile.frames[frame];
        self.sites.push(Site {
            function: self.functions.of_run[run][recorded.function],
            run,
            frame,
            inlined: recorded.inlined,
            is_piece: self.functions.is_piece(run, recorded.function),
        })
    }

    fn shared_sites(&mut self, run: usize) -> Column<FrameId, SiteId> {
        let functions = self.functions;
        let profile = &*functions.runs[run].profile;
        let mut modules = Column::filled(None, profile.modules.len());
        let mut paths = Column::filled(None, profile.strings.ids().len());
        let mut sites = Column::default();
        for (id, frame) in profile.frames.iter() {
            let function = &profile.functions[frame.function];
            let [file, function_file] = [frame.file, function.file].map(|path| {
                *paths[path].get_or_insert_with(|| self.number([&profile.strings[path], "", ""]))
            });
            let module = function.module.map(|module| {
                *modules[module].get_or_insert_with(|| self.number(identity(&profile.modules[module])))
            });
            let key = SiteKey {
                side: functions.runs[run].side,
                function: functions.of_run[run][frame.function],
                file,
                function_file,
                module,
                line: frame.line,
                address: frame.address,
                inlined: frame.inlined,
                is_piece: functions.is_piece(run, frame.function),
            };
            let site = self.site_by_key.get(&key).copied().unwrap_or_else(|| {
                let site = self.new_site(run, id);
                self.site_by_key.insert(key, site);
                site
            });
            sites.push(site);
        }
        sites
    }

    /// A number that is the same for equal texts in all runs.
    fn number(&mut self, texts: [&'a str; 3]) -> u32 {
        let next = self.numbers.len() as u32;
        *self.numbers.entry(texts).or_insert(next)
    }
}

/// What makes an address in `module` mean the same in another run: its path, its build, and the file that named it.
fn identity(module: &Module) -> [&str; 3] {
    let named_by = match &module.symbols {
        Symbols::Found { file, .. } => file,
        Symbols::None | Symbols::Mismatched { .. } => "",
    };
    [&module.path, &module.build_id, named_by]
}
