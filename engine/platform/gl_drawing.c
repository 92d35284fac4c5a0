/* Draws lists. Every target keeps OpenGL's own way up, so that edges fall on the same pixels in all of them. */
#include "core/memory.h"
#include "platform/gl.h"

#include <SDL.h>
#include <math.h>
#include <string.h>

/* Quads go in pieces that all share one small buffer of indices. Mesa's software driver takes 1,024 indices at a time,
 * and draws a quad as one rectangle only if no piece is cut in the middle of one. */
enum { QUADS_IN_PIECE = 170, PIECES_IN_CALL = 256, QUADS_IN_STEP = 2048 };

static bool load_functions(neap_gl *gl, neap_error *error) {
#define ROW(name) {"gl" #name, offsetof(neap_gl, name)},
    static const struct {
        const char *name;
        size_t offset;
    } FUNCTIONS[] = {NEAP_GL_FUNCTIONS(ROW)};
#undef ROW
    for (size_t i = 0; i < NEAP_COUNT(FUNCTIONS); i++) {
        void *address = SDL_GL_GetProcAddress(FUNCTIONS[i].name);
        if (!address) return neap_fail(error, "there is no %s", FUNCTIONS[i].name);
        memcpy((char *)gl + FUNCTIONS[i].offset, (const void *)&address, sizeof address);
    }
    GLint major = 0, minor = 0;
    gl->GetIntegerv(GL_MAJOR_VERSION, &major);
    gl->GetIntegerv(GL_MINOR_VERSION, &minor);
    return major * 10 + minor >= 33 || neap_fail(error, "it has version %d.%d", major, minor);
}

/* OpenGL takes an offset into a buffer in the guise of a pointer. */
static const void *as_pointer(size_t offset) {
    return (const void *)offset; // NOLINT(performance-no-int-to-ptr)
}

static void describe_input(const neap_gl *gl, GLuint location, GLint count, GLenum type, size_t offset) {
    gl->EnableVertexAttribArray(location);
    gl->VertexAttribPointer(location, count, type, type == GL_UNSIGNED_BYTE, sizeof(neap_vertex), as_pointer(offset));
}

static void use_buffer(const neap_gl *gl, GLuint buffer) {
    gl->BindBuffer(GL_ARRAY_BUFFER, buffer);
    describe_input(gl, NEAP_GL_POSITION, 2, GL_FLOAT, offsetof(neap_vertex, x));
    describe_input(gl, NEAP_GL_TEXEL, 2, GL_FLOAT, offsetof(neap_vertex, u));
    describe_input(gl, NEAP_GL_COLOR, 4, GL_UNSIGNED_BYTE, offsetof(neap_vertex, color));
    describe_input(gl, NEAP_GL_FLASH, 1, GL_FLOAT, offsetof(neap_vertex, flash));
    describe_input(gl, NEAP_GL_BOUNDS, 4, GL_UNSIGNED_SHORT, offsetof(neap_vertex, bounds));
}

static void upload_indices(const neap_gl *gl) {
    static const uint16_t CORNERS[] = {0, 1, 2, 0, 2, 3};
    uint16_t indices[QUADS_IN_PIECE * 6];
    for (size_t i = 0; i < NEAP_COUNT(indices); i++) indices[i] = (uint16_t)(i / 6 * 4 + CORNERS[i % 6]);
    gl->BufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices, GL_STATIC_DRAW);
}

neap_gpu *neap_gpu_new(neap_error *error) {
    neap_gpu *gpu = neap_alloc(1, sizeof *gpu);
    const neap_gl *gl = &gpu->gl;
    if (!load_functions(&gpu->gl, error)) {
        free(gpu);
        return NULL;
    }
    GLuint array = 0, buffers[3] = {0};
    gl->GetIntegerv(GL_MAX_TEXTURE_SIZE, &gpu->largest_side);
    gl->GenVertexArrays(1, &array);
    gl->BindVertexArray(array);
    gl->GenBuffers(3, buffers);
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[1]);
    upload_indices(gl);
    gpu->list_buffer = buffers[0];
    gpu->filter_buffer = buffers[2];
    use_buffer(gl, gpu->list_buffer);
    gl->PixelStorei(GL_PACK_ALIGNMENT, 1);
    gl->Enable(GL_BLEND);
    gl->Disable(GL_DITHER);
    return gpu;
}

/* Buffers and targets go with the context. */
void neap_gpu_free(neap_gpu *gpu) {
    neap_gpu_free_program(gpu, gpu->plain);
    neap_gpu_free_program(gpu, gpu->full);
    free(gpu);
}

