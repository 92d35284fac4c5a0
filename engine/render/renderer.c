#include "render/renderer.h"

#include "formats/png_file.h"
#include "render/state.h"

static void free_renderer(void *self) {
    neap_renderer *renderer = self;
    neap_sprites_free(renderer->sprites);
    neap_canvases_free(renderer->canvases);
    neap_shaders_free(renderer->shaders, renderer->gpu);
    neap_fonts_free(renderer->fonts, renderer->gpu);
    neap_images_free(renderer);
    free(renderer->set_aside.items);
    free(renderer->brush.vertices.items);
    free(renderer->brush.strokes.items);
    free(renderer->brush.clips.items);
    free(renderer->batcher.memory.items);
    free(renderer->batcher.batches.items);
    free(renderer);
}

neap_renderer *neap_renderer_new(neap_engine *engine, neap_display *display, const neap_view *view) {
    neap_renderer *renderer = neap_alloc(1, sizeof *renderer);
    renderer->engine = engine;
    renderer->display = display;
    renderer->view = *view;
    renderer->fonts = neap_fonts_new(!view->pixel_art);
    renderer->shaders = neap_shaders_new();
    renderer->canvases = neap_canvases_new();
    renderer->sprites = neap_sprites_new();
    neap_images_init(renderer);
    neap_display_set_view(display, view);
    neap_engine_add_system(engine, (neap_system){.self = renderer, .free = free_renderer});
    return renderer;
}

void neap_renderer_set_view(neap_renderer *renderer, const neap_view *view) {
    renderer->view = *view;
    neap_display_set_view(renderer->display, view);
    neap_atlas_set_smooth(&renderer->atlas, renderer->gpu, !view->pixel_art);
    neap_fonts_set_smooth(renderer->fonts, renderer->gpu, !view->pixel_art);
}

bool neap_renderer_open_gpu(neap_renderer *renderer, neap_error *error) {
    if (!renderer->gpu) renderer->gpu = neap_display_gpu(renderer->display, error);
    return renderer->gpu != NULL;
}

void neap_renderer_blame(neap_renderer *renderer, const char *place) {
    snprintf(renderer->blamed, sizeof renderer->blamed, "%s", place);
}

void neap_renderer_report(neap_renderer *renderer, const neap_error *error) {
    char text[sizeof renderer->blamed + sizeof ": " + sizeof error->message];
    snprintf(text, sizeof text, "%s%s%s", renderer->blamed, *renderer->blamed ? ": " : "", error->message);
    neap_log_write(renderer->engine->log, NEAP_LOG_ERROR, text, strlen(text));
}

static void suggest_assets_folder(neap_files *files, const char *path, neap_error *error) {
    char other[sizeof error->message];
    if (snprintf(other, sizeof other, "assets/%s", path) < (int)sizeof other && neap_files_exists(files, other))
        neap_fail(error, "%s; did you mean \"%s\"?", error->message, other);
}

bool neap_renderer_read(neap_renderer *renderer, const char *path, bool replacing, neap_bytes *bytes) {
    neap_error error;
    if (replacing && !neap_files_exists(renderer->engine->files, path)) return false;
    if (!neap_files_read(renderer->engine->files, path, bytes, &error)) {
        suggest_assets_folder(renderer->engine->files, path, &error);
        neap_renderer_report(renderer, &error);
        return false;
    }
    if (bytes->size > 0 || !replacing) return true;
    neap_bytes_free(bytes);
    return false;
}

static void start_painting(neap_renderer *renderer) {
    neap_brush *brush = &renderer->brush;
    brush->vertices.count = brush->strokes.count = brush->clips.count = 0;
    brush->clip = 0;
    neap_materials_clear(renderer->shaders);
    neap_fonts_trim(renderer->fonts, renderer->gpu);
}

void neap_renderer_begin(neap_renderer *renderer, const neap_picture *picture) {
    neap_view view = renderer->view;
    renderer->picture = *picture;
    renderer->is_overlay = false;
    neap_display_letterbox(renderer->display, &renderer->box);
    bool scaled = picture->for_window && !view.pixel_art;
    renderer->scale_x = scaled ? (double)renderer->box.width / view.width : 1;
    renderer->scale_y = scaled ? (double)renderer->box.height / view.height : 1;
    renderer->view_lens = (neap_lens){1, 0, 0, view.width, view.height, view.pixel_art};
    renderer->world_lens = (neap_lens){picture->zoom, picture->x, picture->y, view.width, view.height, view.pixel_art};
    start_painting(renderer);
}

void neap_renderer_begin_overlay(neap_renderer *renderer) {
    const neap_letterbox *box = &renderer->box;
    double width = round(box->window_width / box->density), height = round(box->window_height / box->density);
    renderer->is_overlay = true;
    renderer->scale_x = box->window_width / width;
    renderer->scale_y = box->window_height / height;
    renderer->view_lens = renderer->world_lens = (neap_lens){1, 0, 0, width, height, false};
    start_painting(renderer);
}

bool neap_renderer_finish(neap_renderer *renderer, uint32_t filter, neap_error *error) {
    if (!neap_renderer_open_gpu(renderer, error)) return false;
    neap_draw_list list = neap_batcher_collect(renderer, filter);
    neap_atlas_upload(&renderer->atlas, renderer->gpu);
    neap_fonts_upload(renderer->fonts, renderer->gpu);
    if (renderer->is_overlay) {
        neap_gpu_draw_over(renderer->gpu, &list, &renderer->box);
        return true;
    }
    renderer->quads_drawn = list.quad_count;
    renderer->draw_calls = (uint32_t)list.batch_count + (list.filter != NULL);
    return neap_gpu_draw(renderer->gpu, &list, renderer->picture.for_window ? &renderer->box : NULL, error);
}

uint32_t neap_renderer_draw_calls(const neap_renderer *renderer) { return renderer->draw_calls; }

uint32_t neap_renderer_pixel(neap_renderer *renderer, int x, int y) {
    uint8_t rgb[3] = {0};
    neap_gpu_read(renderer->gpu, (neap_area){x, y, 1, 1}, rgb);
    return (uint32_t)rgb[0] << 16 | (uint32_t)rgb[1] << 8 | rgb[2];
}

bool neap_renderer_save(neap_renderer *renderer, const char *path, neap_error *error) {
    neap_view view = renderer->view;
    uint8_t *pixels = neap_alloc((size_t)view.width * (size_t)view.height, 3);
    neap_gpu_read(renderer->gpu, (neap_area){0, 0, view.width, view.height}, pixels);
    bool ok = neap_png_save(path, view.width, view.height, pixels, error);
    free(pixels);
    return ok;
}
