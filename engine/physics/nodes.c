/* Keeps physics and the transforms in step. The nodes mirror the part of the hierarchy that physics depends on. */
#include "physics/internal.h"

#include <string.h>

/* Why a node is being read. */
typedef enum { BY_SCRIPT, BY_TELEPORT, BY_PHYSICS } cause;

neap_node *neap_node_find(const neap_physics *physics, uint32_t entity) {
    return entity < physics->nodes.count ? physics->nodes.items[entity] : NULL;
}

bool neap_node_is_within(const neap_node *node, uint32_t entity) {
    while (node && node->entity != entity) node = node->parent;
    return node;
}

neap_body *neap_node_nearest_body(neap_physics *physics, const neap_node *node) {
    while (node && !node->body) node = node->parent;
    return node ? node->body : &physics->ground;
}

void neap_node_mark(neap_physics *physics, neap_node *node) {
    if (node) NEAP_ENLIST(physics->dirty, node, dirty_place);
}

static void detach(neap_physics *physics, neap_node *node) {
    neap_node *parent = node->parent;
    if (!parent) return;
    NEAP_DELIST(parent->children, node, child_place);
    node->parent = NULL;
    neap_node_release(physics, parent);
}

/* Hangs the node, and each one above it, where the world has it. */
static void attach(neap_physics *physics, neap_node *node) {
    uint32_t parent = physics->world->entities[node->entity].parent;
    if (parent == (node->parent ? node->parent->entity : 0)) {
        if (parent) attach(physics, node->parent);
        return;
    }
    detach(physics, node);
    neap_node_mark(physics, node);
    if (!parent) return;
    node->parent = neap_node_retain(physics, parent);
    NEAP_ENLIST(node->parent->children, node, child_place);
}

neap_node *neap_node_retain(neap_physics *physics, uint32_t entity) {
    neap_node *node = neap_node_find(physics, entity);
    if (!node) {
        while (physics->nodes.count <= entity) NEAP_PUSH(physics->nodes, NULL);
        node = physics->nodes.items[entity] = neap_alloc(1, sizeof *node);
        node->entity = entity;
        node->watch = (uint32_t)physics->watches.count;
        NEAP_PUSH(physics->watches, (neap_watch){physics->world->entities[entity].transform, {0}, node});
    }
    node->users++;
    attach(physics, node);
    return node;
}

void neap_node_release(neap_physics *physics, neap_node *node) {
    if (--node->users) return;
    neap_watch *watch = &physics->watches.items[node->watch];
    *watch = physics->watches.items[--physics->watches.count];
    watch->node->watch = node->watch;
    physics->nodes.items[node->entity] = NULL;
    NEAP_DELIST(physics->dirty, node, dirty_place);
    detach(physics, node);
    free(node->children.items);
    free(node->colliders.items);
    free(node);
}

void neap_physics_teleported(neap_physics *physics, uint32_t entity) {
    neap_node *node = neap_node_find(physics, entity);
    if (!node) return;
    node->teleported = true;
    neap_node_mark(physics, node);
    neap_nodes_flush(physics);
}

void neap_physics_reparented(neap_physics *physics, uint32_t entity) {
    neap_node *node = neap_node_find(physics, entity);
    if (!node) return;
    attach(physics, node);
    neap_node_mark(physics, node);
    /* A controller may have put them on, or taken them off. */
    for (size_t i = 0; i < node->colliders.count; i++) node->colliders.items[i]->outdated = true;
}

neap_pose neap_physics_pose(const neap_physics *physics, uint32_t entity) {
    neap_pose pose;
    neap_world_pose(physics->world, entity, &pose);
    const double edge = NEAP_MAX_COORDINATE;
    return (neap_pose){neap_bounded(pose.x, edge), neap_bounded(pose.y, edge), neap_bounded(pose.rotation, 1e15),
                       neap_bounded(pose.scale_x, edge), neap_bounded(pose.scale_y, edge)};
}

static bool has_changed(const neap_watch *watch) {
    const neap_transform *now = watch->transform;
    const double *seen = watch->seen;
    return (now->X != seen[0]) | (now->Y != seen[1]) | (now->Rotation != seen[2]) | (now->ScaleX != seen[3]) |
           (now->ScaleY != seen[4]);
}

