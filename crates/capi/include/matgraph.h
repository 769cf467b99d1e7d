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

// A flag: follow each output of width 1 with its derivative along each axis.
#define MATGRAPH_GRADIENT 1

// A flag: filter out what is finer than a grid's spacing. Points stay exact.
#define MATGRAPH_ANTIALIAS 2

// A flag: each point goes on, after its position, with the floats of the parameters that have `varies`.
#define MATGRAPH_VARYING 4

// A flag: each point ends with what the outputs use of `geometry`: the position (3 floats, and only for
// a 2D graph), the normal (3) and the colour (4).
#define MATGRAPH_GEOMETRY 8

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
  // There is no output, parameter or shader target of that name.
  MATGRAPH_STATUS_UNKNOWN_NAME = 4,
  // A bug in matgraph. Free the handles that the call was given.
  MATGRAPH_STATUS_INTERNAL_ERROR = 5,
} MatgraphStatus;

// A loaded graph. It never changes.
typedef struct MatgraphGraph MatgraphGraph;

// Some of a graph's outputs, compiled for the CPU, with their own parameters, seed and time.
//
// A sample has one float for each channel: the outputs' parts and derivatives, end to end.
typedef struct MatgraphSampler MatgraphSampler;

// An image or a font that is held in memory.
typedef struct MatgraphFile {
  // Its path, as the graph writes it.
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

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Loads a graph from the `length` bytes of a file. It touches no disk, and so finds no images.
enum MatgraphStatus matgraph_graph_load(const void *bytes,
                                        size_t length,
                                        struct MatgraphGraph **graph);

// The same, with the `file_count` images and fonts that the graph names.
enum MatgraphStatus matgraph_graph_load_with_files(const void *bytes,
                                                   size_t length,
                                                   const struct MatgraphFile *files,
                                                   size_t file_count,
                                                   struct MatgraphGraph **graph);

// Loads a graph from a file, and its images and fonts from beside that.
enum MatgraphStatus matgraph_graph_open(const char *path, struct MatgraphGraph **graph);

// Makes a copy of a graph whose parameters' defaults are those of its variant `name`. Free it as any other.
enum MatgraphStatus matgraph_graph_variant(const struct MatgraphGraph *graph,
                                           const char *name,
                                           struct MatgraphGraph **variant);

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

// The message of this thread's latest failure, or "". It is never null, and lasts until the
// thread's next failure.
const char *matgraph_last_error(void);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* MATGRAPH_H */
