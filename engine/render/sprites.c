#include "render/sprites.h"

#include "render/canvases.h"
#include "render/state.h"
#include "world/transform.h"

enum { PLAIN_SIDE = 32, LOOK_AHEAD = 16 };

/* All that a picture reads of a sprite, worked out from its look. */
typedef struct {
    uint32_t entity, canvas, image, material;
    double x, y, width, height; /* In the entity's space. A flip makes a size negative. */
    neap_skin skin;
    uint8_t blend;
    bool plain;
    bool stale;          /* The look has changed since. */
    bool shown, ordered; /* Whether it should be in `order`, and whether it is there in the right place. */
} ready_sprite;

typedef struct {
    neap_look look;
    neap_rank rank;
} sprite_source;

typedef struct {
    neap_rank rank;
    uint32_t sprite;
} entry;

struct neap_sprites {
    NEAP_ARRAY(ready_sprite) ready;
    NEAP_ARRAY(sprite_source) sources;
    NEAP_ARRAY(uint32_t) unused;
    NEAP_ARRAY(uint32_t) order;
    NEAP_ARRAY(entry) arrivals;
    size_t next; /* In `order`: the first that this picture has not batched. */
    bool disordered, new_canvases;
};

struct neap_sprites *neap_sprites_new(void) {
    return neap_alloc(1, sizeof(struct neap_sprites));
}

void neap_sprites_free(struct neap_sprites *sprites) {
    free(sprites->ready.items);
    free(sprites->sources.items);
    free(sprites->unused.items);
    free(sprites->order.items);
    free(sprites->arrivals.items);
    free(sprites);
}

static void displace(struct neap_sprites *sprites, uint32_t sprite) {
    sprites->ready.items[sprite].ordered = false;
    sprites->disordered = true;
}

uint32_t neap_sprite_new(neap_renderer *renderer, uint32_t component, double order) {
    struct neap_sprites *sprites = renderer->sprites;
    const neap_component *owner = &renderer->engine->world->components[component];
    uint32_t sprite = sprites->unused.count ? sprites->unused.items[--sprites->unused.count] : sprites->ready.count;
    if (sprite == sprites->ready.count) {
        NEAP_RESERVE(sprites->ready, sprites->ready.count + 1);
        NEAP_RESERVE(sprites->sources, sprites->sources.count + 1);
        sprites->sources.count = ++sprites->ready.count;
    }
    sprites->ready.items[sprite] = (ready_sprite){.entity = owner->entity, .stale = true};
    sprites->sources.items[sprite] = (sprite_source){.rank = {0, order, owner->serial}};
    return sprite;
}

void neap_sprite_free(neap_renderer *renderer, uint32_t sprite) {
    neap_sprite_show(renderer, sprite, false);
    NEAP_PUSH(renderer->sprites->unused, sprite);
}

void neap_sprite_show(neap_renderer *renderer, uint32_t sprite, bool on) {
    renderer->sprites->ready.items[sprite].shown = on;
    displace(renderer->sprites, sprite);
}

void neap_sprite_set_order(neap_renderer *renderer, uint32_t sprite, double order) {
    neap_rank *rank = &renderer->sprites->sources.items[sprite].rank;
    if (rank->order != order) displace(renderer->sprites, sprite);
    rank->order = order;
}

void neap_sprite_note_new_parent(neap_renderer *renderer, uint32_t sprite) { displace(renderer->sprites, sprite); }

void neap_sprite_set_material(neap_renderer *renderer, uint32_t sprite, uint32_t material) {
    renderer->sprites->ready.items[sprite].material = material;
}

neap_look *neap_sprite_edit(neap_renderer *renderer, uint32_t sprite) {
    renderer->sprites->ready.items[sprite].stale = true;
    return &renderer->sprites->sources.items[sprite].look;
}

void neap_sprites_note_new_images(struct neap_sprites *sprites) {
    for (size_t i = 0; i < sprites->ready.count; i++) sprites->ready.items[i].stale = true;
}

void neap_sprites_note_new_canvases(struct neap_sprites *sprites) { sprites->new_canvases = true; }