static void remember(neap_watch *watch) {
    const neap_transform *now = watch->transform;
    memcpy(watch->seen, (double[]){now->X, now->Y, now->Rotation, now->ScaleX, now->ScaleY}, sizeof watch->seen);
}

/* Brings what is on one node to where its entity is. */
static void read_node(neap_physics *physics, neap_node *node, cause why) {
    neap_pose pose = neap_physics_pose(physics, node->entity);
    neap_watch *watch = &physics->watches.items[node->watch];
    if (node->character) {
        bool assigned = watch->transform->X != watch->seen[0] || watch->transform->Y != watch->seen[1];
        neap_controller_follow(node->character->controller, &pose, why == BY_TELEPORT, assigned);
    }
    remember(watch);
    if (node->body) {
        neap_body_follow(node->body, &pose, why != BY_SCRIPT);
        if (why == BY_PHYSICS) node->body->arrived = false;
    }
    if (!node->colliders.count) return;
    neap_body *body = neap_node_nearest_body(physics, node);
    neap_pose body_pose = {0, 0, 0, 1, 1};
    if (body->node && body->node != node) body_pose = neap_physics_pose(physics, body->entity);
    for (size_t i = 0; i < node->colliders.count; i++)
        neap_collider_follow(node->colliders.items[i], body, &pose, body->node == node ? NULL : &body_pose);
}

static void read_subtree(neap_physics *physics, neap_node *node, cause why) {
    if (node->teleported) why = BY_TELEPORT;
    node->teleported = false;
    NEAP_DELIST(physics->dirty, node, dirty_place);
    read_node(physics, node, why);
    for (size_t i = 0; i < node->children.count; i++) read_subtree(physics, node->children.items[i], why);
}

void neap_nodes_flush(neap_physics *physics) {
    while (physics->dirty.count) {
        neap_node *top = physics->dirty.items[physics->dirty.count - 1];
        for (neap_node *above = top->parent; above; above = above->parent) {
            if (above->dirty_place) top = above;
        }
        read_subtree(physics, top, BY_SCRIPT);
    }
    neap_bodies_weigh(physics);
}

void neap_nodes_read(neap_physics *physics) {
    const neap_watch *watches = physics->watches.items;
    for (size_t i = 0, count = physics->watches.count; i < count; i++) {
        if (i + 24 < count) {
            /* The transforms are scattered, and waiting for them is all that an idle scene costs. */
            __builtin_prefetch(&watches[i + 24].transform->X);
            __builtin_prefetch(&watches[i + 24].transform->ScaleY);
        }
        if (has_changed(&watches[i])) neap_node_mark(physics, watches[i].node);
    }
    neap_nodes_flush(physics);
}

/* What physics moves keeps its place in the world, whatever moved above it. The rest goes along with its parent. */
static void write_subtree(neap_physics *physics, neap_node *node) {
    const neap_body *body = node->character ? node->character : node->body;
    node->unpublished = false;
    if (body && body->mode != NEAP_KINEMATIC) {
        neap_world_set_position(physics->world, node->entity, body->cp.transform.tx, body->cp.transform.ty);
        if (neap_is_dynamic(body)) neap_world_set_rotation(physics->world, node->entity, body->cp.a);
        neap_world_local_pose(physics->world, node->entity); /* A script's NaN is then undone to here. */
        remember(&physics->watches.items[node->watch]);
    }
    if (!body || body->mode == NEAP_KINEMATIC || (node->character && (node->body || node->colliders.count)))
        read_node(physics, node, BY_PHYSICS);
    for (size_t i = 0; i < node->children.count; i++) write_subtree(physics, node->children.items[i]);
}

void neap_nodes_write(neap_physics *physics) {
    size_t count = physics->awake.count;
    for (size_t i = 0; i < count; i++) {
        const neap_body *body = physics->awake.items[i];
        if (body->mode != NEAP_KINEMATIC) body->node->unpublished = true;
    }
    for (size_t i = 0; i < count; i++) {
        neap_node *top = physics->awake.items[i]->node;
        if (!top->unpublished) continue;
        for (neap_node *above = top->parent; above; above = above->parent) {
            if (above->unpublished) top = above;
        }
        write_subtree(physics, top);
    }
    neap_bodies_weigh(physics);
}
