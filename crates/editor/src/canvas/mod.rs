//! The node canvas.

mod drag;
mod find;
mod list;
mod minimap;
mod paint;
mod search;
mod stage;
mod wires;

use egui::{
    Align, Key, Layout, PointerButton, Popup, Pos2, Rect, Response, RichText, Ui, Vec2, vec2,
};
use egui_phosphor::regular as icons;
use rustc_hash::FxHashMap;

use crate::action::{Action, Actions, Addition};
use crate::command::Command;
use crate::document::{Attach, Edit, Item, Source, measure};
use crate::preview::Thumbnails;
use crate::session::Session;
use crate::{theme, widgets};
use drag::Drag;
use find::Find;
pub(crate) use search::Entry;
use search::Search;
use stage::{Camera, Hit, Stage};

/// The least zoom at which a network is first shown, at which its cards can be read.
const FIRST_ZOOM: f32 = 0.75;

/// What a card's menu offers.
const MENU: [Command; 11] = {
    use Command::*;
    [Rename, Mute, Duplicate, Copy, Cut, Group, Enter, Ungroup, AddFrame, Dissolve, Delete]
};

pub(crate) struct Canvas {
    /// By group. One that is missing will show everything.
    cameras: FxHashMap<Option<String>, Camera>,
    view: Rect,
    pointer: Option<Pos2>,
    drag: Option<Drag>,
    search: Option<Search>,
    find: Option<Find>,
    /// What the open menu is about.
    menu: Hit,
}

impl Canvas {
    pub(crate) fn new() -> Self {
        let view = Rect::from_min_size(Pos2::ZERO, vec2(800.0, 600.0));
        Self {
            cameras: FxHashMap::default(),
            view,
            pointer: None,
            drag: None,
            search: None,
            find: None,
            menu: Hit::Nothing,
        }
    }

    fn camera(&mut self, session: &Session) -> &mut Camera {
        self.cameras.entry(session.group().map(str::to_owned)).or_insert_with(|| {
            let (layout, board) = (session.layout(), &session.board);
            let bounds = layout.bounds(board, &layout.items(board)).unwrap_or(Rect::ZERO);
            let mut camera = Camera::fitting(bounds, self.view.size());
            if camera.zoom < FIRST_ZOOM {
                // The part that leads to the outputs.
                let seen = (self.view.size() - Vec2::splat(48.0)) / FIRST_ZOOM;
                let outputs = layout.rect(board, Item::Outputs).unwrap_or(bounds).center();
                let room = (0.5 * (bounds.size() - seen)).max(Vec2::ZERO);
                camera = Camera {
                    center: outputs.clamp(bounds.center() - room, bounds.center() + room),
                    zoom: FIRST_ZOOM,
                };
            }
            if session.network().nodes().len() == 0 {
                // Leaves room for the nodes to come.
                camera.center.x -=
                    (0.5 * self.view.width() - measure::WIDTH).max(0.0) / camera.zoom;
            }
            camera
        })
    }

    /// Shows some items, or with none, everything.
    pub(crate) fn fit(&mut self, session: &Session, items: &[Item]) {
        let (group, all) =
            (session.group().map(str::to_owned), session.layout().items(&session.board));
        let items =
            if items.is_empty() && session.network().nodes().len() > 0 { &all } else { items };
        match session.layout().bounds(&session.board, items) {
            Some(bounds) => self.cameras.insert(group, Camera::fitting(bounds, self.view.size())),
            None => self.cameras.remove(&group),
        };
    }

    /// Where on the canvas something new should go: under the pointer, or else in the middle.
    pub(crate) fn place(&mut self, session: &Session) -> Pos2 {
        let (view, pointer) = (self.view, self.pointer);
        self.camera(session).to_layout(view, pointer.unwrap_or(view.center()))
    }

    pub(crate) fn has_pointer(&self) -> bool {
        self.pointer.is_some()
    }

    pub(crate) fn open_find(&mut self, session: &Session) {
        self.find = Some(Find::new(session, self.view.center_top() + vec2(-160.0, 16.0)));
    }

