//! Colours, type and spacing.

use std::sync::Arc;

use egui::epaint::text::VariationCoords;
use egui::{
    Color32, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, FontTweak, RichText,
    Shadow, Stroke, TextStyle, vec2,
};
use matgraph::nodes::Category;
use matgraph::{Lexeme, Severity};

use crate::scene::Look;

pub(crate) const CANVAS: Color32 = Color32::from_rgb(0x15, 0x17, 0x1b);
pub(crate) const PANEL: Color32 = Color32::from_rgb(0x1e, 0x21, 0x27);
pub(crate) const CARD: Color32 = Color32::from_rgb(0x2a, 0x2e, 0x37);
pub(crate) const RAISED: Color32 = Color32::from_rgb(0x37, 0x3c, 0x48);
pub(crate) const TEXT: Color32 = Color32::from_rgb(0xe2, 0xe5, 0xeb);
pub(crate) const LABEL: Color32 = Color32::from_rgb(0xbd, 0xc4, 0xd0);
pub(crate) const DIM: Color32 = Color32::from_rgb(0x98, 0xa0, 0xae);
pub(crate) const ACCENT: Color32 = Color32::from_rgb(0xff, 0xb4, 0x54);
/// The filled part of a slider, and selected text.
pub(crate) const FILL: Color32 = Color32::from_rgb(0x3b, 0x55, 0x7d);
pub(crate) const ERROR: Color32 = Color32::from_rgb(0xff, 0x6b, 0x6b);
pub(crate) const WARNING: Color32 = Color32::from_rgb(0xe8, 0xcd, 0x5a);
pub(crate) const PARAMETER: Color32 = Color32::from_rgb(0x6f, 0xd3, 0xc0);

/// The height of a control.
pub(crate) const ROW: f32 = 22.0;

/// `None` is a group.
pub(crate) fn category(category: Option<Category>) -> Color32 {
    let [r, g, b] = match category {
        Some(Category::Input) => [0x9a, 0xa3, 0xb5],
        Some(Category::Noise) => [0x55, 0xa3, 0xe8],
        Some(Category::Pattern) => [0xe0, 0x85, 0x5c],
        Some(Category::Shape) => [0xd9, 0xb6, 0x4f],
        Some(Category::Space) => [0xa2, 0x87, 0xe8],
        Some(Category::Math) => [0x52, 0xbd, 0x9c],
        Some(Category::Color) => [0xe5, 0x72, 0xa6],
        Some(Category::Surface) => [0x8a, 0xc4, 0x5e],
        Some(Category::Filter) => [0xd9, 0x6c, 0x6c],
        Some(Category::Material) => [0xc9, 0xa2, 0x7e],
        None => [0x5c, 0xc6, 0xd4],
    };
    Color32::from_rgb(r, g, b)
}

/// The colour of a wire or a socket, and what it carries in words.
pub(crate) fn wire(width: Option<usize>, look: Look) -> (Color32, &'static str) {
    let ([r, g, b], words) = match (width, look) {
        (_, Look::Material) => ([0xe8, 0x96, 0x5a], "a whole material"),
        (_, Look::Normal) => ([0x9c, 0x96, 0xff], "a direction"),
        (Some(1), _) => ([0xa9, 0xb2, 0xc2], "a number"),
        (Some(2), _) => ([0x5f, 0xd0, 0xa8], "a pair"),
        (Some(3), _) => ([0xf0, 0xc8, 0x5a], "a colour or a vector of 3"),
        (Some(_), _) => ([0xf0, 0x8c, 0xb4], "a colour with alpha or a vector of 4"),
        (None, _) => ([0x7c, 0x85, 0x96], "a number, a vector or a colour"),
    };
    (Color32::from_rgb(r, g, b), words)
}

pub(crate) fn lexeme(lexeme: Lexeme) -> Color32 {
    match lexeme {
        Lexeme::Keyword => category(Some(Category::Space)),
        Lexeme::BuiltIn => category(Some(Category::Noise)),
        Lexeme::Number => ACCENT,
        Lexeme::Comment => DIM,
        Lexeme::Plain => TEXT,
    }
}

