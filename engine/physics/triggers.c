/* Triggers are sensed where a step leaves things, where something has just appeared, and along fast paths. */
#include "physics/internal.h"

/* Shapes that only share an edge do not overlap. */
static const double LEAST_OVERLAP = 1e-6;

static bool overlaps(const neap_link *link, neap_touch *touch) {
    const cpShape *first = link->shape[0]->cp, *second = link->shape[1]->cp;
    if (!cpBBIntersects(first->bb, second->bb)) return false;
    neap_convex a, b;
    neap_convex_of(&a, first);
    neap_convex_of(&b, second);
    neap_gap gap = neap_convex_gap(&a, &b);
    if (gap.distance > -LEAST_OVERLAP) return false;
    *touch = (neap_touch){.normal = gap.normal};
    touch->count = (uint32_t)neap_convex_meeting(&a, cpvzero, &b, gap.normal, &touch->point);
    /* The surface of a large zone may be far away. The point belongs in both. */
    touch->point = cpBBClampVect(second->bb, cpBBClampVect(first->bb, touch->point));
    return true;
}

static void sense(neap_physics *physics, neap_link *link) {
    neap_touch touch;
    if (overlaps(link, &touch))
        neap_link_hold(physics, link, &touch);
    else
        neap_link_let_go(physics, link);
}

void neap_triggers_sense(neap_physics *physics) { neap_links_visit(physics, &physics->triggers, sense); }

/* A bullet that is fired inside a zone may have left it by the end of its first step. */
void neap_triggers_sense_arrivals(neap_physics *physics) {
    for (size_t i = 0; i < physics->triggers.count; i++) {
        const neap_link *link = physics->triggers.items[i];
        neap_touch touch;
        if (!(link->shape[0]->body->arrived || link->shape[1]->body->arrived) || !overlaps(link, &touch)) continue;
        touch.count = 0;
        neap_pairs_touch(physics, link->shape[0], link->shape[1], &touch);
    }
}

/* `shape` is at `start`, and `motion` is relative to `other`. */
void neap_trigger_sweep(neap_physics *physics, const neap_shape *shape, const neap_convex *start, cpVect motion,
                        const neap_shape *other) {
    neap_convex target;
    neap_impact impact;
    neap_convex_of(&target, other->cp);
    if (neap_convex_cast(start, motion, &target, 2 * LEAST_OVERLAP, &impact) != NEAP_CAST_HITS) return;
    neap_touch touch = {.normal = impact.normal, .fraction = impact.fraction};
    neap_convex_meeting(start, cpvmult(motion, impact.fraction), &target, impact.normal, &touch.point);
    neap_pairs_touch(physics, shape, other, &touch);
}
