/* A collider keeps its parts as they were given. Its shapes are made from them when something next needs them. */
#include "physics/internal.h"
#include "physics/polygon.h"

neap_collider *neap_collider_new(neap_physics *physics, uint32_t entity, const neap_material *material) {
    neap_collider *collider = neap_alloc(1, sizeof *collider);
    collider->physics = physics;
    collider->entity = entity;
    collider->material = *material;
    collider->outdated = true;
    NEAP_ENLIST(physics->colliders, collider, place);
    return collider;
}

void neap_collider_free(neap_collider *collider) {
    neap_collider_set_running(collider, false);
    NEAP_DELIST(collider->physics->colliders, collider, place);
    free(collider->parts.items);
    free(collider->points.items);
    free(collider);
}

void neap_collider_drop_shapes(neap_collider *collider) {
    if (collider->shape_count) neap_body_reshaped(collider->body);
    for (uint32_t i = collider->shape_count; i--;) neap_shape_destroy(&collider->shapes[i]);
    neap_reserve_close(collider);
    free(collider->shapes);
    collider->shapes = NULL;
    collider->shape_count = 0;
    collider->outdated = true;
}

void neap_collider_set_running(neap_collider *collider, bool running) {
    if (running == (collider->node != NULL)) return;
    if (running) {
        collider->node = neap_node_retain(collider->physics, collider->entity);
        NEAP_ENLIST(collider->node->colliders, collider, node_place);
        neap_node_mark(collider->physics, collider->node);
        return;
    }
    neap_collider_drop_shapes(collider);
    NEAP_DELIST(collider->node->colliders, collider, node_place);
    neap_node_release(collider->physics, collider->node);
    collider->node = NULL;
}

static void outdate(neap_collider *collider) {
    collider->outdated = true;
    neap_node_mark(collider->physics, collider->node);
}

void neap_collider_configure(neap_collider *collider, const neap_material *material) {
    const neap_material *old = &collider->material;
    if (material->layer != old->layer || material->is_trigger != old->is_trigger || material->one_way != old->one_way) {
        neap_collider_drop_shapes(collider);
        outdate(collider);
    } else if (material->friction != old->friction || material->bounce != old->bounce) {
        outdate(collider);
    }
    collider->material = *material;
}

void neap_collider_clear(neap_collider *collider) {
    collider->parts.count = collider->points.count = 0;
    outdate(collider);
}

static void add_part(neap_collider *collider, neap_part_kind kind, const cpVect *points, uint32_t count) {
    NEAP_PUSH(collider->parts, (neap_part){kind, (uint32_t)collider->points.count, count});
    for (uint32_t i = 0; i < count; i++) NEAP_PUSH(collider->points, points[i]);
    outdate(collider);
}

void neap_collider_add_box(neap_collider *collider, double left, double top, double right, double bottom) {
    cpVect corners[] = {{right, top}, {right, bottom}, {left, bottom}, {left, top}};
    add_part(collider, NEAP_PART_POLYGON, corners, 4);
}

void neap_collider_add_circle(neap_collider *collider, double x, double y, double radius) {
    add_part(collider, NEAP_PART_CIRCLE, (cpVect[]){{x, y}, {radius, radius}}, 2);
}

void neap_collider_add_capsule(neap_collider *collider, double x, double y, double radius, double height) {
    add_part(collider, NEAP_PART_CAPSULE, (cpVect[]){{x, y}, {radius, height / 2}}, 2);
}

void neap_collider_add_chain(neap_collider *collider, const double *xy, uint32_t count) {
    for (uint32_t i = 1; i < count; i++, xy += 2)
        add_part(collider, NEAP_PART_SEGMENT, (cpVect[]){{xy[0], xy[1]}, {xy[2], xy[3]}}, 2);
}

static void add_piece(void *collider, const cpVect *points, uint32_t count) {
    add_part(collider, NEAP_PART_POLYGON, points, count);
}

bool neap_collider_add_polygon(neap_collider *collider, const double *xy, uint32_t count, neap_error *error) {
    return neap_polygon_split(xy, count, add_piece, collider, error);
}

static bool is_near(cpTransform a, cpTransform b, double tolerance) {
    return fabs(a.a - b.a) + fabs(a.b - b.b) <= tolerance && fabs(a.tx - b.tx) + fabs(a.ty - b.ty) <= tolerance;
}

static cpTransform seen_from(const neap_pose *body_pose, const neap_pose *pose) {
    cpVect offset = cpv(pose->x - body_pose->x, pose->y - body_pose->y);
    if (body_pose->rotation != 0) offset = cpvunrotate(offset, cpvforangle(body_pose->rotation));
    return cpTransformRigid(offset, pose->rotation - body_pose->rotation);
}

/* `body_pose` is NULL when the body is on the collider's own entity. */
void neap_collider_follow(neap_collider *collider, neap_body *body, const neap_pose *pose, const neap_pose *body_pose) {
    cpTransform local = body_pose ? seen_from(body_pose, pose) : cpTransformIdentity;
    cpVect scale = cpv(pose->scale_x, pose->scale_y);
    bool rebuilds = collider->outdated || collider->body != body || !cpveql(scale, collider->scale);
    /* On a body, the offset is the difference of two rounded poses. */
    if (!rebuilds && is_near(local, collider->local, body->node ? 1e-7 : 0)) return;

    rebuilds |= collider->reserve != NULL;
    if (rebuilds) neap_collider_drop_shapes(collider);
    collider->local = local;
    collider->is_offset = !is_near(local, cpTransformIdentity, 0);
    neap_body_reshaped(body);
    if (rebuilds) {
        collider->body = body;
        collider->owner = body->node ? body->entity : collider->entity;
        collider->scale = scale;
        collider->outdated = false;
        if (collider->is_lazy && body->mode == NEAP_STATIC)
            neap_reserve_open(collider);
        else
            neap_shapes_build(collider);
        return;
    }
    for (uint32_t i = 0; i < collider->shape_count; i++) {
        neap_shape_update(&collider->shapes[i]);
        neap_links_stir(collider->physics, &collider->shapes[i]);
    }
}