pub(crate) fn severity(severity: Severity) -> Color32 {
    if severity == Severity::Error { ERROR } else { WARNING }
}

pub(crate) fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("bold".into()))
}

pub(crate) fn icon_font(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("icons".into()))
}

/// One of [`egui_phosphor::regular`]. They have a font of their own, as the text's uses their codes.
pub(crate) fn icon(glyph: &str) -> RichText {
    RichText::new(glyph).font(icon_font(15.0))
}

pub(crate) fn install(context: &egui::Context) {
    context.set_fonts(fonts());
    context.set_theme(egui::Theme::Dark);
    // A typed value is then taken before a click can select another node.
    context.options_mut(|it| it.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses);
    context.global_style_mut(|style| {
        style.text_styles = [
            (TextStyle::Small, FontId::proportional(11.0)),
            (TextStyle::Body, FontId::proportional(13.0)),
            (TextStyle::Button, FontId::proportional(13.0)),
            (TextStyle::Heading, bold(16.0)),
            (TextStyle::Monospace, FontId::monospace(12.0)),
        ]
        .into();
        style.interaction.selectable_labels = false;
        let spacing = &mut style.spacing;
        (spacing.item_spacing, spacing.button_padding) = (vec2(6.0, 6.0), vec2(8.0, 3.0));
        (spacing.interact_size.y, spacing.tooltip_width) = (ROW, 320.0);
        spacing.combo_height = 420.0;
        spacing.window_margin = 14.into();

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) =
            (PANEL, PANEL, CANVAS);
        (visuals.error_fg_color, visuals.warn_fg_color) = (ERROR, WARNING);
        visuals.weak_text_color = Some(DIM);
        visuals.window_stroke = Stroke::new(1.0, RAISED);
        (visuals.window_corner_radius, visuals.menu_corner_radius) = (8.into(), 6.into());
        let shadow =
            Shadow { offset: [0, 6], blur: 20, spread: 0, color: Color32::from_black_alpha(110) };
        (visuals.window_shadow, visuals.popup_shadow) = (shadow, shadow);
        (visuals.selection.bg_fill, visuals.selection.stroke) = (FILL, Stroke::new(1.0, TEXT));
        visuals.slider_trailing_fill = true;
        let widgets = &mut visuals.widgets;
        for (state, fill) in [
            (&mut widgets.noninteractive, PANEL),
            (&mut widgets.inactive, CARD),
            (&mut widgets.hovered, RAISED),
            (&mut widgets.active, FILL),
            (&mut widgets.open, RAISED),
        ] {
            (state.bg_fill, state.weak_bg_fill) = (fill, fill);
            (state.bg_stroke, state.fg_stroke) = (Stroke::NONE, Stroke::new(1.2, TEXT));
            (state.corner_radius, state.expansion) = (CornerRadius::same(4), 0.0);
        }
        widgets.inactive.bg_fill = RAISED;
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, CARD);
    });
}

fn fonts() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    let others = fonts.families[&FontFamily::Proportional].clone();
    let inter = |weight: f32| {
        let tweak =
            FontTweak { coords: VariationCoords::new([(b"wght", weight)]), ..Default::default() };
        FontData::from_static(damascene_fonts_inter::INTER_VARIABLE).tweak(tweak)
    };
    let icons = FontData::from_static(egui_phosphor::Variant::Regular.font_bytes());
    for (name, family, data) in [
        ("text", FontFamily::Proportional, inter(420.0)),
        ("bold", bold(0.0).family, inter(620.0)),
        ("icons", icon_font(0.0).family, icons),
    ] {
        fonts.font_data.insert(name.to_owned(), Arc::new(data));
        fonts
            .families
            .insert(family, [name.to_owned()].into_iter().chain(others.clone()).collect());
    }
    fonts
}