void neap_look_size(const neap_renderer *renderer, const neap_look *look, double *size) {
    const neap_image_info *image = &renderer->images.items[look->image].info;
    size[0] = look->image ? image->width : PLAIN_SIDE;
    size[1] = look->image ? image->height : PLAIN_SIDE;
    const float *frame = look->trim[2] > 0 ? look->trim : look->region;
    if (look->sized || frame[2] > 0) {
        size[0] = look->sized ? look->width : frame[2];
        size[1] = look->sized ? look->height : frame[3];
    }
}

static neap_shape shape_of(const neap_renderer *renderer, const neap_look *look) {
    double size[2];
    neap_look_size(renderer, look, size);
    double width = look->flip_x ? -size[0] : size[0], height = look->flip_y ? -size[1] : size[1];
    neap_shape shape = {-look->pivot_x * width, -look->pivot_y * height, width, 0, 0, height};
    if (look->trim[2] > 0 && look->trim[3] > 0) {
        shape.x += width * look->trim[0] / look->trim[2];
        shape.y += height * look->trim[1] / look->trim[3];
        shape.across_x = width * look->region[2] / look->trim[2];
        shape.down_y = height * look->region[3] / look->trim[3];
    }
    return shape;
}

void neap_brush_look(neap_renderer *renderer, const neap_look *look, const neap_pose *pose) {
    neap_shape space = neap_space_of(pose, &(neap_lens){.zoom = 1}), own = shape_of(renderer, look);
    neap_shape shape = neap_shape_in(&space, &own);
    neap_quad quad = {look->image,    {0},          shape.x,      shape.y, shape.across_x,
                      shape.across_y, shape.down_x, shape.down_y, {0}};
    memcpy(quad.region, look->region, sizeof quad.region);
    memcpy(quad.color, look->color, sizeof quad.color);
    neap_brush_quad(renderer, &quad);
}

static void refresh(const neap_renderer *renderer, ready_sprite *sprite, const neap_look *look) {
    neap_shape shape = shape_of(renderer, look);
    neap_style style;
    neap_image_dress(&renderer->images.items[look->image], look->region, &sprite->skin, &style);
    neap_skin_set_color(&sprite->skin, look->color);
    sprite->skin.flash = look->flash;
    sprite->x = shape.x;
    sprite->y = shape.y;
    sprite->width = shape.across_x;
    sprite->height = shape.down_y;
    sprite->image = look->image;
    sprite->blend = (uint8_t)look->blend;
    sprite->plain = style.plain && look->flash == 0;
    sprite->stale = false;
}

static int compare_entries(const void *a, const void *b) {
    return neap_rank_compare(&((const entry *)a)->rank, &((const entry *)b)->rank);
}

static void find_arrivals(neap_renderer *renderer) {
    struct neap_sprites *sprites = renderer->sprites;
    sprites->arrivals.count = 0;
    for (uint32_t i = 0; i < sprites->ready.count; i++) {
        ready_sprite *sprite = &sprites->ready.items[i];
        if (!sprite->shown || sprite->ordered) continue;
        sprite->canvas = neap_canvas_find(renderer, sprite->entity);
        const neap_canvas *canvas = neap_canvas_describe(renderer, sprite->canvas);
        if (!canvas->shown) continue;
        sprite->ordered = true;
        sprites->sources.items[i].rank.layer = canvas->layer;
        NEAP_PUSH(sprites->arrivals, (entry){sprites->sources.items[i].rank, i});
    }
    if (sprites->arrivals.count)
        qsort(sprites->arrivals.items, sprites->arrivals.count, sizeof(entry), compare_entries);
}

/* Sorts only those that moved, and merges them in from the top. */
static void reorder(neap_renderer *renderer) {
    struct neap_sprites *sprites = renderer->sprites;
    size_t kept = 0;
    for (size_t i = 0; i < sprites->order.count; i++) {
        uint32_t number = sprites->order.items[i];
        ready_sprite *sprite = &sprites->ready.items[number];
        if (sprite->ordered && sprites->new_canvases)
            sprite->ordered = !sprite->canvas && !neap_canvas_find(renderer, sprite->entity);
        if (sprite->ordered) sprites->order.items[kept++] = number;
    }
    find_arrivals(renderer);
    size_t arriving = sprites->arrivals.count;
    sprites->order.count = kept + arriving;
    NEAP_RESERVE(sprites->order, sprites->order.count);
    uint32_t *order = sprites->order.items;
    for (; arriving > 0; arriving--) {
        const entry *arrival = &sprites->arrivals.items[arriving - 1];
        for (; kept > 0 && neap_rank_compare(&sprites->sources.items[order[kept - 1]].rank, &arrival->rank) > 0; kept--)
            order[kept + arriving - 1] = order[kept - 1];
        order[kept + arriving - 1] = arrival->sprite;
    }
    sprites->disordered = sprites->new_canvases = false;
}

