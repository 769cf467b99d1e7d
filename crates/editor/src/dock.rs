//! The panes of an open document, which can be dragged into any arrangement.

use std::path::PathBuf;

use egui::{Color32, Frame, RichText, ScrollArea, Stroke, Ui, Visuals};
use egui_tiles::{
    Behavior, Linear, LinearDir, SimplificationOptions, TabState, Tile, TileId, Tiles, Tree,
    UiResponse,
};
use matgraph_gpu::render::Shape;

use crate::action::Actions;
use crate::canvas::Canvas;
use crate::inspector::{Inspector, parameters};
use crate::preview::Thumbnails;
use crate::session::Session;
use crate::theme;
use crate::views::{Cost, Flat, Graphics, Library, Lit, Shader, Variations};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Pane {
    Graph,
    Lit,
    Flat,
    Shader,
    Cost,
    Variations,
    Inspector,
    Parameters,
    Library,
}

/// Previews on the left, settings on the right, and the graph between them.
pub(crate) fn usual_arrangement() -> Tree<Pane> {
    let mut tiles = Tiles::default();
    let [lit, flat, graph, settings, library] = [
        &[Pane::Lit][..],
        &[Pane::Flat, Pane::Variations, Pane::Shader, Pane::Cost],
        &[Pane::Graph],
        &[Pane::Inspector, Pane::Parameters],
        &[Pane::Library],
    ]
    .map(|panes| {
        let tabs = panes.iter().map(|&pane| tiles.insert_pane(pane)).collect();
        tiles.insert_tab_tile(tabs)
    });
    let left = tiles.insert_vertical_tile(vec![lit, flat]);
    let right =
        tiles.insert_container(Linear::new_binary(LinearDir::Vertical, [settings, library], 0.68));
    let mut row = Linear::new(LinearDir::Horizontal, vec![left, graph, right]);
    [(left, 0.72), (graph, 1.6), (right, 0.68)]
        .into_iter()
        .for_each(|(tile, share)| row.shares.set_share(tile, share));
    Tree::new("dock", tiles.insert_container(row), tiles)
}

/// Whether a stored arrangement still has every pane.
pub(crate) fn is_whole(tree: &Tree<Pane>) -> bool {
    let has = |tile: &Tile<Pane>| {
        if let Tile::Pane(pane) = tile { tree.tiles.find_pane(pane).is_some() } else { true }
    };
    tree.root().is_some() && usual_arrangement().tiles.tiles().all(has)
}

/// Brings a pane's tab to the front.
pub(crate) fn reveal(tree: &mut Tree<Pane>, pane: Pane) {
    tree.make_active(|_, tile| *tile == Tile::Pane(pane));
}

pub(crate) struct Panes {
    pub(crate) canvas: Canvas,
    pub(crate) flat: Flat,
    pub(crate) inspector: Inspector,
    pub(crate) lit: Lit,
    variations: Variations,
    shader: Shader,
    cost: Cost,
    library: Library,
    thumbnails: Thumbnails,
}

impl Panes {
    pub(crate) fn new(context: &egui::Context, graphics: &Graphics, shape: Shape) -> Self {
        Self {
            canvas: Canvas::new(),
            flat: Flat::new(context),
            inspector: Inspector::default(),
            lit: Lit::new(context, graphics, shape),
            variations: Variations::default(),
            shader: Shader::new(context),
            cost: Cost::new(context),
            library: Library::new(context),
            thumbnails: Thumbnails::new(context),
        }
    }

    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        tree: &mut Tree<Pane>,
        (session, folders): (&Session, &[PathBuf]),
        actions: &mut Actions,
    ) {
        self.thumbnails.receive(ui.ctx());
        tree.ui(&mut Showing { panes: self, session, folders, actions }, ui);
        self.thumbnails.order();
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.flat.is_busy()
            || self.lit.is_busy()
            || self.shader.is_busy()
            || self.cost.is_busy()
            || self.library.is_busy()
            || self.thumbnails.is_busy()
    }
}

struct Showing<'a> {
    panes: &'a mut Panes,
    session: &'a Session,
    folders: &'a [PathBuf],
    actions: &'a mut Actions,
}

impl Behavior<Pane> for Showing<'_> {
    fn pane_ui(&mut self, ui: &mut Ui, _: TileId, pane: &mut Pane) -> UiResponse {
        let Self { panes, session, folders, actions } = self;
        ui.painter().rect_filled(ui.max_rect(), 0, theme::PANEL);
        ui.shrink_clip_rect(ui.max_rect());
        let padded = Frame::new().inner_margin(10);
        let mut scrolled = |ui: &mut Ui, contents: &mut dyn FnMut(&mut Ui, &mut Actions)| {
            ScrollArea::vertical()
                .auto_shrink(false)
                .show(ui, |ui| padded.show(ui, |ui| contents(ui, actions)));
        };
        match pane {
            Pane::Inspector => scrolled(ui, &mut |ui, actions| {
                panes.inspector.show(ui, session, &mut panes.thumbnails, actions)
            }),
            Pane::Parameters => {
                scrolled(ui, &mut |ui, actions| _ = parameters::show(ui, session, actions))
            }
            Pane::Graph => panes.canvas.show(ui, session, &mut panes.thumbnails, actions),
            Pane::Lit => panes.lit.show(ui, session, actions),
            Pane::Variations => {
                _ = padded.show(ui, |ui| {
                    panes.variations.show(ui, session, &mut panes.thumbnails, actions)
                })
            }
            Pane::Flat => panes.flat.show(ui, session),
            Pane::Shader => panes.shader.show(ui, session, actions),
            Pane::Cost => _ = padded.show(ui, |ui| panes.cost.show(ui, session, actions)),
            Pane::Library => {
                _ = padded.show(ui, |ui| {
                    panes.library.show(ui, (session, folders), &mut panes.thumbnails, actions)
                })
            }
        }
        UiResponse::None
    }

    fn tab_title_for_pane(&mut self, pane: &Pane) -> egui::WidgetText {
        let title = match pane {
            Pane::Lit => "3D".to_owned(),
            Pane::Flat => "2D".to_owned(),
            _ => format!("{pane:?}"),
        };
        RichText::new(title).font(theme::bold(12.0)).into()
    }

    fn simplification_options(&self) -> SimplificationOptions {
        SimplificationOptions { all_panes_must_have_tabs: true, ..Default::default() }
    }

    fn gap_width(&self, _: &egui::Style) -> f32 {
        2.0
    }

    fn min_size(&self) -> f32 {
        140.0
    }

    fn tab_bar_height(&self, _: &egui::Style) -> f32 {
        26.0
    }

    fn tab_title_spacing(&self, _: &Visuals) -> f32 {
        12.0
    }

    fn tab_bar_color(&self, _: &Visuals) -> Color32 {
        theme::CANVAS
    }

    fn tab_outline_stroke(&self, _: &Visuals, _: &Tiles<Pane>, _: TileId, _: &TabState) -> Stroke {
        Stroke::NONE
    }

    fn tab_bar_hline_stroke(&self, _: &Visuals) -> Stroke {
        Stroke::NONE
    }

    fn tab_text_color(&self, _: &Visuals, _: &Tiles<Pane>, _: TileId, state: &TabState) -> Color32 {
        if state.active { theme::TEXT } else { theme::DIM }
    }
}
