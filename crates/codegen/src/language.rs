//! How the languages differ in their types and statements. `expression` has the rest.

/// A shading language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// The WebGPU Shading Language.
    Wgsl,
    /// GLSL 3.30 and later.
    Glsl,
    /// GLSL ES 3.00 and later, as in WebGL 2.
    GlslEs,
    /// HLSL for shader model 4 and later.
    Hlsl,
    /// The Metal Shading Language.
    Msl,
    /// Godot 4's shading language.
    Godot,
}

/// The parts of a vector.
pub(crate) const PARTS: [&str; 4] = matgraph::Wire::PARTS;

impl Language {
    /// WGSL has a grammar of its own, and all others have C's.
    pub(crate) fn is_like_c(self) -> bool {
        self != Self::Wgsl
    }

    /// What must come before any declaration.
    pub(crate) fn preamble(self) -> &'static str {
        match self {
            Self::Wgsl | Self::Glsl | Self::Hlsl | Self::Godot => "",
            // The hashes need all 32 bits, which a phone gives only when asked.
            Self::GlslEs => "precision highp float;\nprecision highp int;\n\n",
            Self::Msl => "#include <metal_stdlib>\nusing namespace metal;\n\n",
        }
    }

    /// The type of a value with this many floats.
    pub(crate) fn float_type(self, width: usize) -> &'static str {
        let types = match self {
            Self::Wgsl => ["f32", "vec2f", "vec3f", "vec4f"],
            Self::Glsl | Self::GlslEs | Self::Godot => ["float", "vec2", "vec3", "vec4"],
            Self::Hlsl | Self::Msl => ["float", "float2", "float3", "float4"],
        };
        types[width - 1]
    }

    pub(crate) fn scalar_type(self, is_word: bool) -> &'static str {
        match is_word {
            false => self.float_type(1),
            true if self.is_like_c() => "uint",
            true => "u32",
        }
    }

    pub(crate) fn integer_type(self) -> &'static str {
        if self.is_like_c() { "int" } else { "i32" }
    }

    /// A name with its type, as an argument or a field.
    pub(crate) fn typed(self, name: &str, kind: &str) -> String {
        if self.is_like_c() { format!("{kind} {name}") } else { format!("{name}: {kind}") }
    }

    /// Names a value.
    pub(crate) fn binding(self, name: &str, kind: &str, value: &str) -> String {
        format!("{} {name} = {value};", if self.is_like_c() { kind } else { "let" })
    }

    /// Declares a variable.
    pub(crate) fn variable(self, name: &str, kind: &str, initial: &str) -> String {
        format!("{} {name} = {initial};", if self.is_like_c() { kind } else { "var" })
    }

    /// Declares a struct variable whose fields are yet to be set.
    pub(crate) fn blank(self, name: &str, kind: &str) -> String {
        format!("{}{};", if self.is_like_c() { "" } else { "var " }, self.typed(name, kind))
    }

    /// Opens a conditional block.
    pub(crate) fn conditional(self, condition: &str) -> String {
        if self.is_like_c() { format!("if ({condition}) {{") } else { format!("if {condition} {{") }
    }

    /// Opens a loop that counts from 0.
    pub(crate) fn counted_loop(self, counter: &str, turns: u32) -> String {
        let start = self.variable(counter, self.integer_type(), "0");
        format!("for ({start} {counter} < {turns}; {counter}++) {{")
    }

    /// A whole function. Each argument is a name and a type.
    pub(crate) fn function(
        self,
        name: &str,
        arguments: &[(&str, &str)],
        result: &str,
        body: &str,
    ) -> String {
        let arguments: Vec<_> =
            arguments.iter().map(|(name, kind)| self.typed(name, kind)).collect();
        let arguments = arguments.join(", ");
        let signature = match self {
            Self::Wgsl => format!("fn {name}({arguments}) -> {result}"),
            Self::Glsl | Self::GlslEs | Self::Hlsl | Self::Godot => {
                format!("{result} {name}({arguments})")
            }
            // Several of a program's files may include the library.
            Self::Msl => format!("inline {result} {name}({arguments})"),
        };
        format!("{signature} {{\n{body}}}\n\n")
    }

    /// What ends a struct's field, and what ends the struct.
    pub(crate) fn struct_endings(self) -> [&'static str; 2] {
        if self.is_like_c() { [";", "};"] } else { [",", "}"] }
    }
}
