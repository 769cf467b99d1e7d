//! A panorama as surfaces of each roughness reflect it: the first half of Karis's split sum.
//!
//! Each lobe is importance sampled, with each tap read from the mipmap that matches its solid angle. All
//! texels of a row have the same taps but for a shift, so the directions are worked out once a row.

use std::f32::consts::{PI, TAU};

use glam::Vec3;
use half::f16;
use rayon::prelude::*;

use super::Environment;
use super::environment::{Panorama, WIDTH};
use super::pipelines::{LIGHT_FORMAT, texture};
use crate::Gpu;

/// The taps of each mipmap after the first. Level n has the roughness (n / 6)^1.3, as `shade.wgsl` knows.
const TAPS: [usize; 6] = [16, 64, 192, 512, 1024, 1024];
const LEVEL_POWER: f32 = 1.3;
const IRRADIANCE_WIDTH: usize = 32;

/// An environment's textures.
pub(super) struct Reflections {
    pub(super) levels: wgpu::TextureView,
    pub(super) irradiance: wgpu::TextureView,
}

impl Reflections {
    pub(super) fn new(gpu: &Gpu, environment: &Environment) -> Self {
        let Some(panorama) = &environment.panorama else {
            let [levels, irradiance] = [(); 2]
                .map(|()| upload(gpu, &[Panorama { width: 2, texels: vec![Vec3::ZERO; 2] }]));
            return Self { levels, irradiance };
        };
        let pyramid: Vec<Panorama> =
            std::iter::successors(Some(panorama.clone()), |it| (it.width > 8).then(|| halved(it)))
                .collect();
        let levels = TAPS.into_iter().zip(1..).map(|(taps, level)| {
            let square = (level as f32 / TAPS.len() as f32).powf(4.0 * LEVEL_POWER);
            // GGX with Smith masking, with the eye along the normal.
            convolved(&pyramid, WIDTH >> level, taps, |part| {
                let aligned = (1.0 - part) / (1.0 + (square - 1.0) * part);
                let cosine = 2.0 * aligned - 1.0;
                let masking = 2.0 * cosine
                    / (cosine.abs() + (square + (1.0 - square) * cosine * cosine).sqrt());
                (cosine, masking, square / (4.0 * PI * (aligned * (square - 1.0) + 1.0).powi(2)))
            })
        });
        let matte = convolved(&pyramid, IRRADIANCE_WIDTH, 1024, |part| {
            ((1.0 - part).sqrt(), 1.0, (1.0 - part).sqrt() / PI)
        });
        Self {
            levels: upload(gpu, &[panorama.clone()].into_iter().chain(levels).collect::<Vec<_>>()),
            irradiance: upload(gpu, &[matte]),
        }
    }
}

fn halved(panorama: &Panorama) -> Panorama {
    let width = panorama.width / 2;
    let texel = |index: usize| {
        let (column, row) = (2 * (index % width), 2 * (index / width));
        // Rows nearer a pole cover less of the sphere.
        let weights = [row, row + 1].map(|row| (PI * (row as f32 + 0.5) / width as f32).sin());
        let pair =
            |row: usize| panorama.texels[row * panorama.width + column..][..2].iter().sum::<Vec3>();
        (pair(row) * weights[0] + pair(row + 1) * weights[1]) / (2.0 * (weights[0] + weights[1]))
    };
    Panorama { width, texels: (0..width * width / 2).map(texel).collect() }
}

/// `lobe` takes a number in 0..1 to a tap's cosine from the lobe's axis, its weight and its density.
fn convolved(
    pyramid: &[Panorama],
    width: usize,
    taps: usize,
    lobe: impl Fn(f32) -> (f32, f32, f32) + Sync,
) -> Panorama {
    let mut texels = vec![Vec3::ZERO; width * width / 2];
    texels.par_chunks_mut(width).enumerate().for_each(|(row, texels)| {
        let axis = Panorama::direction([0.5, (2 * row + 1) as f32 / width as f32]);
        let mut total = 0.0;
        for tap in 0..taps {
            let (cosine, weight, density) = lobe((tap as f32 + 0.5) / taps as f32);
            if weight <= 0.0 {
                continue;
            }
            let (across, along) = (tap as f32 * 2.399_963).sin_cos();
            let way = axis * cosine
                + (Vec3::Z * across + axis.cross(Vec3::Z) * along)
                    * (1.0 - cosine * cosine).max(0.0).sqrt();
            let wanted = TAU * (taps as f32 * density).sqrt();
            let source = pyramid
                .iter()
                .find(|it| it.width as f32 <= wanted)
                .unwrap_or(&pyramid[pyramid.len() - 1]);
            let last_row = source.width / 2 - 1;
            let down = (way.y.clamp(-1.0, 1.0).acos() / TAU * source.width as f32 - 0.5)
                .clamp(0.0, last_row as f32);
            let rows = [down as usize, (down as usize + 1).min(last_row)]
                .map(|row| &source.texels[row * source.width..][..source.width]);
            let shift = (1.0 + way.z.atan2(way.x) / TAU) * source.width as f32 - 0.5;
            for (column, texel) in texels.iter_mut().enumerate() {
                let place = shift + (column as f32 + 0.5) * source.width as f32 / width as f32;
                let [left, right] = [0, 1].map(|next| (place as usize + next) & (source.width - 1));
                let [above, below] =
                    rows.map(|row| row[left].lerp(row[right], place - place as usize as f32));
                *texel += above.lerp(below, down - down as usize as f32) * weight;
            }
            total += weight;
        }
        texels.iter_mut().for_each(|texel| *texel /= total);
    });
    Panorama { width, texels }
}

fn upload(Gpu { device, queue }: &Gpu, levels: &[Panorama]) -> wgpu::TextureView {
    let width = levels[0].width as u32;
    let view = texture(
        device,
        [width, width / 2],
        LIGHT_FORMAT,
        levels.len() as u32,
        wgpu::TextureUsages::COPY_DST,
    );
    for (mip_level, level) in (0..).zip(levels) {
        let halves = level.texels.iter().map(|texel| {
            texel.min(Vec3::splat(f16::MAX.into())).extend(1.0).to_array().map(f16::from_f32)
        });
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(8 * level.width as u32),
            ..Default::default()
        };
        let destination =
            wgpu::TexelCopyTextureInfo { mip_level, ..view.texture().as_image_copy() };
        let size = view.texture().size().mip_level_size(mip_level, wgpu::TextureDimension::D2);
        queue.write_texture(
            destination,
            bytemuck::cast_slice(&halves.collect::<Vec<_>>()),
            layout,
            size,
        );
    }
    view
}
