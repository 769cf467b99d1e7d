// matgraph: procedural materials, sampled on the CPU or written as shaders.
//
// Errors. A function that can fail returns a status, and matgraph_last_error has the message. A
// failure sets the handle that was to be made to null, and changes nothing else.
//
// Pointers. One that is null, misaligned or given too small a size is an error; an empty array may
// be null. Any other must point to live values of its type, as many as stated. Text is UTF-8 and
// ends with a zero byte. No pointer is kept after a call.
//
// Threads. Any number of threads may use a handle at once through const pointers. A call that takes
// a pointer that is not const, to set or to free, must be the only one using that handle. A handle
// may be made on one thread and freed on another. The library starts no threads.

#ifndef MATGRAPH_H
#define MATGRAPH_H

// Generated. To renew it: UPDATE_HEADER=1 cargo test -p matgraph-capi header

#include <stddef.h>
#include <stdint.h>

// A bake's flag: each pixel is the exact value at its centre, and not the mean over its area.
#define MATGRAPH_BAKE_EXACT 1

// A bake's flag: the first and last pixels lie on the bounds, as a heightmap's do. They are exact.
#define MATGRAPH_BAKE_CORNERS 2

// A texture set's flag: make every mipmap, down to 1 x 1.
#define MATGRAPH_BAKE_MIPMAPS 4

// A texture set's flag: give texels of three parts a fourth, of 1.
#define MATGRAPH_BAKE_PADDED 8

// A parameter's flag: it is a colour. Its numbers are linear.
#define MATGRAPH_PARAMETER_COLOR 1

// A parameter's flag: its slider moves in whole numbers.
#define MATGRAPH_PARAMETER_WHOLE 2

// A parameter's flag: it has `varies`, and so a place in each point under `MATGRAPH_VARYING`.
#define MATGRAPH_PARAMETER_VARIES 4

// A flag: follow each output of width 1 with its derivative along each axis.
#define MATGRAPH_GRADIENT 1

// A flag: filter out what is finer than a grid's spacing. Points stay exact.
#define MATGRAPH_ANTIALIAS 2

// A flag: each point goes on, after its position, with the floats of the parameters that have `varies`.
#define MATGRAPH_VARYING 4

// A flag: each point ends with what the outputs use of `geometry`: the position (3 floats, and only for
// a 2D graph), the normal (3) and the colour (4).
#define MATGRAPH_GEOMETRY 8

// A flag: follow each wider output with the derivatives of its first part, then its second, and so on.
#define MATGRAPH_VECTOR_GRADIENTS 16

// A shader's flag: write loops out even where that makes it much longer. It runs faster, but is
// slower to compile.
#define MATGRAPH_SHADER_UNROLL 1

// What a call came to. After a failure, `matgraph_last_error` says more.
typedef enum MatgraphStatus {
  // It worked.
  MATGRAPH_STATUS_OK = 0,
  // A pointer is null or misaligned, or an index, flag, text or number is not allowed.
  MATGRAPH_STATUS_INVALID_ARGUMENT = 1,
  // A buffer is too small, a count does not fit the graph, or a size overflows.
  MATGRAPH_STATUS_WRONG_SIZE = 2,
  // The graph cannot be read or compiled.
  MATGRAPH_STATUS_INVALID_GRAPH = 3,
  // There is no output, parameter, shader target or preset of that name.
  MATGRAPH_STATUS_UNKNOWN_NAME = 4,
  // A bug in matgraph. Free the handles that the call was given.
  MATGRAPH_STATUS_INTERNAL_ERROR = 5,
  // A bake's `go_on` gave 0.
  MATGRAPH_STATUS_CANCELLED = 6,
} MatgraphStatus;

// How one number of a texel is stored.
typedef enum MatgraphFormat {
  // A byte, for 0..1.
  MATGRAPH_FORMAT_UNORM8 = 0,
  // The same, with red, green and blue in sRGB.
  MATGRAPH_FORMAT_SRGB8 = 1,
  // Two bytes, for 0..1.
  MATGRAPH_FORMAT_UNORM16 = 2,
  // A half float.
  MATGRAPH_FORMAT_FLOAT16 = 3,
  // A float.
  MATGRAPH_FORMAT_FLOAT32 = 4,
} MatgraphFormat;

