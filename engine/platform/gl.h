/* What the files of the OpenGL back end share. Functions are looked up at run time, so nothing links to OpenGL. */
#ifndef NEAP_PLATFORM_GL_H
#define NEAP_PLATFORM_GL_H

#include "platform/gpu.h"

#define GL_GLEXT_PROTOTYPES
#include <SDL_opengl.h>

/* clang-format off */
#define NEAP_GL_FUNCTIONS(X) \
    X(ActiveTexture) X(AttachShader) X(BindBuffer) X(BindFramebuffer) X(BindTexture) X(BindVertexArray) X(BlendFunc) \
    X(BlitFramebuffer) X(BufferData) X(CheckFramebufferStatus) X(Clear) X(ClearColor) X(CompileShader) \
    X(CreateProgram) X(CreateShader) X(DeleteFramebuffers) X(DeleteProgram) X(DeleteShader) X(DeleteTextures) \
    X(Disable) X(Enable) X(EnableVertexAttribArray) X(FramebufferTexture2D) X(GenBuffers) X(GenFramebuffers) \
    X(GenTextures) X(GenVertexArrays) X(GetActiveUniform) X(GetBufferParameteriv) X(GetIntegerv) X(GetProgramInfoLog) \
    X(GetProgramiv) X(GetShaderInfoLog) X(GetShaderiv) X(GetUniformLocation) X(GetUniformfv) X(LinkProgram) \
    X(MapBufferRange) X(MultiDrawElementsBaseVertex) X(PixelStorei) X(ReadPixels) X(Scissor) X(ShaderSource) \
    X(TexImage2D) X(TexParameteri) X(TexSubImage2D) X(Uniform1fv) X(Uniform1i) X(Uniform1iv) X(Uniform1uiv) \
    X(Uniform2fv) X(Uniform2iv) X(Uniform2uiv) X(Uniform3fv) X(Uniform3iv) X(Uniform3uiv) X(Uniform4fv) X(Uniform4iv) \
    X(Uniform4uiv) X(UniformMatrix2fv) X(UniformMatrix3fv) X(UniformMatrix4fv) X(UnmapBuffer) X(UseProgram) \
    X(VertexAttribPointer) X(Viewport)
/* clang-format on */

typedef struct {
#define NEAP_GL_POINTER(name) __typeof__ (&gl##name)(name);
    NEAP_GL_FUNCTIONS(NEAP_GL_POINTER)
#undef NEAP_GL_POINTER
} neap_gl;

/* The locations that the vertex shader gives its inputs. */
enum { NEAP_GL_POSITION, NEAP_GL_TEXEL, NEAP_GL_COLOR, NEAP_GL_FLASH, NEAP_GL_BOUNDS };

typedef struct {
    GLuint framebuffer;
    neap_texture texture;
} neap_gl_target;

struct neap_gpu {
    neap_gl gl;
    int largest_side;
    GLuint list_buffer, filter_buffer;
    bool mapped;
    neap_program *plain, *full; /* Each is compiled when it is first needed. */
    neap_gl_target picture, world;
};

/* Makes an empty texture of its `width` and `height`, and leaves it bound. */
void neap_gl_make_texture(neap_gpu *gpu, neap_texture *texture);

/* Makes the batch's program current, with its uniforms. */
void neap_gl_use_program(neap_gpu *gpu, const neap_draw_list *list, const neap_batch *batch, const float image_size[2]);

#endif