size_t neap_sprites_prepare(neap_renderer *renderer) {
    if (renderer->sprites->disordered || renderer->sprites->new_canvases) reorder(renderer);
    renderer->sprites->next = 0;
    return renderer->sprites->order.count;
}

static size_t first_not_below(const struct neap_sprites *sprites, const neap_rank *limit) {
    size_t low = sprites->next, high = sprites->order.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (neap_rank_compare(&sprites->sources.items[sprites->order.items[middle]].rank, limit) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool alike(const ready_sprite *a, const ready_sprite *b) {
    return a->image == b->image && a->material == b->material && a->blend == b->blend && a->plain == b->plain;
}

static void add_stretch(neap_renderer *renderer, const ready_sprite *model, size_t quads) {
    if (!quads) return;
    neap_style style = {renderer->images.items[model->image].patch, model->material, 0, model->blend, model->plain};
    neap_batcher_add(renderer, &style, (uint32_t)quads);
}

/* Transforms lie wherever scripts made them, and waiting for each would take longer than all the rest. */
static void fetch_early(const neap_world *world, const ready_sprite *sprite) {
    __builtin_prefetch(world->entities[sprite->entity].transform);
}

/* A root that is not drawn in between needs only its transform read. */
static neap_pose pose_of(neap_world *world, uint32_t entity, double alpha) {
    const neap_transform *own = world->entities[entity].transform;
    bool is_plain = !world->entities[entity].parent && (alpha >= 1 || !world->interpolates);
    if (is_plain && isfinite(own->X + own->Y + own->Rotation + own->ScaleX + own->ScaleY))
        return (neap_pose){own->X, own->Y, own->Rotation, own->ScaleX, own->ScaleY};
    neap_pose pose;
    neap_world_drawn_pose(world, entity, alpha, &pose);
    return pose;
}

void neap_sprites_batch(neap_renderer *renderer, const neap_rank *limit) {
    struct neap_sprites *sprites = renderer->sprites;
    neap_batcher *batcher = &renderer->batcher;
    neap_world *world = renderer->engine->world;
    size_t end = first_not_below(sprites, limit), quads = 0;
    const ready_sprite *model = NULL; /* The first of the `quads` that are written and not yet counted in. */
    neap_lens lens = renderer->world_lens;
    uint32_t canvas = 0;
    for (size_t i = sprites->next; i < end; i++) {
        if (i + LOOK_AHEAD < end) fetch_early(world, &sprites->ready.items[sprites->order.items[i + LOOK_AHEAD]]);
        uint32_t number = sprites->order.items[i];
        ready_sprite *sprite = &sprites->ready.items[number];
        if (sprite->stale) refresh(renderer, sprite, &sprites->sources.items[number].look);
        if (sprite->canvas != canvas) {
            canvas = sprite->canvas;
            lens = neap_canvas_lens(renderer, canvas);
        }
        neap_pose pose = pose_of(world, sprite->entity, renderer->picture.alpha);
        neap_shape space = neap_space_of(&pose, &lens);
        neap_shape shape = {space.x + space.across_x * sprite->x + space.down_x * sprite->y,
                            space.y + space.across_y * sprite->x + space.down_y * sprite->y,
                            space.across_x * sprite->width,
                            space.across_y * sprite->width,
                            space.down_x * sprite->height,
                            space.down_y * sprite->height};
        double corners[8];
        if (!neap_find_corners(&lens, &shape, corners)) continue;
        if (!model || !alike(model, sprite)) {
            add_stretch(renderer, model, quads);
            model = sprite;
            quads = 0;
        }
        neap_write_quad(&batcher->vertices[(batcher->quad_count + quads++) * 4], corners, &sprite->skin);
    }
    add_stretch(renderer, model, quads);
    sprites->next = end;
}
