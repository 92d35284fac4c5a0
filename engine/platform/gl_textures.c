#include "core/memory.h"
#include "platform/gl.h"

/* Leaves it bound. */
void neap_gpu_smooth_texture(neap_gpu *gpu, neap_texture *texture, bool smooth) {
    texture->smooth = smooth;
    if (!texture->name) return;
    gpu->gl.BindTexture(GL_TEXTURE_2D, texture->name);
    gpu->gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, smooth ? GL_LINEAR : GL_NEAREST);
    gpu->gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, smooth ? GL_LINEAR : GL_NEAREST);
}

static void create(neap_gpu *gpu, neap_texture *texture, int width, int height, const uint8_t *pixels) {
    const neap_gl *gl = &gpu->gl;
    GLint wrap = texture->repeats ? GL_REPEAT : GL_CLAMP_TO_EDGE;
    if (!texture->name) gl->GenTextures(1, &texture->name);
    neap_gpu_smooth_texture(gpu, texture, texture->smooth);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
    gl->TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

void neap_gl_make_texture(neap_gpu *gpu, neap_texture *texture) {
    create(gpu, texture, texture->width, texture->height, NULL);
}

/* Shaders divide by the size that the texture claims, so a smaller one can stand in for it. */
static void create_shrunk(neap_gpu *gpu, neap_texture *texture, const uint8_t *pixels) {
    size_t width = (size_t)(texture->width < gpu->largest_side ? texture->width : gpu->largest_side);
    size_t height = (size_t)(texture->height < gpu->largest_side ? texture->height : gpu->largest_side);
    uint8_t *shrunk = neap_alloc(width * height, 4);
    for (size_t y = 0; y < height; y++) {
        const uint8_t *row = pixels + y * (size_t)texture->height / height * (size_t)texture->width * 4;
        for (size_t i = 0; i < width * 4; i++)
            shrunk[y * width * 4 + i] = row[i / 4 * (size_t)texture->width / width * 4 + i % 4];
    }
    create(gpu, texture, (int)width, (int)height, shrunk);
    free(shrunk);
}

void neap_gpu_write_texture(neap_gpu *gpu, neap_texture *texture, neap_area area, const uint8_t *pixels) {
    if (texture->width > gpu->largest_side || texture->height > gpu->largest_side) {
        create_shrunk(gpu, texture, pixels);
        return;
    }
    if (!texture->name) neap_gl_make_texture(gpu, texture);
    gpu->gl.BindTexture(GL_TEXTURE_2D, texture->name);
    gpu->gl.TexSubImage2D(GL_TEXTURE_2D, 0, area.x, area.y, area.width, area.height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

void neap_gpu_free_texture(neap_gpu *gpu, neap_texture *texture) {
    if (texture->name) gpu->gl.DeleteTextures(1, &texture->name);
    texture->name = 0;
}
