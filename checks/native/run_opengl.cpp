// Usage: run_opengl core|es NUMBER.vert...
// Runs each vertex shader on the vertices in NUMBER.in, and writes their positions to NUMBER.out.

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>

#include <cstdlib>
#include <iostream>

#include "files.h"

namespace {

constexpr GLsizei VECTOR_SIZE = 4 * sizeof(float);

void require(bool holds, const std::string &message) {
    if (!holds) {
        std::cerr << message << '\n';
        std::exit(1);
    }
}

void open_context(bool is_es) {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
    require(eglInitialize(display, nullptr, nullptr), "Mesa's EGL did not start");
    eglBindAPI(is_es ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION,
                              is_es ? 0 : 3, EGL_NONE};
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    require(context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context),
            "there is no OpenGL context");
}

// Nothing is drawn, but a draw needs a framebuffer all the same.
void bind_objects() {
    GLuint framebuffer, pixel, vertices, buffers[2];
    glGenRenderbuffers(1, &pixel);
    glBindRenderbuffer(GL_RENDERBUFFER, pixel);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 1, 1);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, pixel);
    glEnable(GL_RASTERIZER_DISCARD);

    glGenVertexArrays(1, &vertices);
    glBindVertexArray(vertices);
    glGenBuffers(2, buffers);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffers[1]);
    for (GLuint attribute = 0; attribute < 2; attribute++) {
        glEnableVertexAttribArray(attribute);
        const auto offset = reinterpret_cast<void *>(std::size_t{attribute} * VECTOR_SIZE);
        glVertexAttribPointer(attribute, 4, GL_FLOAT, GL_FALSE, 2 * VECTOR_SIZE, offset);
    }
}

void attach(GLuint program, GLenum stage, const std::string &source, const std::string &path) {
    const GLuint shader = glCreateShader(stage);
    const char *text = source.c_str();
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    char log[4096] = "";
    GLint is_compiled;
    glGetShaderInfoLog(shader, sizeof log, nullptr, log);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
    require(is_compiled, path + ": " + log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

void run(const std::string &path) {
    const std::string source = read_file(path), stem = path.substr(0, path.rfind('.'));
    const GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, source, path);
    const std::string version = source.substr(0, source.find('\n'));
    attach(program, GL_FRAGMENT_SHADER, version + "\nvoid main() {}", path);
    const char *captured = "gl_Position";
    glTransformFeedbackVaryings(program, 1, &captured, GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(program);
    glUseProgram(program);

    const Texture texture(stem);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, static_cast<GLsizei>(texture.size[0]),
                 static_cast<GLsizei>(texture.size[1]), 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 texture.texels.data());

    const std::string inputs = read_file(stem + ".in");
    const auto size = static_cast<GLsizei>(inputs.size() / 2);
    glBufferData(GL_ARRAY_BUFFER, 2 * size, inputs.data(), GL_STREAM_DRAW);
    glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, size, nullptr, GL_STREAM_READ);
    glBeginTransformFeedback(GL_POINTS);
    glDrawArrays(GL_POINTS, 0, size / VECTOR_SIZE);
    glEndTransformFeedback();
    const void *results = glMapBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0, size, GL_MAP_READ_BIT);
    require(results && glGetError() == GL_NO_ERROR, path + " did not link or run");
    write_file(stem + ".out", results, inputs.size() / 2);
    glUnmapBuffer(GL_TRANSFORM_FEEDBACK_BUFFER);
    glDeleteProgram(program);
}

} // namespace

int main(int count, char **arguments) {
    require(count > 2, "usage: run_opengl core|es NUMBER.vert...");
    open_context(std::string(arguments[1]) == "es");
    bind_objects();
    for (int index = 2; index < count; index++) {
        run(arguments[index]);
    }
}