neap_vertex *neap_gpu_map_quads(neap_gpu *gpu, size_t quads) {
    /* A driver can reuse its memory while the size stays the same. */
    GLsizeiptr size = (GLsizeiptr)((quads / QUADS_IN_STEP + 1) * QUADS_IN_STEP * 4 * sizeof(neap_vertex));
    GLint present = 0;
    gpu->gl.GetBufferParameteriv(GL_ARRAY_BUFFER, GL_BUFFER_SIZE, &present);
    if (present != size) gpu->gl.BufferData(GL_ARRAY_BUFFER, size, NULL, GL_STREAM_DRAW);
    void *room = gpu->gl.MapBufferRange(GL_ARRAY_BUFFER, 0, size, GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
    gpu->mapped = room != NULL;
    return room;
}

static void upload(neap_gpu *gpu, const neap_vertex *vertices, size_t quads) {
    if (gpu->mapped) {
        gpu->gl.UnmapBuffer(GL_ARRAY_BUFFER);
    } else if (quads) {
        gpu->gl.BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(quads * 4 * sizeof *vertices), vertices, GL_STREAM_DRAW);
    }
    gpu->mapped = false;
}

static bool prepare_target(neap_gpu *gpu, neap_gl_target *target, neap_area area, bool smooth, neap_error *error) {
    const neap_gl *gl = &gpu->gl;
    neap_texture *texture = &target->texture;
    if (texture->width == area.width && texture->height == area.height && texture->smooth == smooth) return true;
    *texture = (neap_texture){texture->name, area.width, area.height, smooth, false};
    neap_gl_make_texture(gpu, texture);
    if (!target->framebuffer) gl->GenFramebuffers(1, &target->framebuffer);
    gl->BindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    gl->FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture->name, 0);
    bool fits = area.width <= gpu->largest_side && area.height <= gpu->largest_side;
    if (fits && gl->CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE) return true;
    texture->width = 0;
    return neap_fail(error, "this graphics device cannot draw a picture of %d by %d pixels", area.width, area.height);
}

static void fill(const neap_gl *gl, const float color[3]) {
    gl->ClearColor(color[0], color[1], color[2], 1);
    gl->Clear(GL_COLOR_BUFFER_BIT);
}

static void aim(const neap_gl *gl, GLuint framebuffer, neap_area viewport) {
    gl->BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl->Viewport(viewport.x, viewport.y, viewport.width, viewport.height);
}

static void clip_to(const neap_gl *gl, const neap_draw_list *list, neap_area clip, neap_area viewport) {
    double across = (double)viewport.width / list->width, down = (double)viewport.height / list->height;
    int left = (int)lround(clip.x * across), right = (int)lround((clip.x + clip.width) * across);
    int top = (int)lround(clip.y * down), bottom = (int)lround((clip.y + clip.height) * down);
    gl->Enable(GL_SCISSOR_TEST);
    gl->Scissor(viewport.x + left, viewport.y + viewport.height - bottom, right - left, bottom - top);
}

static void draw_quads(const neap_gl *gl, uint32_t first, uint32_t count) {
    static const void *const FROM_START[PIECES_IN_CALL] = {0};
    GLsizei sizes[PIECES_IN_CALL];
    GLint starts[PIECES_IN_CALL];
    for (uint32_t done = 0; done < count;) {
        GLsizei pieces = 0;
        for (; pieces < PIECES_IN_CALL && done < count; pieces++, done += QUADS_IN_PIECE) {
            sizes[pieces] = (GLsizei)SDL_min(count - done, QUADS_IN_PIECE) * 6;
            starts[pieces] = (GLint)(first + done) * 4;
        }
        gl->MultiDrawElementsBaseVertex(GL_TRIANGLES, sizes, GL_UNSIGNED_SHORT, FROM_START, pieces, starts);
    }
}

static void draw_batch(neap_gpu *gpu, const neap_draw_list *list, const neap_batch *batch, const float image_size[2]) {
    const neap_gl *gl = &gpu->gl;
    neap_gl_use_program(gpu, list, batch, image_size);
    gl->BindTexture(GL_TEXTURE_2D, batch->texture->name);
    gl->BlendFunc(batch->blend == NEAP_BLEND_MULTIPLY ? GL_DST_COLOR : GL_ONE,
                  batch->blend == NEAP_BLEND_ADD ? GL_ONE : GL_ONE_MINUS_SRC_ALPHA);
    draw_quads(gl, batch->first, batch->count);
}

static void draw_batches(neap_gpu *gpu, const neap_draw_list *list, size_t first, size_t end, neap_area viewport) {
    for (size_t i = first; i < end; i++) {
        const neap_batch *batch = &list->batches[i];
        if (batch->clip.width) clip_to(&gpu->gl, list, batch->clip, viewport);
        draw_batch(gpu, list, batch, (float[]){(float)batch->image.width, (float)batch->image.height});
        if (batch->clip.width) gpu->gl.Disable(GL_SCISSOR_TEST);
    }
}

