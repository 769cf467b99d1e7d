//! One open document: its history, the group in view, the selection, and all that follows from them.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use matgraph::{Files, Graph, Network, NodeId, Problem};
use rustc_hash::FxHashMap;

use crate::document::{Board, CanvasLayout, Document, Edit, History, Item, Refusal, Sink};
use crate::files::Links;
use crate::scene::Scene;
use crate::worker::transfer::Whole;
use crate::worker::{Job, Task, Worker};

/// The quiet after which a graph is compiled in full, for its warnings.
const PAUSE: Duration = Duration::from_millis(250);

/// Finds what only a full compile can.
#[derive(Default)]
pub(crate) struct Checker;

impl Task for Checker {
    type Request = Whole;
    type Reply = Vec<Problem>;

    fn run(&mut self, Whole(graph): Whole, job: &dyn Job<Self::Reply>) {
        if job.rest(PAUSE) {
            job.reply(graph.problems());
        }
    }
}

pub(crate) struct Session {
    history: History,
    /// The uses of groups that have been entered, outermost first, each with its group.
    path: Vec<(NodeId, String)>,
    selection: Vec<Item>,
    /// The end of the wire that is selected in their place.
    wire: Option<Sink>,
    pub(crate) scene: Scene,
    pub(crate) board: Board,
    /// What those two were made from.
    source: (Arc<Graph>, Vec<NodeId>),
    links: Links,
    /// The document's graph, with its libraries, images and fonts.
    linked: Arc<Graph>,
    checker: Worker<Whole, Vec<Problem>>,
    /// What only a full compile finds.
    findings: Vec<Problem>,
    /// The problems of each card in view.
    faults: FxHashMap<Item, Vec<Problem>>,
    pub(crate) time: f64,
    pub(crate) is_playing: bool,
}

impl Session {
    pub(crate) fn new(context: &egui::Context, document: Document) -> Self {
        let graph = document.graph.clone();
        let checker = Worker::new(context, Checker);
        let mut links = Links::new(context);
        let linked = links.linked(&graph);
        let board = Board::new(&linked, None);
        let mut session = Self {
            history: History::new(document),
            path: Vec::new(),
            selection: Vec::new(),
            wire: None,
            scene: Scene::new(&linked, &[]),
            board,
            source: (graph, Vec::new()),
            links,
            linked,
            checker,
            findings: Vec::new(),
            faults: FxHashMap::default(),
            time: 0.0,
            is_playing: false,
        };
        session.checker.send(Whole(session.scene.material.clone()));
        session.find_faults();
        session
    }

    pub(crate) fn history(&self) -> &History {
        &self.history
    }

    pub(crate) fn document(&self) -> &Arc<Document> {
        self.history.document()
    }

    /// The document with its files, which decide the ports of imported nodes.
    pub(crate) fn linked_document(&self) -> Document {
        self.document().with_graph(&self.linked)
    }

    pub(crate) fn graph(&self) -> &Graph {
        &self.linked
    }

    pub(crate) fn linked(&self) -> &Arc<Graph> {
        &self.linked
    }

    /// The file that the names of images start from.
    pub(crate) fn origin(&self) -> &Path {
        self.links.origin()
    }

    pub(crate) fn set_origin(&mut self, origin: &Path) {
        if self.origin() != origin {
            self.links.set_origin(origin);
            self.link_again();
        }
    }

    fn link_again(&mut self) {
        if self.linked.files.paths().next().is_some() {
            self.source.0 = Arc::default();
            self.update();
        }
    }

    /// The groups that have been entered, outermost first.
    pub(crate) fn path(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.path.iter().map(|(_, group)| group.as_str())
    }

    /// The group in view.
    pub(crate) fn group(&self) -> Option<&str> {
        self.path().next_back()
    }

    pub(crate) fn network(&self) -> &Network {
        self.document().network(self.group())
    }

    pub(crate) fn layout(&self) -> &CanvasLayout {
        self.document().layout(self.group())
    }

    pub(crate) fn selection(&self) -> &[Item] {
        &self.selection
    }

    pub(crate) fn selected_nodes(&self) -> Vec<NodeId> {
        self.selection.iter().filter_map(|item| item.node()).collect()
    }