// A loaded graph. It never changes.
typedef struct MatgraphGraph MatgraphGraph;

// Some of a graph's outputs, compiled for the CPU, with their own parameters, seed and time.
//
// A sample has one float for each channel: the outputs' parts and derivatives, end to end.
typedef struct MatgraphSampler MatgraphSampler;

// A shader, and the texture that it reads.
typedef struct MatgraphShader MatgraphShader;

// A material's textures.
typedef struct MatgraphTextures MatgraphTextures;

// A value for a parameter.
typedef struct MatgraphValue {
  // The parameter's name.
  const char *name;
  // How many of `parts` are given: its width, or 1 to fill all of its parts.
  size_t count;
  // A colour's are linear.
  float parts[4];
} MatgraphValue;

// What replaces a graph's defaults. With all fields 0, nothing does.
typedef struct MatgraphSettings {
  // Values for some parameters.
  const struct MatgraphValue *parameters;
  // How many there are.
  size_t parameter_count;
  // The seed, or null for the graph's.
  const uint32_t *seed;
  // Seconds.
  double time;
} MatgraphSettings;

// Which pixels to bake, and how. Any field but the size may be 0.
typedef struct MatgraphBakeOptions {
  // The pixels across, up to 16384.
  size_t width;
  // The pixels down, up to 16384.
  size_t height;
  // The picture's x0, y0, x1 and y1. If all are 0, it is the unit square.
  double bounds[4];
  // In a volume, the axis that the picture lies across: 'x', 'y' or 'z'. With 0 it is at z = 0.
  char slice_axis;
  // Where it lies on that axis.
  double slice_position;
  // 0, or `MATGRAPH_BAKE_` flags joined by `|`.
  uint32_t flags;
  // Parameters, seed and time.
  struct MatgraphSettings settings;
  // Is called on the baking thread, with the part done, before each band of rows. It gives 0 to
  // cancel. It must return, and not throw or jump.
  int32_t (*go_on)(double done, void *context);
  // Is passed to `go_on`.
  void *context;
} MatgraphBakeOptions;

// What a texture set has.
typedef struct MatgraphTexturesInfo {
  // How many maps.
  size_t map_count;
  // The levels of each map: 1, or with mipmaps all of them.
  size_t level_count;
  // 1 if the alpha is proven to be 1 everywhere.
  uint8_t is_opaque;
  // 1 if the alpha is only ever 0 or 1. Mipmaps then keep their coverage at a cutoff of 0.5.
  uint8_t is_cutout;
} MatgraphTexturesInfo;

// One level of one map. Its pointers last as long as the texture set.
typedef struct MatgraphMap {
  // Such as "albedo", "orm" or "normal".
  const char *name;
  // The texels across this level.
  size_t width;
  // The texels down it.
  size_t height;
  // The numbers in a texel: 1 to 4.
  size_t parts;
  // How each is stored. All are little-endian.
  enum MatgraphFormat format;
  // The texels from the top left, with no gap between rows.
  const uint8_t *bytes;
  // How many bytes that is.
  size_t length;
} MatgraphMap;

// A library, an image or a font that is held in memory.
typedef struct MatgraphFile {
  // Its path from the graph's folder.
  const char *name;
  // Its content.
  const void *bytes;
  // How many bytes that is.
  size_t length;
} MatgraphFile;

// What a graph has.
typedef struct MatgraphGraphInfo {
  // The floats in a position: 2, or 3 in a volume.
  size_t dimensions;
  // How many outputs it has.
  size_t output_count;
  // How many parameters it has.
  size_t parameter_count;
} MatgraphGraphInfo;

// One of a graph's outputs.
typedef struct MatgraphOutput {
  // It lasts as long as the graph.
  const char *name;
  // The floats in its value: 1 to 4.
  size_t width;
} MatgraphOutput;

