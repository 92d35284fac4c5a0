/* One pass of the solver over a link that touches at two points.
 *
 * Chipmunk solves the points one after the other. The first then takes most of the load, so a box that hits a wall
 * squarely spins away from it, and a tall stack leans. Here the two are solved together, exactly. */
#include "physics/internal.h"

/* Points that are too near each other to share a load reliably have a determinant below this share of its most. */
static const double LEAST_DETERMINANT = 1e-4;

/* How a push along the normal at each point turns each body, and how it changes the speed at which the points part. */
typedef struct {
    double arm_a[2], arm_b[2];
    double own[2], shared, determinant;
} leverage;

static inline leverage leverage_of(const cpArbiter *arbiter) {
    const cpBody *a = arbiter->body_a, *b = arbiter->body_b;
    double linear = a->m_inv + b->m_inv;
    leverage k;
    for (int i = 0; i < 2; i++) {
        k.arm_a[i] = cpvcross(arbiter->contacts[i].r1, arbiter->n);
        k.arm_b[i] = cpvcross(arbiter->contacts[i].r2, arbiter->n);
        k.own[i] = linear + a->i_inv * k.arm_a[i] * k.arm_a[i] + b->i_inv * k.arm_b[i] * k.arm_b[i];
    }
    k.shared = linear + a->i_inv * k.arm_a[0] * k.arm_a[1] + b->i_inv * k.arm_b[0] * k.arm_b[1];
    k.determinant = k.own[0] * k.own[1] - k.shared * k.shared;
    return k;
}

/* A body has two velocities: its real one, and one that only undoes overlaps. */
typedef struct {
    cpVect *linear;
    double *angular;
} velocity;

/* Changes the two impulses, neither of which may pull, so that each point parts at least as fast as is wanted. */
static inline void share_load(const cpArbiter *arbiter, const leverage *k, velocity a, velocity b,
                              const double wanted[2], double *first, double *second) {
    double parting = cpvdot(cpvsub(*b.linear, *a.linear), arbiter->n), lack[2];
    for (int i = 0; i < 2; i++) lack[i] = wanted[i] - parting - *b.angular * k->arm_b[i] + *a.angular * k->arm_a[i];
    lack[0] += k->own[0] * *first + k->shared * *second;
    lack[1] += k->shared * *first + k->own[1] * *second;

    double inverse = 1 / k->determinant;
    double x = (k->own[1] * lack[0] - k->shared * lack[1]) * inverse;
    double y = (k->own[0] * lack[1] - k->shared * lack[0]) * inverse;
    if (x < 0 || y < 0) {
        bool first_alone = lack[0] > 0 && y < 0;
        x = first_alone ? lack[0] * arbiter->contacts[0].nMass : 0;
        y = first_alone ? 0 : cpfmax(lack[1], 0) * arbiter->contacts[1].nMass;
    }

    double more_x = x - *first, more_y = y - *second;
    *first = x;
    *second = y;
    cpVect push = cpvmult(arbiter->n, more_x + more_y);
    *a.linear = cpvsub(*a.linear, cpvmult(push, arbiter->body_a->m_inv));
    *b.linear = cpvadd(*b.linear, cpvmult(push, arbiter->body_b->m_inv));
    *a.angular -= arbiter->body_a->i_inv * (k->arm_a[0] * more_x + k->arm_a[1] * more_y);
    *b.angular += arbiter->body_b->i_inv * (k->arm_b[0] * more_x + k->arm_b[1] * more_y);
}

/* Both points slide along one line, so their friction is one impulse, half way between them. */
static inline void rub(cpArbiter *arbiter) {
    struct cpContact *points = arbiter->contacts;
    cpBody *a = arbiter->body_a, *b = arbiter->body_b;
    cpVect r1 = cpvlerp(points[0].r1, points[1].r1, 0.5), r2 = cpvlerp(points[0].r2, points[1].r2, 0.5);
    cpVect along = cpvperp(arbiter->n);
    double sliding = cpvdot(cpvadd(relative_velocity(a, b, r1, r2), arbiter->surface_vr), along);
    double most = arbiter->u * (points[0].jnAcc + points[1].jnAcc), before = points[0].jtAcc + points[1].jtAcc;
    double after = cpfclamp(before - sliding * cpfmin(points[0].tMass, points[1].tMass), -most, most);
    points[0].jtAcc = points[1].jtAcc = after / 2;
    apply_impulses(a, b, r1, r2, cpvmult(along, after - before));
}

void neap_relax_two_points(cpArbiter *arbiter) {
    leverage k = leverage_of(arbiter);
    if (!(k.determinant > LEAST_DETERMINANT * k.own[0] * k.own[1])) {
        cpArbiterApplyImpulse(arbiter);
        return;
    }
    struct cpContact *points = arbiter->contacts;
    cpBody *a = arbiter->body_a, *b = arbiter->body_b;
    share_load(arbiter, &k, (velocity){&a->v_bias, &a->w_bias}, (velocity){&b->v_bias, &b->w_bias},
               (double[]){points[0].bias, points[1].bias}, &points[0].jBias, &points[1].jBias);
    share_load(arbiter, &k, (velocity){&a->v, &a->w}, (velocity){&b->v, &b->w},
               (double[]){-points[0].bounce, -points[1].bounce}, &points[0].jnAcc, &points[1].jnAcc);
    rub(arbiter);
}
