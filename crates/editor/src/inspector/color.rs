//! The control for a colour: a swatch that opens a picker, its digits, and an eyedropper.

use std::sync::Arc;

use egui::color_picker::{self, Alpha};
use egui::ecolor::{hsv_from_rgb, rgb_from_hsv};
use egui::{
    Area, Color32, ColorImage, CursorIcon, Event, Id, Key, Order, Popup, PopupCloseBehavior, Sense,
    Ui, ViewportCommand, vec2,
};
use egui_phosphor::regular as icons;
use matgraph::Color;

use crate::theme;
use crate::widgets::{self, Slider};

/// Gives the new colour if it has changed.
pub(super) fn show(ui: &mut Ui, label: &str, color: Color) -> Option<Color> {
    let (mut new, id, [red, green, blue]) = (color, ui.id().with(label), color.rgb);
    let swatch = egui::Button::new("")
        .fill(Color32::from_rgb(red, green, blue))
        .min_size(vec2(38.0, theme::ROW));
    let popup = Popup::menu(&widgets::named(ui.add(swatch), &format!("Pick {label}")))
        .style(|_: &mut egui::Style| {});
    popup
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
        .show(|ui| picker(ui, id, &mut new));
    if widgets::icon_button(ui, icons::EYEDROPPER, &format!("Take {label} from the window"))
        .clicked()
    {
        ui.ctx().send_viewport_cmd(ViewportCommand::Screenshot(Default::default()));
        ui.data_mut(|data| data.insert_temp(id, Dropper::None));
    }
    new.rgb = eyedropper(ui.ctx(), id).unwrap_or(new.rgb);
    let (_, typed) =
        widgets::name_field(ui, label, &color.to_string(), egui::FontId::monospace(12.0));
    let typed =
        typed.and_then(|text| Color::parse(&format!("#{}", text.trim().trim_start_matches('#'))));
    typed.or(Some(new)).filter(|new| *new != color)
}

fn picker(ui: &mut Ui, id: Id, color: &mut Color) {
    ui.set_width(240.0);
    ui.spacing_mut().slider_width = 240.0;
    let mut picked = Color32::from_rgb(color.rgb[0], color.rgb[1], color.rgb[2]);
    if color_picker::color_picker_color32(ui, &mut picked, Alpha::Opaque) {
        color.rgb = [picked.r(), picked.g(), picked.b()];
    }
    // As other programs have them: of the sRGB levels. They are kept, since a grey has no hue of its own.
    let levels = |[hue, saturation, value]: [f64; 3]| {
        rgb_from_hsv(((hue / 360.0) as f32, (saturation / 100.0) as f32, (value / 100.0) as f32))
            .map(|part| (part * 255.0).round() as u8)
    };
    let kept = ui.data(|data| data.get_temp(id)).filter(|&numbers| levels(numbers) == color.rgb);
    let mut numbers = kept.unwrap_or_else(|| {
        let (hue, saturation, value) =
            hsv_from_rgb(color.rgb.map(|level| f32::from(level) / 255.0));
        [hue * 360.0, saturation * 100.0, value * 100.0].map(|part| f64::from(part).round())
    });
    for (part, (label, most)) in
        [("hue", 360.0), ("saturation", 100.0), ("brightness", 100.0)].into_iter().enumerate()
    {
        if (Slider { label, range: (0.0, most), is_whole: true })
            .show(ui, &mut numbers[part])
            .changed()
        {
            numbers[part] = numbers[part].clamp(0.0, most);
            color.rgb = levels(numbers);
            ui.data_mut(|data| data.insert_temp(id, numbers));
        }
    }
}

/// While the eyedropper is in use: a picture of the window, once that has come.
type Dropper = Option<Arc<ColorImage>>;

/// Gives the colour that has been clicked.
fn eyedropper(context: &egui::Context, id: Id) -> Option<[u8; 3]> {
    let kept: Dropper = context.data(|data| data.get_temp(id))?;
    let new = context.input(|input| {
        input.events.iter().find_map(|event| {
            if let Event::Screenshot { image, .. } = event { Some(image.clone()) } else { None }
        })
    });
    let (picture, screen) = (new.or(kept), context.viewport_rect());
    let cover = Area::new(id.with("eyedropper"))
        .order(Order::Foreground)
        .fixed_pos(screen.min)
        .constrain(false);
    let response = cover
        .show(context, |ui| ui.allocate_rect(screen, Sense::click()))
        .inner
        .on_hover_cursor(CursorIcon::Crosshair);
    let under =
        picture.as_ref().zip(context.pointer_latest_pos()).and_then(|(picture, pointer)| {
            let at = pointer * context.pixels_per_point();
            let color = *picture
                .pixels
                .get(at.y as usize * picture.width() + (at.x as usize).min(picture.width() - 1))?;
            context.layer_painter(response.layer_id).circle(
                pointer + vec2(22.0, -22.0),
                13.0,
                color,
                (2.0, theme::TEXT),
            );
            Some([color.r(), color.g(), color.b()])
        });
    let is_over = response.clicked()
        || response.secondary_clicked()
        || context.input(|input| input.key_pressed(Key::Escape));
    context.data_mut(|data| {
        if is_over { data.remove::<Dropper>(id) } else { _ = data.insert_temp(id, picture) }
    });
    under.filter(|_| response.clicked())
}
