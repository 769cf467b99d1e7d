//! What each node costs.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use egui::{Align2, FontId, ScrollArea, Sense, Ui, vec2};
use matgraph::{Graph, Grid, Sampler};
use matgraph_export::Antialias;
use serde::{Deserialize, Serialize};
use web_time::Instant;

use crate::action::{Action, Actions};
use crate::document::Item;
use crate::preview::picture;
use crate::scene::hash;
use crate::session::Session;
use crate::theme;
use crate::widgets::{elided, named, paint};
use crate::worker::transfer::Whole;
use crate::worker::{Job, Task, Worker};

/// The quiet after which the graph is timed, by when the pictures are mostly done.
const PAUSE: Duration = Duration::from_millis(400);
/// The primitives that are timed.
const WORK: u64 = 1 << 27;
/// The side of the bake whose time is told.
const SIDE: usize = 2048;

#[derive(Serialize, Deserialize)]
pub(crate) struct Report {
    /// By their names.
    by_node: BTreeMap<String, u64>,
    total: u64,
    seconds: f64,
}

#[derive(Default)]
pub(crate) struct Meter;

impl Task for Meter {
    type Request = Whole;
    type Reply = Result<Report, String>;

    fn run(&mut self, Whole(graph): Whole, job: &dyn Job<Self::Reply>) {
        if job.rest(PAUSE) {
            job.reply(measure(&graph));
        }
    }
}

pub(crate) struct Cost {
    worker: Worker<Whole, Result<Report, String>>,
    graph: Arc<Graph>,
    report: Result<Report, String>,
}

impl Cost {
    pub(crate) fn new(context: &egui::Context) -> Self {
        let worker = Worker::new(context, Meter);
        Self { worker, graph: Arc::default(), report: Err("Measuring…".to_owned()) }
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.worker.is_busy()
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, session: &Session, actions: &mut Actions) {
        if let Some(report) = self.worker.replies().pop() {
            self.report = report;
        }
        let graph = session.scene.opened.clone();
        self.worker.want(hash(Arc::as_ptr(&graph)), || Whole(graph.clone()));
        // Holding it keeps its address from being used again.
        self.graph = graph;
        let Report { by_node, total, seconds } = match &self.report {
            Ok(report) => report,
            Err(message) => {
                ui.weak(message);
                return;
            }
        };
        ui.label(format!("{total} operations a sample"));
        let time = format!(
            "About {:.0} ms to evaluate {SIDE}² on one core. Work that nodes share counts for the first to need it.",
            seconds * 1e3
        );
        ui.label(egui::RichText::new(time).small().weak());

        let copy = |item: Item| self.graph.main.node(session.scene.copy(item.node()?)?);
        let cost = |item| by_node.get(copy(item)?.name()).copied();
        let mut rows: Vec<_> = session
            .board
            .cards
            .values()
            .filter_map(|card| Some((cost(card.item)?, card)))
            .collect();
        rows.sort_by_key(|&(cost, _)| std::cmp::Reverse(cost));
        ui.spacing_mut().item_spacing.y = 2.0;
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, 20.0, rows.len(), |ui, range| {
            for &(cost, card) in &rows[range] {
                let (rect, response) =
                    ui.allocate_exact_size(vec2(ui.available_width(), 20.0), Sense::click());
                let (painter, font) = (ui.painter(), FontId::proportional(12.0));
                let bar =
                    rect.with_max_x(rect.left() + rect.width() * cost as f32 / rows[0].0 as f32);
                painter.rect_filled(
                    bar,
                    3,
                    theme::category(card.category).gamma_multiply(if response.hovered() {
                        0.55
                    } else {
                        0.35
                    }),
                );
                let title =
                    elided(painter, &card.title, font.clone(), theme::TEXT, rect.width() - 60.0);
                paint(painter, rect.left_center() + vec2(6.0, 0.0), Align2::LEFT_CENTER, title);
                let share = format!("{:.1}%", 100.0 * cost as f64 / *total as f64);
                painter.text(
                    rect.right_center() - vec2(6.0, 0.0),
                    Align2::RIGHT_CENTER,
                    &share,
                    font,
                    theme::TEXT,
                );
                if named(response, &format!("{} costs {share}", card.title)).clicked() {
                    actions.push(Action::Reveal {
                        group: session.group().map(str::to_owned),
                        item: card.item,
                    });
                }
            }
        });
    }
}

fn measure(graph: &Graph) -> Result<Report, String> {
    let options = Antialias::Auto.options(&[]);
    let program = graph.compile(&options).map_err(|problems| problems.to_string())?;
    let (sampler, whole) = (Sampler::new(&program), Grid::image(SIDE, SIDE));
    let rows = (WORK / 512 / program.cost().max(1)).clamp(1, 128) as usize;
    let grid = Grid { x: whole.x.part(0, 512), y: whole.y.part(0, rows), ..whole };
    let painter = picture::Painter::new(&sampler, Antialias::Auto, &whole);
    // The first run also plans.
    let runs = (0..3).map(|_| {
        let start = Instant::now();
        painter.planes(&grid);
        start.elapsed().as_secs_f64()
    });
    let seconds =
        runs.fold(f64::INFINITY, f64::min) * whole.samples() as f64 / grid.samples() as f64;
    let costs = program.node_costs();
    let named = graph
        .main
        .nodes()
        .filter_map(|(id, node)| Some((node.name().to_owned(), *costs.get(&id.index())?)));
    Ok(Report { by_node: named.collect(), total: program.cost(), seconds })
}
