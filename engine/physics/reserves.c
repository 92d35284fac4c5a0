/* Static shapes that are made only when something comes near, so that a huge map costs little more than its outline.
 *
 * A reserve keeps its shapes in a tree of their own, and takes their numbers in advance. So nothing depends on when
 * they were made, and a query from a drawing hook or a tool cannot change the course of the game. */
#include "physics/internal.h"

void neap_collider_set_lazy(neap_collider *collider) { collider->is_lazy = true; }

static cpBB bounds_of_parts(const neap_collider *collider) {
    cpBB bounds = cpBBNew(INFINITY, INFINITY, -INFINITY, -INFINITY);
    cpVect scale = collider->scale;
    for (size_t i = 0; i < collider->parts.count; i++) {
        const neap_part *part = &collider->parts.items[i];
        const cpVect *points = &collider->points.items[part->first];
        bool is_round = part->kind == NEAP_PART_CIRCLE || part->kind == NEAP_PART_CAPSULE;
        double radius = is_round ? cpfmax(fabs(points[1].x * scale.x), fabs(points[1].y * scale.y)) : 0;
        for (uint32_t j = 0; j < (is_round ? 1 : part->count); j++)
            bounds = cpBBMerge(bounds, cpBBNewForCircle(cpv(points[j].x * scale.x, points[j].y * scale.y), radius));
    }
    return neap_bounds_grown(cpTransformbBB(collider->local, bounds), 4 * NEAP_SLOP);
}

void neap_reserve_open(neap_collider *collider) {
    neap_physics *physics = collider->physics;
    if (!collider->parts.count) return;
    neap_reserve *reserve = collider->reserve = neap_alloc(1, sizeof *reserve);
    neap_shape *stand_in = &reserve->stand_in;
    *stand_in = (neap_shape){.collider = collider, .body = collider->body, .room = bounds_of_parts(collider)};
    stand_in->leaf = neap_tree_insert(&physics->reserve_tree, stand_in, stand_in->room);
    neap_shape_note_change(stand_in);
    reserve->serial = physics->serial;
    physics->serial += collider->parts.count;

    /* What is there already must look around again. Anything else finds it on arriving. */
    physics->near_reserve.count = 0;
    neap_tree_query(&physics->moving_tree, stand_in->room, &physics->near_reserve);
    for (size_t i = 0; i < physics->near_reserve.count; i++)
        NEAP_ENLIST(physics->moved, physics->near_reserve.items[i], moved_place);
}

void neap_reserve_close(neap_collider *collider) {
    neap_reserve *reserve = collider->reserve;
    if (!reserve) return;
    neap_tree_remove(&collider->physics->reserve_tree, reserve->stand_in.leaf);
    neap_shape_note_change(&reserve->stand_in);
    free(reserve->tree.nodes.items);
    free(reserve);
    collider->reserve = NULL;
}

static const neap_tree *shapes_behind(const neap_shape *stand_in) {
    neap_collider *collider = stand_in->collider;
    if (!collider->shapes) neap_shapes_build(collider);
    return &collider->reserve->tree;
}

void neap_statics_query(neap_physics *physics, cpBB bounds, neap_shape_list *found) {
    neap_tree_query(&physics->static_tree, bounds, found);
    physics->near_reserve.count = 0;
    neap_tree_query(&physics->reserve_tree, bounds, &physics->near_reserve);
    for (size_t i = 0; i < physics->near_reserve.count; i++)
        neap_tree_query(shapes_behind(physics->near_reserve.items[i]), bounds, found);
}

static void follow_inside(neap_tree_path *outer, neap_shape *stand_in) {
    neap_tree_path *path = outer->self;
    neap_tree_follow(shapes_behind(stand_in), path);
    outer->reach = path->reach;
}

void neap_statics_follow(neap_physics *physics, neap_tree_path *path) {
    neap_tree_follow(&physics->static_tree, path);
    neap_tree_path outer = {path->from, path->motion, path->radius, path->reach, follow_inside, path};
    neap_tree_follow(&physics->reserve_tree, &outer);
}
