#include "render/images.h"

#include "render/state.h"

enum { PLACEHOLDER_SIDE = 16 };

void neap_images_init(neap_renderer *renderer) {
    renderer->atlas.smooth = !renderer->view.pixel_art;
    NEAP_PUSH(renderer->images, (neap_image){.info = {1, 1, false}, .patch = NEAP_WHITE_PATCH});
}

void neap_images_free(neap_renderer *renderer) {
    for (size_t i = 0; i < renderer->images.count; i++) free(renderer->images.items[i].path);
    free(renderer->images.items);
    neap_lookup_clear(&renderer->image_numbers);
    neap_atlas_clear(&renderer->atlas, renderer->gpu);
}

/* Two shades of magenta, so that it shows on any background. */
static neap_bitmap make_placeholder(void) {
    static const uint8_t SHADES[2][4] = {{255, 0, 255, 255}, {96, 0, 96, 255}};
    size_t side = PLACEHOLDER_SIDE;
    uint8_t *pixels = neap_alloc(side * side, 4);
    for (size_t i = 0; i < side * side; i++)
        memcpy(pixels + i * 4, SHADES[(i % side < side / 2) != (i / side < side / 2)], 4);
    return (neap_bitmap){PLACEHOLDER_SIDE, PLACEHOLDER_SIDE, pixels};
}

static void premultiply(neap_bitmap bitmap, int32_t key) {
    uint8_t *end = bitmap.pixels + (size_t)bitmap.width * (size_t)bitmap.height * 4;
    for (uint8_t *pixel = bitmap.pixels; pixel < end; pixel += 4) {
        if ((pixel[0] << 16 | pixel[1] << 8 | pixel[2]) == key) pixel[3] = 0;
        for (int i = 0; i < 3 && pixel[3] < 255; i++) pixel[i] = (uint8_t)((pixel[i] * pixel[3] + 127) / 255);
    }
}

/* False when there is nothing new to show. */
static bool decode(neap_renderer *renderer, neap_image *image, neap_bitmap *bitmap) {
    neap_bytes file;
    neap_error error;
    if (!neap_renderer_read(renderer, image->path, image->patch.page != NULL, &file)) return false;
    uint64_t contents = neap_lookup_key(file.data, file.size);
    bool changed = contents != image->contents;
    bool ok = changed && neap_bitmap_decode(image->path, file, bitmap, &error);
    neap_bytes_free(&file);
    image->contents = contents;
    if (changed && !ok) neap_renderer_report(renderer, &error);
    if (ok && image->variant != NEAP_IMAGE_FOR_UNIFORM) premultiply(*bitmap, image->variant);
    return ok;
}

uint32_t neap_image_load(neap_renderer *renderer, const char *path, int32_t variant) {
    uint64_t key = neap_lookup_key(path, strlen(path)) + (uint32_t)variant;
    for (uint32_t number = 0; (number = neap_lookup_get(&renderer->image_numbers, key)); key++) {
        const neap_image *known = &renderer->images.items[number];
        if (known->variant == variant && strcmp(known->path, path) == 0) return number;
    }
    neap_image image = {.path = neap_copy_text(path), .variant = variant};
    neap_bitmap bitmap;
    bool missing = !*path || !decode(renderer, &image, &bitmap);
    if (missing) bitmap = make_placeholder();
    image.info = (neap_image_info){bitmap.width, bitmap.height, missing};
    image.patch = neap_atlas_add(&renderer->atlas, bitmap, variant == NEAP_IMAGE_FOR_UNIFORM);
    uint32_t number = (uint32_t)renderer->images.count;
    NEAP_PUSH(renderer->images, image);
    neap_lookup_put(&renderer->image_numbers, key, number);
    return number;
}

const neap_image_info *neap_image_describe(const neap_renderer *renderer, uint32_t image) {
    return &renderer->images.items[image].info;
}

void neap_images_reload(neap_renderer *renderer, const char *path) {
    for (size_t i = 1; i < renderer->images.count; i++) {
        neap_image *image = &renderer->images.items[i];
        neap_bitmap bitmap;
        if (strcmp(image->path, path) != 0 || !decode(renderer, image, &bitmap)) continue;
        image->info = (neap_image_info){bitmap.width, bitmap.height, false};
        image->patch = neap_atlas_replace(&renderer->atlas, renderer->gpu, image->patch, bitmap);
        neap_sprites_note_new_images(renderer->sprites);
    }
}

bool neap_image_check(neap_files *files, const char *path, neap_error *error) {
    neap_bytes file;
    neap_bitmap bitmap = {0};
    if (!neap_files_read(files, path, &file, error)) return false;
    bool ok = neap_bitmap_decode(path, file, &bitmap, error);
    free(bitmap.pixels);
    neap_bytes_free(&file);
    return ok;
}

void neap_image_dress(const neap_image *image, const float region[4], neap_skin *skin, neap_style *style) {
    bool whole = region[2] == 0 || image->info.missing || !image->path;
    style->patch = image->patch;
    style->plain = !neap_skin_set_region(skin, image->patch.area, whole ? NULL : region);
}
