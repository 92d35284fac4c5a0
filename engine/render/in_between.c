#include "render/in_between.h"

#include "render/state.h"
#include "world/classes.h"
#include "world/transform.h"

static bool is_same(const neap_pose *a, const neap_pose *b) {
    return a->x == b->x && a->y == b->y && a->rotation == b->rotation && a->scale_x == b->scale_x &&
           a->scale_y == b->scale_y;
}

static void write_pose(neap_world *world, uint32_t entity, const neap_pose *pose) {
    *world->entities[entity].transform =
        (neap_transform){pose->x, pose->y, pose->rotation, pose->scale_x, pose->scale_y, entity};
    world->entities[entity].checked = *pose;
}

void neap_in_between_enter(neap_renderer *renderer) {
    neap_world *world = renderer->engine->world;
    bool heard = neap_world_hook_listeners(world, NEAP_HOOK_DRAW) || neap_world_hook_listeners(world, NEAP_HOOK_GUI);
    if (!heard || !world->interpolates || renderer->picture.alpha >= 1) return;
    for (uint32_t entity = 1; entity < world->entity_slots; entity++) {
        if (!(world->entities[entity].flags & NEAP_USED)) continue;
        neap_pose drawn = neap_world_drawn_local_pose(world, entity, renderer->picture.alpha);
        const neap_pose *real = &world->entities[entity].checked;
        if (is_same(&drawn, real)) continue;
        NEAP_PUSH(renderer->set_aside, (neap_real_pose){entity, *real});
        write_pose(world, entity, &drawn);
    }
}

void neap_in_between_leave(neap_renderer *renderer) {
    for (size_t i = 0; i < renderer->set_aside.count; i++)
        write_pose(renderer->engine->world, renderer->set_aside.items[i].entity, &renderer->set_aside.items[i].pose);
    renderer->set_aside.count = 0;
}