static void draw_filtered_world(neap_gpu *gpu, const neap_draw_list *list) {
    const neap_texture *texture = &gpu->world.texture;
    const float size[] = {(float)list->width, (float)list->height};
    neap_vertex quad[4];
    for (int i = 0; i < 4; i++) {
        float across = i == 1 || i == 2 ? 1 : 0, down = i >= 2 ? 1 : 0;
        quad[i] = (neap_vertex){.x = across * size[0],
                                .y = down * size[1],
                                .u = across * (float)texture->width,
                                .v = (1 - down) * (float)texture->height,
                                .color = {255, 255, 255, 255},
                                .bounds = {0, 0, (uint16_t)texture->width, (uint16_t)texture->height}};
    }
    use_buffer(&gpu->gl, gpu->filter_buffer);
    upload(gpu, quad, 1);
    neap_batch batch = {.count = 1,
                        .texture = texture,
                        .program = list->filter,
                        .values = list->filter_values,
                        .image = {0, texture->height, texture->width, -texture->height}};
    draw_batch(gpu, list, &batch, size);
    use_buffer(&gpu->gl, gpu->list_buffer);
}

/* With `barred`, the viewport is not all of the framebuffer, and the rest is made black. */
static bool draw_picture(neap_gpu *gpu, const neap_draw_list *list, GLuint framebuffer, neap_area viewport, bool barred,
                         neap_error *error) {
    const neap_gl *gl = &gpu->gl;
    size_t drawn = 0;
    if (list->filter) {
        neap_area aside = {0, 0, viewport.width, viewport.height};
        if (!prepare_target(gpu, &gpu->world, aside, !list->pixel_art, error)) return false;
        aim(gl, gpu->world.framebuffer, aside);
        fill(gl, list->background);
        drawn = list->filtered_count;
        draw_batches(gpu, list, 0, drawn, aside);
    }
    aim(gl, framebuffer, viewport);
    if (barred) {
        fill(gl, (float[]){0, 0, 0});
        clip_to(gl, list, (neap_area){0, 0, list->width, list->height}, viewport);
    }
    fill(gl, list->background);
    gl->Disable(GL_SCISSOR_TEST);
    if (list->filter) draw_filtered_world(gpu, list);
    draw_batches(gpu, list, drawn, list->batch_count, viewport);
    return true;
}

bool neap_gpu_draw(neap_gpu *gpu, const neap_draw_list *list, const neap_letterbox *box, neap_error *error) {
    const neap_gl *gl = &gpu->gl;
    neap_area view = {0, 0, list->width, list->height}, place = view;
    upload(gpu, list->vertices, list->quad_count);
    if (box) place = (neap_area){box->x, box->window_height - box->y - box->height, box->width, box->height};
    if (box && !list->pixel_art) {
        bool barred = box->width < box->window_width || box->height < box->window_height;
        return draw_picture(gpu, list, 0, place, barred, error);
    }
    if (!prepare_target(gpu, &gpu->picture, view, false, error)) return false;
    if (!draw_picture(gpu, list, gpu->picture.framebuffer, view, false, error)) return false;
    if (!box) return true;

    /* Pixel art is drawn at its own size and then enlarged, so that all its pixels are alike. */
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    fill(gl, (float[]){0, 0, 0});
    gl->BlitFramebuffer(0, 0, view.width, view.height, place.x, place.y, place.x + place.width, place.y + place.height,
                        GL_COLOR_BUFFER_BIT, GL_NEAREST);
    gl->BindFramebuffer(GL_FRAMEBUFFER, 0);
    return true;
}

void neap_gpu_draw_over(neap_gpu *gpu, const neap_draw_list *list, const neap_letterbox *box) {
    neap_area window = {0, 0, box->window_width, box->window_height};
    aim(&gpu->gl, 0, window);
    upload(gpu, list->vertices, list->quad_count);
    draw_batches(gpu, list, 0, list->batch_count, window);
}

void neap_gpu_read(neap_gpu *gpu, neap_area area, uint8_t *pixels) {
    int bottom = gpu->picture.texture.height - area.y - area.height;
    gpu->gl.BindFramebuffer(GL_FRAMEBUFFER, gpu->picture.framebuffer);
    for (int row = 0; row < area.height; row++)
        gpu->gl.ReadPixels(area.x, bottom + area.height - 1 - row, area.width, 1, GL_RGB, GL_UNSIGNED_BYTE,
                           pixels + (size_t)row * (size_t)area.width * 3);
}
