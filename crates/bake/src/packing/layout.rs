//! Which part of which output goes where in an engine's textures.

use matgraph::material::{self, Content};

/// An engine's conventions for textures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Preset {
    /// Occlusion, roughness and metallic in one map, `orm`, and normals with green up.
    Gltf,
    /// As glTF.
    Godot,
    /// As glTF, with `depth`, 1 − height, in place of `height`.
    Bevy,
    /// Metallic, occlusion and, in alpha, smoothness in one map, `mask`.
    Unity,
    /// As glTF, with green down.
    Unreal,
}

/// The bits in each channel of a map of whole numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// 256 levels.
    Eight,
    /// 65,536 levels.
    Sixteen,
}

/// One image of a material.
#[derive(Clone, Debug, PartialEq)]
pub struct Texture {
    /// What its file is called after the graph's name.
    pub name: String,
    /// What its values mean.
    pub content: Content,
    /// The precision that suits it.
    pub depth: Depth,
    /// From one to four.
    pub channels: Vec<Channel>,
}

/// A channel of a [`Texture`], whose linear value is `offset` + `scale` × the source.
#[derive(Clone, Debug, PartialEq)]
pub struct Channel {
    /// An output and the number of one of its parts. Without one, the value is `offset`.
    pub source: Option<(String, usize)>,
    /// Multiplies the source.
    pub scale: f32,
    /// Is added after that.
    pub offset: f32,
}

impl Preset {
    /// Every preset.
    pub const ALL: [Self; 5] = [Self::Gltf, Self::Godot, Self::Bevy, Self::Unity, Self::Unreal];

    /// Its name on the command line.
    pub const fn keyword(self) -> &'static str {
        match self {
            Self::Gltf => "gltf",
            Self::Godot => "godot",
            Self::Bevy => "bevy",
            Self::Unity => "unity",
            Self::Unreal => "unreal",
        }
    }

    /// The textures of a material with these outputs, each given with its number of parts.
    ///
    /// `albedo` and the packed map are always there, with the defaults for what is missing.
    /// Outputs that the engine has no convention for are [plain](Texture::plain).
    pub fn textures(self, outputs: &[(&str, usize)]) -> Vec<Texture> {
        let find = |name: &str, part: usize| {
            let has_part = outputs.iter().any(|&(output, parts)| output == name && part < parts);
            has_part.then(|| Channel::of(name, part))
        };
        let or = |name, part| {
            find(name, part).unwrap_or(Channel::constant(material::default(name, part)))
        };
        let texture = |name: &str, content, channels| Texture {
            name: name.to_owned(),
            content,
            depth: Depth::Eight,
            channels,
        };
        let alpha = material::ALPHA.into_iter().find_map(|(name, part)| find(name, part));
        let color = (0..3).map(|part| or("albedo", part)).chain(alpha).collect();
        let [ao, roughness, metallic] = ["ao", "roughness", "metallic"].map(|name| or(name, 0));
        let (packed, channels) = match self {
            Self::Unity => {
                ("mask", vec![metallic, ao, Channel::constant(0.0), roughness.inverted()])
            }
            Self::Gltf | Self::Godot | Self::Bevy | Self::Unreal => {
                ("orm", vec![ao, roughness, metallic])
            }
        };
        let others = outputs.iter().filter_map(|&(name, parts)| match (name, self) {
            ("albedo" | "opacity" | "ao" | "roughness" | "metallic", _) => None,
            ("height", Self::Bevy) => {
                Some(texture("depth", Content::Data, vec![Channel::of(name, 0).inverted()]))
            }
            ("normal", Self::Unreal) => {
                let mut normal = Texture::plain(name, parts);
                normal.channels[1] = normal.channels[1].clone().inverted();
                Some(normal)
            }
            _ => Some(Texture::plain(name, parts)),
        });
        let always = [
            texture("albedo", Content::Color, color),
            texture(packed, Content::Fractions, channels),
        ];
        always.into_iter().chain(others).collect()
    }
}

impl Depth {
    /// Every depth.
    pub const ALL: [Self; 2] = [Self::Eight, Self::Sixteen];

    /// Its name on the command line.
    pub const fn keyword(self) -> &'static str {
        match self {
            Self::Eight => "8",
            Self::Sixteen => "16",
        }
    }
}

impl Texture {
    /// An output with this many parts, in a texture of its own.
    pub fn plain(output: &str, parts: usize) -> Self {
        let content = Content::of(output);
        let channel = |part| match content {
            Content::Normal => Channel { scale: 0.5, offset: 0.5, ..Channel::of(output, part) },
            _ => Channel::of(output, part),
        };
        Self {
            name: output.to_owned(),
            content,
            depth: if content == Content::Data { Depth::Sixteen } else { Depth::Eight },
            channels: (0..parts).map(channel).collect(),
        }
    }

    /// The output behind each channel that has one.
    pub fn outputs(&self) -> impl Iterator<Item = &str> {
        self.channels.iter().filter_map(|channel| Some(channel.source.as_ref()?.0.as_str()))
    }

    /// Makes every channel take its source's `low` for 0 and its `high` for 1.
    pub fn fit(&mut self, [low, high]: [f32; 2]) {
        for channel in &mut self.channels {
            channel.scale /= high - low;
            channel.offset -= channel.scale * low;
        }
    }
}

impl Channel {
    /// One part of an output, as it is.
    pub fn of(output: &str, part: usize) -> Self {
        Self { source: Some((output.to_owned(), part)), scale: 1.0, offset: 0.0 }
    }

    fn constant(value: f32) -> Self {
        Self { source: None, scale: 0.0, offset: value }
    }

    fn inverted(self) -> Self {
        Self { scale: -self.scale, offset: 1.0 - self.offset, ..self }
    }
}
