#include "render/canvases.h"

#include "render/state.h"

struct neap_canvases {
    NEAP_ARRAY(neap_canvas) all; /* An unused one has no component. */
    NEAP_ARRAY(uint32_t) unused;
    NEAP_ARRAY(uint32_t) on_entity;
    bool changed;
};

struct neap_canvases *neap_canvases_new(void) {
    struct neap_canvases *canvases = neap_alloc(1, sizeof *canvases);
    NEAP_PUSH(canvases->all, (neap_canvas){.shown = true});
    return canvases;
}

void neap_canvases_free(struct neap_canvases *canvases) {
    free(canvases->all.items);
    free(canvases->unused.items);
    free(canvases->on_entity.items);
    free(canvases);
}

neap_canvas *neap_canvas_edit(neap_renderer *renderer, uint32_t canvas) {
    renderer->canvases->changed = true;
    neap_sprites_note_new_canvases(renderer->sprites);
    return &renderer->canvases->all.items[canvas];
}

uint32_t neap_canvas_new(neap_renderer *renderer, uint32_t component) {
    struct neap_canvases *canvases = renderer->canvases;
    uint32_t entity = renderer->engine->world->components[component].entity;
    if (!canvases->unused.count) {
        NEAP_PUSH(canvases->unused, (uint32_t)canvases->all.count);
        NEAP_PUSH(canvases->all, (neap_canvas){0});
    }
    uint32_t canvas = canvases->unused.items[--canvases->unused.count];
    *neap_canvas_edit(renderer, canvas) = (neap_canvas){.component = component, .entity = entity};
    while (canvases->on_entity.count <= entity) NEAP_PUSH(canvases->on_entity, 0);
    return canvas;
}

void neap_canvas_free(neap_renderer *renderer, uint32_t canvas) {
    neap_canvas *freed = neap_canvas_edit(renderer, canvas);
    renderer->canvases->on_entity.items[freed->entity] = 0;
    freed->component = 0;
    NEAP_PUSH(renderer->canvases->unused, canvas);
}

typedef struct {
    neap_rank rank;
    uint32_t canvas;
} entry;

static int compare_entries(const void *a, const void *b) {
    return neap_rank_compare(&((const entry *)a)->rank, &((const entry *)b)->rank);
}

/* Of two on one entity, the higher has it. */
static void sort(struct neap_canvases *canvases, const neap_world *world) {
    entry *entries = neap_alloc(canvases->all.count, sizeof *entries);
    uint32_t count = 0;
    for (uint32_t i = 1; i < canvases->all.count; i++) {
        const neap_canvas *canvas = &canvases->all.items[i];
        if (canvas->component)
            entries[count++] = (entry){{0, canvas->order, world->components[canvas->component].serial}, i};
    }
    qsort(entries, count, sizeof *entries, compare_entries);
    for (uint32_t i = 0; i < count; i++) {
        neap_canvas *canvas = &canvases->all.items[entries[i].canvas];
        canvas->layer = i + 1;
        canvases->on_entity.items[canvas->entity] = entries[i].canvas;
    }
    free(entries);
    canvases->changed = false;
}

uint32_t neap_canvas_find(neap_renderer *renderer, uint32_t entity) {
    struct neap_canvases *canvases = renderer->canvases;
    const neap_world *world = renderer->engine->world;
    if (canvases->unused.count + 1 == canvases->all.count) return 0;
    if (canvases->changed) sort(canvases, world);
    for (; entity; entity = world->entities[entity].parent)
        if (entity < canvases->on_entity.count && canvases->on_entity.items[entity])
            return canvases->on_entity.items[entity];
    return 0;
}

const neap_canvas *neap_canvas_describe(const neap_renderer *renderer, uint32_t canvas) {
    return &renderer->canvases->all.items[canvas];
}

neap_lens neap_canvas_lens(const neap_renderer *renderer, uint32_t canvas) {
    if (!canvas) return renderer->world_lens;
    neap_lens lens = renderer->view_lens;
    lens.shift_x = floor(renderer->canvases->all.items[canvas].anchor_x * lens.width + 0.5);
    lens.shift_y = floor(renderer->canvases->all.items[canvas].anchor_y * lens.height + 0.5);
    return lens;
}