    pub(crate) fn open_search(&mut self, session: &Session, attach: Option<Attach>) {
        let screen = self.pointer.unwrap_or(self.view.center() - Vec2::splat(150.0));
        let (view, camera) = (self.view.shrink(12.0), *self.camera(session));
        let visible =
            Rect::from_min_max(camera.to_layout(view, view.min), camera.to_layout(view, view.max));
        self.search = Some(Search::new(session, screen, self.place(session), visible, attach));
    }

    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        thumbnails: &mut Thumbnails,
        actions: &mut Actions,
    ) {
        toolbar(ui, session, actions);
        let response = widgets::rest_of_pane(ui, "Canvas");
        let view = response.rect;
        let pointer = ui.input(|input| input.pointer.latest_pos());
        (self.view, self.pointer) = (view, pointer.filter(|_| response.contains_pointer()));

        let camera = self.steer(session, &response);
        let stage = Stage::new(session, view, camera, self.drag.as_ref().and_then(Drag::expanded));
        if let Some(pointer) = pointer {
            self.follow(&stage, &response, pointer, actions);
            self.click(&stage, &response, pointer, actions);
        }
        let carried = response.dnd_hover_payload::<Addition>().zip(self.pointer);
        let under = carried.and_then(|(_, at)| stage.wire_near(at, 16.0)).map(|(sink, _)| sink);
        if let Some(addition) = response.dnd_release_payload::<Addition>() {
            let at = self.place(session) - 0.5 * vec2(measure::WIDTH, measure::HEADER);
            actions.push(Action::Add(
                Addition::clone(&addition),
                Some(at),
                under.clone().map(Attach::Within),
            ));
        }

        let (painter, drag) = (ui.painter_at(view), self.drag.as_ref());
        let (lifted, marked) =
            (drag.and_then(Drag::lifted), drag.map_or(under.as_slice(), Drag::marked));
        stage.paint_backdrop(&painter);
        stage.paint_wires(ui, &painter, lifted, marked, false);
        for card in &stage.cards {
            stage.paint_card(ui, card, thumbnails);
        }
        stage.paint_wires(ui, &painter, lifted, marked, true);
        if let Some((drag, pointer)) = drag.zip(pointer) {
            drag.paint(&stage, &painter, pointer);
        }
        if session.network().nodes().len() == 0 && self.search.is_none() {
            let hint = "Right-click to add a node, or drag one in from the library.";
            widgets::placard(ui, view.with_max_x(view.right() - 1.5 * measure::WIDTH), hint);
        }
        if let Some(search) = &self.search {
            search.paint_wire(&stage, &painter);
        }
        if let Some(center) = minimap::show(ui, &stage) {
            self.camera(session).center = center;
            ui.ctx().request_repaint();
        }
        self.search.take_if(|search| !search.show(ui.ctx(), actions));
        self.find.take_if(|find| !find.show(ui.ctx(), actions));
    }

    /// Pans and zooms.
    fn steer(&mut self, session: &Session, response: &Response) -> Camera {
        let (zoom, mut pan) = widgets::scrolling(response);
        let (view, offset) =
            (self.view, self.pointer.map_or(Vec2::ZERO, |at| at - self.view.center()));
        match (&self.drag, response.interact_pointer_pos()) {
            (Some(Drag::Pan), _) => pan += response.drag_delta(),
            // Dragging against the edge goes on past it.
            (Some(_), Some(at)) if !view.shrink(8.0).contains(at) => {
                let push =
                    (view.shrink(8.0).clamp(at) - at).clamp(Vec2::splat(-40.0), Vec2::splat(40.0));
                pan += push * 20.0 * response.ctx.input(|input| input.stable_dt.min(0.05));
                response.ctx.request_repaint();
            }
            _ => {}
        }
        let camera = self.camera(session);
        camera.zoom_about(zoom, offset);
        camera.center -= pan / camera.zoom;
        *camera
    }

    fn follow(&mut self, stage: &Stage, response: &Response, pointer: Pos2, actions: &mut Actions) {
        let (modifiers, origin, escape) = response.ctx.input(|input| {
            (input.modifiers, input.pointer.press_origin(), input.key_pressed(Key::Escape))
        });
        if response.drag_started() {
            self.drag = Some(match response.dragged_by(PointerButton::Primary) && !modifiers.alt {
                true => Drag::start(
                    stage,
                    origin.unwrap_or(pointer),
                    modifiers.shift || modifiers.command,
                    actions,
                ),
                false if modifiers.command && response.dragged_by(PointerButton::Secondary) => {
                    Drag::knife(origin.unwrap_or(pointer))
                }
                false => Drag::Pan,
            });
        }
        let Some(mut drag) = self.drag.take().filter(|_| !escape) else { return };
        drag.update(stage, pointer, actions);
        if response.dragged() {
            self.drag = Some(drag);
        } else if let Some(attach) = drag.finish(actions) {
            self.open_search(stage.session, Some(attach));
        }
    }

    fn click(&mut self, stage: &Stage, response: &Response, pointer: Pos2, actions: &mut Actions) {
        let session = stage.session;
        if response.clicked() || response.secondary_clicked() {
            self.menu = stage.hit(pointer);
            let item = if let Hit::Item(item) = self.menu {
                Some(item)
            } else {
                stage.card_at(pointer).map(|card| card.item)
            };
            let adds = response.ctx.input(|input| input.modifiers.shift || input.modifiers.command);
            let mut selection = session.selection().to_vec();
            match item {
                Some(item) if stage.is_selected(item) && response.secondary_clicked() => {}
                Some(item) if stage.is_selected(item) && adds => {
                    selection.retain(|&other| other != item)
                }
                _ if adds => selection.extend(item),
                _ => selection = Vec::from_iter(item),
            }
            actions.push(match &self.menu {
                Hit::Wire(sink, _) | Hit::Dot(sink, _) => Action::SelectWire(sink.clone()),
                _ => Action::Select(selection),
            });
            if let Hit::Source(Source::Node(id, output)) = &self.menu {
                actions.push(Action::View(*id, output.clone()));
            }
        }
        match &self.menu {
            Hit::Nothing if response.secondary_clicked() || response.double_clicked() => {
                self.open_search(session, None)
            }
            Hit::Dot(sink, number) if response.double_clicked() => {
                actions.edit(drag::rerouted(session, sink, |dots| {
                    _ = dots.drain(*number..(number + 1).min(dots.len()))
                }))
            }
            Hit::Wire(sink, _) if response.double_clicked() => {
                self.open_search(session, Some(Attach::Within(sink.clone())))
            }
            Hit::Item(_) if response.double_clicked() => {
                actions.command(if session.selected_group().is_some() {
                    Command::Enter
                } else {
                    Command::Rename
                });
            }
            Hit::Nothing => {}
            _ => _ = Popup::context_menu(response).show(|ui| self.menu_items(ui, session, actions)),
        }
    }

    fn menu_items(&mut self, ui: &mut Ui, session: &Session, actions: &mut Actions) {
        let (Hit::Wire(sink, _) | Hit::Dot(sink, _)) = self.menu.clone() else {
            let commands = MENU.into_iter().filter(|command| command.is_enabled(Some(session)));
            return commands.for_each(|command| command.menu_item(ui, Some(session), actions));
        };
        if ui.button("Insert a node…").clicked() {
            self.pointer = Some(ui.min_rect().min);
            self.open_search(session, Some(Attach::Within(sink)));
        } else if session.layout().routes.contains_key(&sink)
            && ui.button("Remove its reroute dots").clicked()
        {
            actions.edit(Edit::Route(sink, Vec::new()));
        } else if ui.button("Disconnect").clicked() {
            actions.edit(Edit::Set(sink, None));
        }
    }
}