// One of a graph's parameters.
typedef struct MatgraphParameter {
  // It lasts as long as the graph.
  const char *name;
  // The floats in its value: 1 to 4.
  size_t width;
  // The first `width` are its default, and the rest are 0.
  float default_value[4];
  // The low end of a slider, or NaN if the file gives none.
  float slider_min;
  // The high end of a slider, or NaN if the file gives none.
  float slider_max;
} MatgraphParameter;

// The positions `origin + index * step`, for `count` indices from `first` on.
//
// Grids that differ only in `first` and `count` give the same bits where they meet.
typedef struct MatgraphAxis {
  // The position of index 0.
  double origin;
  // The distance between samples.
  double step;
  // The first index.
  int64_t first;
  // The number of samples.
  size_t count;
} MatgraphAxis;

// Samples in rows along x, rows following each other along y, and slices along z.
typedef struct MatgraphGrid {
  // Along a row.
  struct MatgraphAxis x;
  // From row to row.
  struct MatgraphAxis y;
  // From slice to slice. For a 2D grid, its `count` is 1.
  struct MatgraphAxis z;
} MatgraphGrid;

// The values from `low` to `high`, both included. Either may be infinite.
typedef struct MatgraphInterval {
  // The least.
  float low;
  // The greatest.
  float high;
} MatgraphInterval;

// What `matgraph_shader_new` writes. Any field but `target` may be 0.
typedef struct MatgraphShaderOptions {
  // As for `matgraph_graph_shader`.
  const char *target;
  // Goes before a library's names.
  const char *prefix;
  // A library's outputs. With none, it has all.
  const char *const *outputs;
  // How many there are.
  size_t output_count;
  // Three numbers: the place in the graph that positions are given from, to keep them precise far out.
  const double *origin;
  // 0, or `MATGRAPH_SHADER_UNROLL`.
  uint32_t flags;
  // The shader's defaults, and what its texture is made at.
  struct MatgraphSettings settings;
} MatgraphShaderOptions;

// What a shader has.
typedef struct MatgraphShaderInfo {
  // It lasts as long as the shader.
  const char *source;
  // The texels across its texture, or 0 if it reads none.
  size_t texture_width;
  // The texels down it.
  size_t texture_height;
  // 1 if it is so large that it could hang a GPU's driver. Bake such a graph instead.
  uint8_t is_too_costly;
} MatgraphShaderInfo;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Bakes one output as linear floats. `results` has room for `capacity` floats, and gets all parts
// of the top left pixel, then of the next along its row, and so on.
enum MatgraphStatus matgraph_bake_image(const struct MatgraphGraph *graph,
                                        const char *output,
                                        const struct MatgraphBakeOptions *options,
                                        float *results,
                                        size_t capacity);

// Bakes a material's textures for the `preset` "gltf", "godot", "bevy", "unity" or "unreal".
enum MatgraphStatus matgraph_bake_textures(const struct MatgraphGraph *graph,
                                           const char *preset,
                                           const struct MatgraphBakeOptions *options,
                                           struct MatgraphTextures **textures);

// Describes a texture set.
enum MatgraphStatus matgraph_textures_info(const struct MatgraphTextures *textures,
                                           struct MatgraphTexturesInfo *info);

// Gives one level of one map. Both are counted from 0, and level 0 is the largest.
enum MatgraphStatus matgraph_textures_map(const struct MatgraphTextures *textures,
                                          size_t index,
                                          size_t level,
                                          struct MatgraphMap *map);

// Frees a texture set, or does nothing with null.
void matgraph_textures_free(struct MatgraphTextures *textures);

// Loads a graph from the `length` bytes of a file. It touches no disk, so a graph with imports or
// images must be packed.
enum MatgraphStatus matgraph_graph_load(const void *bytes,
                                        size_t length,
                                        struct MatgraphGraph **graph);

// The same, with the `file_count` libraries, images and fonts that it or its libraries name.
enum MatgraphStatus matgraph_graph_load_with_files(const void *bytes,
                                                   size_t length,
                                                   const struct MatgraphFile *files,
                                                   size_t file_count,
                                                   struct MatgraphGraph **graph);

