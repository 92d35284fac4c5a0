/* Merges the sprites and the strokes into one order, and cuts that into as few draw calls as will show it. */
#include "render/shaders.h"
#include "render/state.h"

enum { FEWEST_MAPPED = 4096 };

static bool pages_agree(const neap_page *a, const neap_page *b) {
    return a == b || (!a && b->shared) || (!b && a->shared);
}

static bool can_join(const neap_renderer *renderer, const neap_style *last, const neap_style *next) {
    if (last->blend != next->blend || last->clip != next->clip) return false;
    if (!last->material && !next->material) return pages_agree(last->patch.page, next->patch.page);
    /* A shader knows the size and place of one image. */
    return last->patch.page == next->patch.page &&
           memcmp(&last->patch.area, &next->patch.area, sizeof next->patch.area) == 0 &&
           neap_materials_match(renderer->shaders, last->material, next->material);
}

static neap_batch start_batch(neap_renderer *renderer, const neap_style *style, uint32_t first) {
    neap_batch batch = {.first = first, .blend = style->blend, .plain = true, .image = style->patch.area};
    if (style->clip) batch.clip = renderer->brush.clips.items[style->clip - 1];
    if (style->material) {
        batch.program = neap_material_program(renderer->shaders, style->material);
        batch.values = neap_material_values(renderer, style->material);
    }
    return batch;
}

void neap_batcher_add(neap_renderer *renderer, const neap_style *style, uint32_t quads) {
    neap_batcher *batcher = &renderer->batcher;
    if (batcher->batches.count == batcher->closed || !can_join(renderer, &batcher->style, style)) {
        NEAP_PUSH(batcher->batches, start_batch(renderer, style, (uint32_t)batcher->quad_count));
        batcher->style = *style;
    }
    neap_batch *batch = &batcher->batches.items[batcher->batches.count - 1];
    batch->count += quads;
    batcher->quad_count += quads;
    batch->plain = batch->plain && style->plain;
    if (style->patch.page) {
        batcher->style.patch.page = style->patch.page;
        batch->texture = &style->patch.page->texture;
    }
}

static int compare_strokes(const void *left, const void *right) {
    const neap_stroke *a = left, *b = right;
    int by_rank = neap_rank_compare(&a->rank, &b->rank);
    return by_rank ? by_rank : (a->first > b->first) - (a->first < b->first);
}

static void sort_strokes(neap_brush *brush) {
    size_t sorted = 1;
    neap_stroke *strokes = brush->strokes.items;
    while (sorted < brush->strokes.count && compare_strokes(&strokes[sorted - 1], &strokes[sorted]) < 0) sorted++;
    if (sorted < brush->strokes.count) qsort(strokes, brush->strokes.count, sizeof *strokes, compare_strokes);
}

/* Batches all that is below `limit`, from stroke `next` on, and gives the stroke to go on from. */
static size_t merge(neap_renderer *renderer, size_t next, neap_rank limit) {
    const neap_brush *brush = &renderer->brush;
    neap_batcher *batcher = &renderer->batcher;
    for (; next < brush->strokes.count && neap_rank_compare(&brush->strokes.items[next].rank, &limit) < 0; next++) {
        const neap_stroke *stroke = &brush->strokes.items[next];
        if (!renderer->is_overlay) neap_sprites_batch(renderer, &stroke->rank);
        memcpy(&batcher->vertices[batcher->quad_count * 4], &brush->vertices.items[(size_t)stroke->first * 4],
               (size_t)stroke->count * 4 * sizeof(neap_vertex));
        neap_batcher_add(renderer, &stroke->style, stroke->count);
    }
    if (!renderer->is_overlay) neap_sprites_batch(renderer, &limit);
    return next;
}

/* A large picture is written straight into the device's memory, which saves copying it. That does not pay when most
 * sprites are out of view, as the last picture tells. Of our own memory, only what is written is ever touched. */
static void find_room(neap_renderer *renderer, size_t quads) {
    neap_batcher *batcher = &renderer->batcher;
    bool is_large = renderer->gpu && quads >= FEWEST_MAPPED && renderer->quads_drawn >= quads / 2;
    batcher->vertices = is_large ? neap_gpu_map_quads(renderer->gpu, quads) : NULL;
    if (batcher->vertices) return;
    NEAP_RESERVE(batcher->memory, quads * 4 + 1);
    batcher->vertices = batcher->memory.items;
}

neap_draw_list neap_batcher_collect(neap_renderer *renderer, uint32_t filter) {
    neap_batcher *batcher = &renderer->batcher;
    size_t most = renderer->brush.vertices.count / 4 + (renderer->is_overlay ? 0 : neap_sprites_prepare(renderer));
    find_room(renderer, most);
    batcher->quad_count = batcher->batches.count = batcher->closed = 0;
    sort_strokes(&renderer->brush);

    size_t next = merge(renderer, 0, (neap_rank){1, -INFINITY, 0});
    if (filter) batcher->closed = batcher->batches.count;
    merge(renderer, next, (neap_rank){NEAP_TOP_LAYER, INFINITY, 0});
    for (size_t i = 0; i < batcher->batches.count; i++) {
        neap_batch *batch = &batcher->batches.items[i];
        if (!batch->texture) batch->texture = &neap_atlas_any_shared_page(&renderer->atlas)->texture;
    }

    neap_draw_list list = {.width = (int)renderer->view_lens.width,
                           .height = (int)renderer->view_lens.height,
                           .pixel_art = renderer->view.pixel_art,
                           .seconds = (float)renderer->picture.seconds,
                           .vertices = batcher->vertices,
                           .quad_count = batcher->quad_count,
                           .batches = batcher->batches.items,
                           .batch_count = batcher->batches.count,
                           .filtered_count = batcher->closed};
    memcpy(list.background, renderer->picture.background, sizeof list.background);
    if (filter) {
        list.filter = neap_material_program(renderer->shaders, filter);
        list.filter_values = neap_material_values(renderer, filter);
    }
    return list;
}
