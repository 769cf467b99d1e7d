//! The words that a language keeps for itself.

use crate::Language;

/// The keywords and reserved words of the WGSL specification.
const WGSL: &str = "abstract active alias alignas alignof as asm asm_fragment async attribute auto \
    await become break case cast catch class co_await co_return co_yield coherent column_major \
    common compile compile_fragment concept const const_assert const_cast consteval constexpr \
    constinit continue continuing crate debugger decltype default delete demote demote_to_helper \
    diagnostic discard do dynamic_cast else enable enum explicit export extends extern external \
    fallthrough false filter final finally fn for friend from fxgroup get goto groupshared highp \
    if impl implements import inline instanceof interface layout let loop lowp macro macro_rules \
    match mediump meta mod module move mut mutable namespace new nil noexcept noinline \
    nointerpolation non_coherent noncoherent noperspective NULL null nullptr of operator override \
    package packoffset partition pass patch pixelfragment precise precision premerge priv \
    protected pub public readonly ref regardless register reinterpret_cast require requires \
    resource restrict return Self self set shared sizeof smooth snorm static static_assert \
    static_cast std struct subroutine super switch target template this thread_local throw trait \
    true try type typedef typeid typename typeof union unless unorm unsafe unsized use using var \
    varying virtual volatile wgsl where while with writeonly yield";

/// Kept by all of the languages that follow C, or by so many that a list each is not worth it.
const C: &str = "asm bool break case cast class const continue default discard do double else enum \
    extern false float for goto half if in inline inout int long namespace out public return sampler short signed \
    sizeof static struct switch template this true typedef uint uniform union unsigned using void \
    volatile while";

const CPLUSPLUS: &str = "alignas alignof and and_eq auto bitand bitor catch char char16_t char32_t \
    compl const_cast constexpr decltype delete dynamic_cast explicit export friend mutable new \
    noexcept not not_eq nullptr operator or or_eq private protected register reinterpret_cast \
    static_assert static_cast thread_local throw try typeid typename typeof virtual wchar_t xor xor_eq";

/// `length` is a method there, and three.js defines the last two as macros.
const GLSL: &str = "active atomic_uint attribute buffer centroid coherent common external filter \
    fixed flat highp input interface invariant layout length lowp mediump noinline noperspective \
    output packed partition patch precise precision readonly resource restrict row_major sample \
    shared smooth subroutine superp varying writeonly texture2D textureCube";

const HLSL: &str = "asm_fragment cbuffer centroid column_major compile compile_fragment dword \
    fxgroup globallycoherent groupshared indices interface line lineadj linear matrix \
    nointerpolation noperspective packoffset pass payload pixelfragment point precise primitives \
    row_major sample shared snorm stateblock stateblock_state string tbuffer technique technique10 \
    technique11 texture triangle triangleadj unorm vector vertexfragment vertices BlendState Buffer \
    ByteAddressBuffer ComputeShader ConstantBuffer DepthStencilState DepthStencilView DomainShader \
    GeometryShader HullShader InputPatch LineStream OutputPatch PixelShader PointStream \
    RasterizerState RenderTargetView SamplerComparisonState SamplerState StructuredBuffer \
    AppendStructuredBuffer ConsumeStructuredBuffer TriangleStream VertexShader pixelshader vertexshader \
    CompileShader sampler_state";

/// FXC takes these for keywords in any mix of capitals.
const HLSL_ANY_CASE: &str = "asm decl pass technique string";

const MSL: &str = "assert constant device fragment kernel object_data ray_data thread threadgroup \
    threadgroup_imageblock vertex";

/// Its keywords, its stages and its functions.
const GODOT: &str = "color_conversion_disabled flat global group_uniforms highp instance \
    instance_index lowp mediump precision render_mode shader_type smooth source_color stencil_mode \
    varying vertex fragment light abs acos acosh all any asin asinh atan atanh bitCount \
    bitfieldExtract bitfieldInsert bitfieldReverse ceil clamp cos cosh cross dFdx dFdxCoarse dFdxFine \
    dFdy dFdyCoarse dFdyFine degrees determinant distance dot equal exp exp2 faceforward findLSB \
    findMSB floatBitsToInt floatBitsToUint floor fma fract frexp fwidth fwidthCoarse fwidthFine \
    greaterThan greaterThanEqual imulExtended intBitsToFloat inverse inversesqrt isinf isnan ldexp \
    length lessThan lessThanEqual log log2 matrixCompMult max min mix mod modf normalize not notEqual \
    outerProduct pow radians reflect refract round roundEven sign sin sinh smoothstep sqrt step tan \
    tanh texelFetch texture textureGather textureGrad textureLod textureProj textureProjGrad \
    textureProjLod textureQueryLevels textureQueryLod textureSize transpose trunc uaddCarry \
    uintBitsToFloat umulExtended usubBorrow packHalf2x16 packSnorm2x16 packSnorm4x8 packUnorm2x16 \
    packUnorm4x8 unpackHalf2x16 unpackSnorm2x16 unpackSnorm4x8 unpackUnorm2x16 unpackUnorm4x8";

/// How Godot's hints start.
const GODOT_HINTS: &str = "hint_ filter_nearest filter_linear repeat_enable repeat_disable";

/// Each of these names a type when a size or a capital follows, as in `vec3` or `samplerCube`.
const TYPE_FAMILIES: &str = "bool bvec char dmat double dvec float fvec half hvec iimage image int \
    isampler ivec long mat min10float min12int min16float min16int min16uint sampler short texture \
    uchar uimage uint ulong usampler ushort uvec vec Texture RW RasterizerOrdered";

/// Whether a struct's field or a uniform cannot have this name. One that ends in an underscore and
/// a number always can.
pub(crate) fn is_reserved(language: Language, name: &str) -> bool {
    let lists: &[&str] = match language {
        Language::Wgsl => return WGSL.split(' ').any(|word| word == name),
        Language::Glsl | Language::GlslEs => &[C, GLSL],
        Language::Hlsl => &[C, CPLUSPLUS, HLSL],
        Language::Msl => &[C, CPLUSPLUS, MSL],
        Language::Godot => &[C, GODOT],
    };
    if name.trim_end_matches(|letter: char| letter.is_ascii_digit()).ends_with('_') {
        return false;
    }
    let rests =
        |starts: &'static str| starts.split(' ').filter_map(|start| name.strip_prefix(start));
    let is_size = |letter: char| letter.is_ascii_digit() || letter.is_ascii_uppercase();
    // Engines keep names in capitals for their macros and built-in variables.
    !name.contains(|letter: char| letter.is_ascii_lowercase())
        || lists.iter().any(|list| list.split(' ').any(|word| word == name))
        || rests(TYPE_FAMILIES).any(|rest| rest.starts_with(is_size))
        || language == Language::Hlsl
            && HLSL_ANY_CASE.split(' ').any(|word| word.eq_ignore_ascii_case(name))
        || language == Language::Godot && rests(GODOT_HINTS).next().is_some()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    #[test]
    fn the_wgsl_keywords_are_those_of_naga() {
        let theirs: BTreeSet<&str> = naga::keywords::wgsl::RESERVED.iter().copied().collect();
        assert_eq!(super::WGSL.split(' ').collect::<BTreeSet<_>>(), theirs);
    }
}
