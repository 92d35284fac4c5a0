#include "render/brush.h"

#include "render/canvases.h"
#include "render/state.h"
#include "world/transform.h"

static void aim(neap_renderer *renderer, neap_rank rank, neap_lens lens, uint32_t material) {
    neap_brush *brush = &renderer->brush;
    brush->rank = rank;
    brush->lens = lens;
    brush->material = material;
    neap_brush_set_effects(renderer, NEAP_BLEND_ALPHA, 0);
    neap_brush_leave_entity(renderer);
}

void neap_brush_leave_entity(neap_renderer *renderer) {
    double zoom = renderer->brush.lens.zoom;
    renderer->brush.space = (neap_shape){0, 0, zoom, 0, 0, zoom};
}

void neap_brush_aim(neap_renderer *renderer, int space, double order, uint32_t material) {
    bool in_view = space == NEAP_SPACE_VIEW;
    neap_rank rank = {in_view ? NEAP_TOP_LAYER : 0, order, INFINITY};
    aim(renderer, rank, in_view ? renderer->view_lens : renderer->world_lens, material);
}

/* False when the space is flattened, or too large to compute with. */
static bool look(const neap_brush *brush, neap_sight *sight) {
    const neap_shape *space = &brush->space;
    double area = space->across_x * space->down_y - space->across_y * space->down_x;
    double wide = brush->lens.width / 2, high = brush->lens.height / 2;
    double x = wide - brush->lens.shift_x - space->x, y = high - brush->lens.shift_y - space->y;
    sight->centre_x = (x * space->down_y - y * space->down_x) / area;
    sight->centre_y = (y * space->across_x - x * space->across_y) / area;
    double reach_x = (wide * fabs(space->down_y) + high * fabs(space->down_x)) / fabs(area);
    double reach_y = (high * fabs(space->across_x) + wide * fabs(space->across_y)) / fabs(area);
    sight->visible = (neap_box){sight->centre_x - reach_x, sight->centre_y - reach_y, sight->centre_x + reach_x,
                                sight->centre_y + reach_y};
    return isfinite(sight->centre_x + sight->centre_y + reach_x + reach_y);
}

bool neap_brush_aim_at(neap_renderer *renderer, uint32_t component, double order, uint32_t material,
                       neap_sight *sight) {
    neap_world *world = renderer->engine->world;
    const neap_component *owner = &world->components[component];
    uint32_t canvas = neap_canvas_find(renderer, owner->entity);
    const neap_canvas *found = neap_canvas_describe(renderer, canvas);
    aim(renderer, (neap_rank){found->layer, order, owner->serial}, neap_canvas_lens(renderer, canvas), material);
    neap_world_drawn_pose(world, owner->entity, renderer->picture.alpha, &sight->pose);
    renderer->brush.space = neap_space_of(&sight->pose, &renderer->brush.lens);
    sight->has_camera = renderer->picture.has_camera && !canvas;
    return found->shown && look(&renderer->brush, sight);
}

void neap_brush_set_effects(neap_renderer *renderer, int blend, double flash) {
    renderer->brush.blend = blend;
    renderer->brush.flash = (float)neap_least(neap_most(flash, 0), 1);
}

static int within(double value, double size) { return (int)round(fmin(fmax(value, 0), size)); }

void neap_brush_clip(neap_renderer *renderer, const neap_box *clip) {
    neap_brush *brush = &renderer->brush;
    brush->clip = 0;
    if (!clip) return;
    const neap_lens *lens = &renderer->view_lens;
    neap_area area = {within(clip->left, lens->width), within(clip->top, lens->height), 0, 0};
    area.width = within(clip->right, lens->width) - area.x;
    area.height = within(clip->bottom, lens->height) - area.y;
    if (area.width <= 0 || area.height <= 0) area = (neap_area){0, 0, 1, 0};
    NEAP_PUSH(brush->clips, area);
    brush->clip = (uint32_t)brush->clips.count;
}

static bool continues(const neap_stroke *stroke, const neap_brush *brush, neap_patch patch) {
    const neap_style *style = &stroke->style;
    return style->patch.page == patch.page && style->material == brush->material && style->clip == brush->clip &&
           style->blend == brush->blend && neap_rank_compare(&stroke->rank, &brush->rank) == 0 &&
           (!brush->material || memcmp(&style->patch.area, &patch.area, sizeof patch.area) == 0);
}

neap_vertex *neap_brush_put(neap_renderer *renderer, const double corners[8], const neap_skin *skin, neap_patch patch,
                            bool plain) {
    neap_brush *brush = &renderer->brush;
    size_t used = brush->vertices.count;
    if (!brush->strokes.count || !continues(&brush->strokes.items[brush->strokes.count - 1], brush, patch)) {
        neap_style style = {patch, brush->material, brush->clip, brush->blend, true};
        NEAP_PUSH(brush->strokes, (neap_stroke){brush->rank, style, (uint32_t)(used / 4), 0});
    }
    neap_stroke *stroke = &brush->strokes.items[brush->strokes.count - 1];
    stroke->count++;
    if (!plain || skin->flash != 0) stroke->style.plain = false;
    NEAP_RESERVE(brush->vertices, used + 4);
    neap_write_quad(&brush->vertices.items[used], corners, skin);
    brush->vertices.count += 4;
    return &brush->vertices.items[used];
}

void neap_brush_quad(neap_renderer *renderer, const neap_quad *quad) {
    neap_brush *brush = &renderer->brush;
    neap_shape local = {quad->x, quad->y, quad->across_x, quad->across_y, quad->down_x, quad->down_y};
    neap_shape shape = neap_shape_in(&brush->space, &local);
    double corners[8];
    if (!neap_find_corners(&brush->lens, &shape, corners)) return;
    neap_skin skin = {.flash = brush->flash};
    neap_style style;
    neap_image_dress(&renderer->images.items[quad->image], quad->region, &skin, &style);
    neap_skin_set_color(&skin, quad->color);
    neap_brush_put(renderer, corners, &skin, style.patch, style.plain);
}
