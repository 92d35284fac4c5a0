/* A link joins two shapes for as long as their rooms overlap, if they could collide or set off a trigger. */
#include "physics/internal.h"

static bool is_worn_by(const neap_shape *shape, const neap_body *character) {
    return character->mode == NEAP_CHARACTER && !neap_is_dynamic(shape->body) && shape->body->mode != NEAP_CHARACTER &&
           neap_node_is_within(shape->collider->node, character->entity);
}

/* A controller never meets the colliders that are on or below its own entity, such as a sword's. */
bool neap_shapes_may_meet(const neap_physics *physics, const neap_shape *a, const neap_shape *b) {
    return a->body != b->body && a->collider->owner != b->collider->owner && !is_worn_by(a, b->body) &&
           !is_worn_by(b, a->body) &&
           neap_layers_meet(physics, a->collider->material.layer, b->collider->material.layer);
}

static neap_link_list *list_of(neap_physics *physics, const neap_link *link) {
    return link->is_trigger ? &physics->triggers : &physics->solids;
}

static bool is_fixed(const neap_link *link, int side) {
    return !link->is_trigger && !neap_is_dynamic(link->shape[!side]->body);
}

static void consider(neap_physics *physics, neap_shape *a, neap_shape *b) {
    if (a->body == b->body) return;
    bool is_trigger = a->collider->material.is_trigger || b->collider->material.is_trigger;
    if (!is_trigger && !neap_is_dynamic(a->body) && !neap_is_dynamic(b->body)) return;
    if (!neap_shapes_may_meet(physics, a, b)) return;

    neap_link *link = neap_alloc(1, sizeof *link);
    int first = a->cp->klass->type > b->cp->klass->type; /* cpCollide wants the simpler shape first. */
    link->shape[first] = a;
    link->shape[!first] = b;
    link->is_trigger = is_trigger;
    link->stale = true;
    const neap_material *one = &a->collider->material, *two = &b->collider->material;
    link->has_one_way = one->one_way || two->one_way;
    link->has_character = a->body->mode == NEAP_CHARACTER || b->body->mode == NEAP_CHARACTER;
    link->is_stacked = neap_is_dynamic(a->body) && neap_is_dynamic(b->body);
    link->friction = sqrt(one->friction * two->friction);
    for (int side = 0; side < 2; side++) {
        neap_shape *shape = link->shape[side];
        link->next[side] = shape->links;
        if (shape->links) shape->links->previous[neap_link_side(shape->links, shape)] = link;
        shape->links = link;
        shape->fixed_link_count += is_fixed(link, side);
    }
    cpArbiterInit(&link->arbiter, link->shape[0]->cp, link->shape[1]->cp);
    link->arbiter.state = CP_ARBITER_STATE_NORMAL;
    link->arbiter.contacts = link->points;
    link->arbiter.e = cpfmax(one->bounce, two->bounce);
    NEAP_ENLIST(*list_of(physics, link), link, place);
}

static void mark_neighbours(const neap_shape *shape, bool mark) {
    for (const neap_link *link = shape->links; link; link = neap_link_next(link, shape))
        neap_link_other(link, shape)->is_neighbour = mark;
}

void neap_links_find(neap_physics *physics) {
    neap_shape_list *found = &physics->found;
    for (size_t i = 0; i < physics->moved.count; i++) {
        neap_shape *shape = physics->moved.items[i];
        shape->moved_place = 0;
        found->count = 0;
        neap_tree_query(&physics->moving_tree, shape->room, found);
        if (shape->body->mode != NEAP_STATIC) {
            for (size_t j = 0; j < found->count; j++) found->items[j]->is_crowded = found->count > 1;
            neap_statics_query(physics, shape->room, found);
        }
        mark_neighbours(shape, true);
        for (size_t j = 0; j < found->count; j++) {
            neap_shape *other = found->items[j];
            /* One that has yet to look around will find this one itself. */
            if (!other->moved_place && !other->is_neighbour) consider(physics, shape, other);
        }
        mark_neighbours(shape, false);
    }
    physics->moved.count = 0;
}

void neap_links_stir(neap_physics *physics, neap_shape *shape) {
    for (neap_link *link = shape->links; link; link = neap_link_next(link, shape)) {
        link->stale = true;
        NEAP_ENLIST(*list_of(physics, link), link, place);
    }
}

void neap_link_destroy(neap_physics *physics, neap_link *link) {
    for (int side = 0; side < 2; side++) {
        neap_shape *shape = link->shape[side];
        neap_link *next = link->next[side], *previous = link->previous[side];
        if (next) next->previous[neap_link_side(next, shape)] = previous;
        *(previous ? &previous->next[neap_link_side(previous, shape)] : &shape->links) = next;
        shape->fixed_link_count -= is_fixed(link, side);
    }
    NEAP_DELIST(*list_of(physics, link), link, place);
    for (int side = 0; side < 2 && link->solid; side++) {
        if (neap_is_dynamic(link->shape[side]->body)) neap_body_wake(link->shape[side]->body);
    }
    neap_link_let_go(physics, link);
    free(link);
}

/* Visits the links that may have changed, including those that a visit wakes, and sheds the others. */
void neap_links_visit(neap_physics *physics, neap_link_list *list, void (*visit)(neap_physics *, neap_link *)) {
    for (size_t i = 0; i < list->count;) {
        neap_link *link = list->items[i];
        // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): destroying a link takes it off this list.
        const neap_shape *a = link->shape[0], *b = link->shape[1];
        if (!link->stale && !a->body->awake_place && !b->body->awake_place) {
            NEAP_DELIST(*list, link, place);
        } else if (!cpBBIntersects(a->room, b->room)) {
            neap_link_destroy(physics, link);
        } else {
            visit(physics, link);
            link->stale = false;
            i++;
        }
    }
}