// Loads a graph from a file, and its libraries, images and fonts from beside that.
enum MatgraphStatus matgraph_graph_open(const char *path, struct MatgraphGraph **graph);

// Makes a copy of a graph whose parameters' defaults are those of its variant `name`. Free it as any other.
enum MatgraphStatus matgraph_graph_variant(const struct MatgraphGraph *graph,
                                           const char *name,
                                           struct MatgraphGraph **variant);

// Gives the number of a graph's variants.
enum MatgraphStatus matgraph_graph_variant_count(const struct MatgraphGraph *graph, size_t *count);

// Gives a variant's name, which lasts as long as the graph. They are counted from 0.
enum MatgraphStatus matgraph_graph_variant_name(const struct MatgraphGraph *graph,
                                                size_t index,
                                                const char **name);

// Frees a graph, or does nothing with null. Its samplers go on working.
void matgraph_graph_free(struct MatgraphGraph *graph);

// Describes a graph.
enum MatgraphStatus matgraph_graph_info(const struct MatgraphGraph *graph,
                                        struct MatgraphGraphInfo *info);

// Describes an output. They are counted from 0, in the file's order.
enum MatgraphStatus matgraph_graph_output(const struct MatgraphGraph *graph,
                                          size_t index,
                                          struct MatgraphOutput *output);

// Describes a parameter. They are counted from 0.
enum MatgraphStatus matgraph_graph_parameter(const struct MatgraphGraph *graph,
                                             size_t index,
                                             struct MatgraphParameter *parameter);

// Gives a parameter's `MATGRAPH_PARAMETER_` flags.
enum MatgraphStatus matgraph_graph_parameter_flags(const struct MatgraphGraph *graph,
                                                   size_t index,
                                                   uint32_t *flags);

// Makes the grid of one chunk's vertices, in a world of 2 or 3 `dimensions` whose chunks are
// `size` wide. It has `cells + 1` samples along each axis, and `index` has a number for each.
enum MatgraphStatus matgraph_grid_chunk(const int32_t *index,
                                        size_t dimensions,
                                        double size,
                                        uint16_t cells,
                                        struct MatgraphGrid *grid);

// Makes the grid of the centres of such a chunk's cells, as for a block world: `cells` along each axis.
enum MatgraphStatus matgraph_grid_cells(const int32_t *index,
                                        size_t dimensions,
                                        double size,
                                        uint16_t cells,
                                        struct MatgraphGrid *grid);

// Samples one point of `dimensions` floats. `results` has room for `capacity` floats, and gets one
// for each channel.
enum MatgraphStatus matgraph_sample_point(const struct MatgraphSampler *sampler,
                                          const float *point,
                                          size_t dimensions,
                                          float *results,
                                          size_t capacity);

// Samples `count` points, each of `dimensions` floats. `results` has room for `capacity` floats,
// and gets all channels of the first point, then all of the second, and so on.
enum MatgraphStatus matgraph_sample_points(const struct MatgraphSampler *sampler,
                                           const float *points,
                                           size_t dimensions,
                                           size_t count,
                                           float *results,
                                           size_t capacity);

// The same for 64-bit points, which stay precise anywhere in a world.
enum MatgraphStatus matgraph_sample_points_f64(const struct MatgraphSampler *sampler,
                                               const double *points,
                                               size_t dimensions,
                                               size_t count,
                                               float *results,
                                               size_t capacity);

// Samples a grid. `results` has room for `capacity` floats, and gets all samples of the first
// channel, then all of the second, and so on.
enum MatgraphStatus matgraph_sample_grid(const struct MatgraphSampler *sampler,
                                         const struct MatgraphGrid *grid,
                                         float *results,
                                         size_t capacity);

// Gives, for each channel, a range that no sample in a box leaves at the present settings.
// `region` has a range for each of the `dimensions`, and `results` has room for `capacity` ranges.
enum MatgraphStatus matgraph_sample_bounds(const struct MatgraphSampler *sampler,
                                           const struct MatgraphInterval *region,
                                           size_t dimensions,
                                           struct MatgraphInterval *results,
                                           size_t capacity);