    /// The ports of a node in view, if its type is known.
    pub(crate) fn interface(&self, id: NodeId) -> Option<matgraph::Interface<'_>> {
        self.graph().interface(self.network().node(id)?)
    }

    /// The one selected node, if it is a use of a group.
    pub(crate) fn selected_group(&self) -> Option<NodeId> {
        let [Item::Node(id)] = self.selection[..] else { return None };
        self.interface(id)?.group().map(|_| id)
    }

    /// The errors, and then the warnings.
    pub(crate) fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.scene.errors.iter().chain(&self.findings)
    }

    pub(crate) fn faults(&self, item: Item) -> &[Problem] {
        self.faults.get(&item).map_or(&[], Vec::as_slice)
    }

    /// The card that a problem is about, in the problem's own network.
    pub(crate) fn culprit(&self, problem: &Problem) -> Option<Item> {
        let network = self.graph().network(problem.group())?;
        let section = problem.path.get(if problem.group().is_some() { 2 } else { 0 })?;
        match section.as_str() {
            "nodes" => network.find(problem.node()?).map(Item::Node),
            "outputs" => Some(Item::Outputs),
            "inputs" => Some(Item::Inputs),
            _ => None,
        }
    }

    pub(crate) fn edit(&mut self, edit: Edit, gesture: Option<u64>) -> Result<(), Refusal> {
        let (mut document, made) = self.linked_document().edited(self.group(), edit)?;
        if Arc::ptr_eq(&document.graph, &self.linked) {
            document.graph = self.document().graph.clone();
        } else {
            // The history must not keep images alive.
            Arc::make_mut(&mut document.graph).files = Files::default();
        }
        self.selection = made.unwrap_or(std::mem::take(&mut self.selection));
        self.change(|history| history.push(document, gesture));
        Ok(())
    }

    /// Goes on to a document that has another origin, as a step that can be undone.
    pub(crate) fn replace(&mut self, document: Document) {
        let name = |&id: &NodeId| Some(self.network().node(id)?.name());
        let network = document.graph.network(self.group());
        let selected = self.selected_nodes().into_iter().filter_map(|id| network?.find(name(&id)?));
        self.selection = selected.map(Item::Node).collect();
        self.change(|history| history.push(document, None));
    }

    pub(crate) fn change(&mut self, change: impl FnOnce(&mut History)) {
        change(&mut self.history);
        self.update();
    }

    pub(crate) fn select(&mut self, items: Vec<Item>) {
        (self.selection, self.wire) = (items, None);
    }

    pub(crate) fn select_wire(&mut self, sink: Sink) {
        (self.selection, self.wire) = (Vec::new(), Some(sink));
    }

    pub(crate) fn selected_wire(&self) -> Option<&Sink> {
        self.wire.as_ref()
    }

    pub(crate) fn enter(&mut self, id: NodeId) {
        self.path.push((id, String::new()));
        self.selection.clear();
        self.update();
    }

    pub(crate) fn leave(&mut self, depth: usize) {
        if let Some(&(id, _)) = self.path.get(depth) {
            self.path.truncate(depth);
            self.selection = vec![Item::Node(id)];
            self.update();
        }
    }

    /// Goes into a group by the shortest way from the main network, if anything uses it.
    pub(crate) fn go_to(&mut self, group: Option<&str>) {
        let graph = self.document().graph.clone();
        let mut ways = indexmap::IndexMap::<_, Vec<(NodeId, String)>>::from([(None, Vec::new())]);
        for index in 0.. {
            let Some((&outer, way)) = ways.get_index(index) else { break };
            let (nodes, way) =
                (graph.network(outer).into_iter().flat_map(Network::nodes), way.clone());
            let uses = nodes.filter_map(|(id, node)| Some((id, graph.interface(node)?.group()?.0)));
            for (id, name) in uses {
                ways.entry(Some(name))
                    .or_insert_with(|| [&way[..], &[(id, String::new())]].concat());
            }
        }
        if let Some(way) = ways.swap_remove(&group).filter(|_| group != self.group()) {
            self.path = way;
            self.update();
        }
    }

    /// Takes what other threads have found.
    pub(crate) fn receive(&mut self) {
        if self.links.have_changed() {
            self.link_again();
        }
        if let Some(findings) = self.checker.replies().pop() {
            self.findings = findings;
            self.find_faults();
        }
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.checker.is_busy()
    }

    /// Brings all that follows from the document into step with it.
    fn update(&mut self) {
        let graph = self.document().graph.clone();
        let mut network = &graph.main;
        let entered = self.path.iter().map_while(|&(id, _)| {
            let (name, group) = graph.interface(network.node(id)?)?.group()?;
            network = group;
            Some((id, name.to_owned()))
        });
        self.path = entered.collect();
        let path: Vec<NodeId> = self.path.iter().map(|&(id, _)| id).collect();
        if !Arc::ptr_eq(&self.source.0, &graph) || self.source.1 != path {
            self.linked = self.links.linked(&graph);
            (self.scene, self.board) =
                (Scene::new(&self.linked, &path), Board::new(&self.linked, self.group()));
            self.source = (graph, path);
            self.checker.send(Whole(self.scene.material.clone()));
            self.find_faults();
        }
        let mut selection = std::mem::take(&mut self.selection);
        selection.retain(|&item| self.layout().rect(&self.board, item).is_some());
        let is_wired =
            |sink: &Sink| self.board.links.iter().any(|link| self.board.sink(link) == sink);
        self.wire = self.wire.clone().filter(|sink| selection.is_empty() && is_wired(sink));
        self.selection = selection;
    }

    fn find_faults(&mut self) {
        let mut faults = FxHashMap::<Item, Vec<Problem>>::default();
        for problem in self.problems() {
            let users =
                self.network().nodes().filter(|(_, node)| Some(node.kind()) == problem.group());
            let own = self.culprit(problem).filter(|_| problem.group() == self.group());
            for item in users.map(|(id, _)| Item::Node(id)).chain(own) {
                faults.entry(item).or_default().push(problem.clone());
            }
        }
        self.faults = faults;
    }
}
