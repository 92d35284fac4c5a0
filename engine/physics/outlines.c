/* Shapes, contacts and joints as plain lines and circles. */
#include "physics/controller.h"

static const double NORMAL_LENGTH = 8, VELOCITY_SECONDS = 0.1;

static void add_line(neap_physics *physics, neap_outline_kind kind, cpVect from, cpVect to) {
    NEAP_PUSH(physics->outlines, (neap_outline){(int)kind, from.x, from.y, to.x, to.y, 0});
}

static void add_circle(neap_physics *physics, neap_outline_kind kind, cpVect centre, double radius) {
    NEAP_PUSH(physics->outlines, (neap_outline){(int)kind, centre.x, centre.y, centre.x, centre.y, radius});
}

static neap_outline_kind kind_of(const neap_shape *shape) {
    const neap_body *body = shape->body;
    if (shape->collider->material.is_trigger) return NEAP_OUTLINE_TRIGGER;
    if (shape->collider->material.one_way) return NEAP_OUTLINE_ONE_WAY;
    switch (body->mode) {
    case NEAP_STATIC: return NEAP_OUTLINE_STATIC;
    case NEAP_KINEMATIC: return NEAP_OUTLINE_KINEMATIC;
    case NEAP_CHARACTER: return body->controller->state.grounded ? NEAP_OUTLINE_GROUNDED : NEAP_OUTLINE_CONTROLLER;
    default: return body->awake_place ? NEAP_OUTLINE_DYNAMIC : NEAP_OUTLINE_ASLEEP;
    }
}

static void add_shape(neap_physics *physics, const neap_shape *shape) {
    neap_outline_kind kind = kind_of(shape);
    neap_convex convex;
    neap_convex_of(&convex, shape->cp);
    const struct cpSplittingPlane *corners = neap_convex_corners(&convex);
    for (int i = 0, before = convex.count - 1; i < convex.count; before = i++) {
        cpVect out = cpvmult(corners[i].n, convex.radius);
        if (!cpveql(corners[before].v0, corners[i].v0))
            add_line(physics, kind, cpvadd(corners[before].v0, out), cpvadd(corners[i].v0, out));
        else if (convex.radius > 0)
            add_circle(physics, kind, corners[i].v0, convex.radius);
    }
    const neap_body *body = shape->body;
    if (convex.count == 1 && neap_is_dynamic(body))
        add_line(physics, kind, corners->v0, cpvadd(corners->v0, cpvmult(cpvforangle(body->cp.a), convex.radius)));
    if (body->mode != NEAP_CHARACTER) return;
    cpVect velocity = cpv(body->controller->state.velocity_x, body->controller->state.velocity_y);
    add_line(physics, NEAP_OUTLINE_VELOCITY, body->cp.p, cpvadd(body->cp.p, cpvmult(velocity, VELOCITY_SECONDS)));
}

const neap_outline *neap_physics_outlines(neap_physics *physics, double left, double top, double right, double bottom,
                                          uint32_t *count) {
    cpBB view = cpBBNew(left, top, right, bottom);
    physics->outlines.count = physics->found.count = 0;
    neap_statics_query(physics, view, &physics->found);
    neap_tree_query(&physics->moving_tree, view, &physics->found);
    for (size_t i = 0; i < physics->found.count; i++) add_shape(physics, physics->found.items[i]);

    const neap_contact *contact;
    for (size_t i = 0; (contact = neap_pairs_at(physics->pairs, i)); i++) {
        cpVect point = cpv(contact->x, contact->y), normal = cpv(contact->normal_x, contact->normal_y);
        if (!contact->is_trigger && cpBBContainsVect(view, point))
            add_line(physics, NEAP_OUTLINE_CONTACT, point, cpvsub(point, cpvmult(normal, NORMAL_LENGTH)));
    }
    for (size_t i = 0; i < physics->joints.count; i++) {
        cpVect points[2];
        if (!neap_joint_points(physics->joints.items[i], points)) continue;
        if (!cpBBIntersects(view, cpBBExpand(cpBBNewForCircle(points[0], 0), points[1]))) continue;
        add_line(physics, NEAP_OUTLINE_JOINT, points[0], points[1]);
        add_circle(physics, NEAP_OUTLINE_JOINT, points[0], 2);
        add_circle(physics, NEAP_OUTLINE_JOINT, points[1], 2);
    }
    *count = (uint32_t)physics->outlines.count;
    return physics->outlines.items;
}