// The same for the box that holds a grid's samples. It is as tight anywhere in a world.
enum MatgraphStatus matgraph_sample_grid_bounds(const struct MatgraphSampler *sampler,
                                                const struct MatgraphGrid *grid,
                                                struct MatgraphInterval *results,
                                                size_t capacity);

// Compiles the named outputs in the order given, or all of them if `output_count` is 0.
//
// `flags` is 0, or flags joined by `|`. The sampler comes prepared for the calling thread.
enum MatgraphStatus matgraph_sampler_new(const struct MatgraphGraph *graph,
                                         const char *const *outputs,
                                         size_t output_count,
                                         uint32_t flags,
                                         struct MatgraphSampler **sampler);

// Makes a sampler that shares the compiled code, and has its own copy of the settings.
enum MatgraphStatus matgraph_sampler_clone(const struct MatgraphSampler *sampler,
                                           struct MatgraphSampler **copy);

// Frees a sampler, or does nothing with null.
void matgraph_sampler_free(struct MatgraphSampler *sampler);

// Allocates the calling thread's scratch buffers now, which its first samples otherwise would.
enum MatgraphStatus matgraph_sampler_prepare(const struct MatgraphSampler *sampler);

// Gives the number of floats in one sample.
enum MatgraphStatus matgraph_sampler_channels(const struct MatgraphSampler *sampler,
                                              size_t *channels);

// Gives the number of floats in one point, which sampling takes as `dimensions`.
enum MatgraphStatus matgraph_sampler_dimensions(const struct MatgraphSampler *sampler,
                                                size_t *dimensions);

// Changes a parameter. `count` is its width, or 1 to fill all of its parts.
enum MatgraphStatus matgraph_sampler_set_parameter(struct MatgraphSampler *sampler,
                                                   const char *name,
                                                   const float *values,
                                                   size_t count);

// Replaces the graph's seed.
enum MatgraphStatus matgraph_sampler_set_seed(struct MatgraphSampler *sampler, uint32_t seed);

// Changes the time.
enum MatgraphStatus matgraph_sampler_set_time(struct MatgraphSampler *sampler, double seconds);

// Writes a shader, to be freed with `matgraph_text_free`.
//
// `target` is "wgsl", "glsl", "glsl-es", "hlsl", "msl" or "gdshaderinc" for a library, or "godot", "three",
// "shadertoy" or "html". `prefix` goes before a library's names, and may be null.
enum MatgraphStatus matgraph_graph_shader(const struct MatgraphGraph *graph,
                                          const char *target,
                                          const char *prefix,
                                          char **source);

// Frees a shader's source, whose length must not have been changed, or does nothing with null.
void matgraph_text_free(char *source);

// The texture that a shader for `target` reads its images and filters from, as RGBA8.
//
// It always sets `width` and `height`, to 0 if there is none. Unless `capacity` is 0 it then builds
// the texels into `bytes`, from the top row down, for which `capacity` must be four bytes each.
enum MatgraphStatus matgraph_graph_shader_texture(const struct MatgraphGraph *graph,
                                                  const char *target,
                                                  size_t *width,
                                                  size_t *height,
                                                  uint8_t *bytes,
                                                  size_t capacity);

// Writes a shader with any of the options of the program's `shader` command.
enum MatgraphStatus matgraph_shader_new(const struct MatgraphGraph *graph,
                                        const struct MatgraphShaderOptions *options,
                                        struct MatgraphShader **shader);

// Gives a shader's source, and the size of its texture.
enum MatgraphStatus matgraph_shader_info(const struct MatgraphShader *shader,
                                         struct MatgraphShaderInfo *info);

// Builds a shader's texture, if it has one, into `bytes` as RGBA8 from the top row down.
// `capacity` must be four bytes for each texel.
enum MatgraphStatus matgraph_shader_texture(const struct MatgraphShader *shader,
                                            uint8_t *bytes,
                                            size_t capacity);

// Frees a shader, or does nothing with null.
void matgraph_shader_free(struct MatgraphShader *shader);

// The message of this thread's latest failure, or "". It is never null, and lasts until the
// thread's next failure.
const char *matgraph_last_error(void);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* MATGRAPH_H */
