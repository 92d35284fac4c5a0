#include "maps/paint.h"

#include "maps/visible.h"
#include "platform/gpu.h"
#include "render/images.h"

typedef struct {
    neap_renderer *renderer;
    const uint32_t *images;
    float color[4];
} painter;

static void draw(void *data, const neap_placed_tile *tile, double opacity) {
    const painter *self = data;
    const neap_map_affine *place = &tile->place;
    neap_quad quad = {
        .image = self->images[tile->image->index],
        .region = {(float)tile->x, (float)tile->y, (float)tile->width, (float)tile->height},
        .x = place->origin.x,
        .y = place->origin.y,
        .across_x = place->across.x * tile->width,
        .across_y = place->across.y * tile->width,
        .down_x = place->down.x * tile->height,
        .down_y = place->down.y * tile->height,
        .color = {self->color[0], self->color[1], self->color[2], self->color[3] * (float)opacity},
    };
    neap_brush_quad(self->renderer, &quad);
}

void neap_tilemap_paint(neap_tilemap *tilemap, int32_t layer, const neap_map_look *look, neap_renderer *renderer,
                        const neap_sight *sight) {
    static const int BLENDS[] = {[NEAP_TILED_NORMAL] = NEAP_BLEND_ALPHA,
                                 [NEAP_TILED_ADD] = NEAP_BLEND_ADD,
                                 [NEAP_TILED_MULTIPLY] = NEAP_BLEND_MULTIPLY};
    const neap_tiled_layer *shown = &tilemap->map->layers[layer];
    painter self = {.renderer = renderer, .images = look->images};
    for (int i = 0; i < 4; i++) self.color[i] = (float)(shown->tint[i] * look->color[i]);
    neap_map_view view = {
        .top_left = {sight->visible.left, sight->visible.top},
        .bottom_right = {sight->visible.right, sight->visible.bottom},
        .has_parallax = sight->has_camera,
        .centre = {sight->centre_x, sight->centre_y},
        .milliseconds = look->seconds * 1000 + 1e-6, /* A frame that is due exactly now shows, despite rounding. */
        .self = &self,
        .draw = draw,
    };
    if (shown->image.path) {
        const neap_image_info *image = neap_image_describe(renderer, look->images[shown->image.index]);
        view.image_size = (neap_map_point){image->width, image->height};
    }
    neap_brush_set_effects(renderer, BLENDS[shown->blend], 0);
    neap_tilemap_visit(tilemap, layer, &view);
}