/// The way into the group in view, and the commonest commands.
fn toolbar(ui: &mut Ui, session: &Session, actions: &mut Actions) {
    egui::Frame::new().fill(theme::PANEL).inner_margin(vec2(6.0, 4.0)).show(ui, |ui| {
        ui.horizontal(|ui| {
            if widgets::named(ui.button((theme::icon(icons::PLUS), "Add node")), "Add node")
                .clicked()
            {
                actions.command(Command::AddNode);
            }
            let title = session.graph().name.as_deref().unwrap_or("Material");
            let depth = session.path().count();
            for (index, name) in
                [title].into_iter().chain(session.path()).enumerate().filter(|_| depth > 0)
            {
                if index > 0 {
                    ui.label(theme::icon(icons::CARET_RIGHT).weak());
                }
                if index == depth {
                    ui.label(
                        RichText::new(name).font(theme::bold(13.0)).color(theme::category(None)),
                    );
                } else if ui.selectable_label(false, name).clicked() {
                    actions.push(Action::Leave(index));
                }
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                for (glyph, name, command) in [
                    (icons::CORNERS_OUT, "Show everything", Command::Fit),
                    (icons::TREE_STRUCTURE, "Arrange", Command::Arrange),
                ] {
                    if widgets::icon_button(ui, glyph, name).clicked() {
                        actions.command(command);
                    }
                }
            });
        });
    });
    ui.add_space(-ui.spacing().item_spacing.y);
}
