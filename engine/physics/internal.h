/* What the files of this folder share.
 *
 * Chipmunk supplies the bodies and shapes, finds contact points, and solves contacts and joints. The step that drives
 * them is ours, and not cpSpace's, which moves bodies before it solves, has no continuous collision, says nothing of
 * sleeping pairs, and scans every contact for each shape that is removed or falls asleep.
 *
 * A *collider* is a script's component, and is made of convex *shapes*. Two shapes that are near each other have a
 * *link*. Two entities that touch have a *pair*, which is what scripts hear of. */
#ifndef NEAP_PHYSICS_INTERNAL_H
#define NEAP_PHYSICS_INTERNAL_H

#include "physics/convex.h"
#include "physics/physics.h"
#include "physics/tree.h"
#include "world/transform.h"

/* Bodies rest this deep in one another, so that their contacts last. */
#define NEAP_SLOP 0.1

/* A one-way shape is solid where its normal's y is below this. */
#define NEAP_ONE_WAY_NORMAL (-0.2)

/* For lists whose items know their place, counted from 1 and 0 when they are out. Both may be repeated. */
#define NEAP_ENLIST(list, item, place)                                                                                 \
    do {                                                                                                               \
        if ((item)->place) break;                                                                                      \
        NEAP_PUSH(list, item);                                                                                         \
        (item)->place = (uint32_t)(list).count;                                                                        \
    } while (0)

#define NEAP_DELIST(list, item, place)                                                                                 \
    do {                                                                                                               \
        if (!(item)->place) break;                                                                                     \
        (list).items[(item)->place - 1] = (list).items[--(list).count];                                                \
        (list).items[(item)->place - 1]->place = (item)->place;                                                        \
        (item)->place = 0;                                                                                             \
    } while (0)

enum { NEAP_CHANGES_KEPT = 64 };

typedef struct neap_node neap_node;
typedef struct neap_shape neap_shape;
typedef struct neap_reserve neap_reserve;
typedef struct neap_link neap_link;
typedef struct neap_pair neap_pair;
typedef struct neap_pairs neap_pairs;
typedef NEAP_ARRAY(neap_body *) neap_body_list;
typedef NEAP_ARRAY(neap_link *) neap_link_list;
typedef NEAP_ARRAY(neap_collider *) neap_collider_list;

/* An entity that has something running in physics, or is above one that has. */
struct neap_node {
    uint32_t entity;
    uint32_t users; /* Its running objects, and its children. */
    neap_node *parent;
    NEAP_ARRAY(neap_node *) children;
    neap_collider_list colliders;
    neap_body *body, *character; /* The first of each is the one in effect; the rest follow `next_on_node`. */
    uint32_t watch, child_place, dirty_place;
    bool teleported, unpublished;
};

/* A transform as it was last read. Scripts write them directly, so a change can only be found by comparing. */
typedef struct {
    const neap_transform *transform;
    double seen[5];
    neap_node *node;
} neap_watch;

typedef enum { NEAP_STATIC, NEAP_KINEMATIC, NEAP_CHARACTER, NEAP_DYNAMIC } neap_mode;

struct neap_body {
    cpBody cp; /* Unless it is dynamic, its velocity is that of the present step. */
    neap_mode mode;
    uint32_t awake_place; /* A body that is not dynamic is awake in a step in which it moves, and in the next. */
    cpVect motion;        /* Of its centre, in this tick. */
    double turn;
    neap_shape_list shapes;
    neap_body_settings settings;
    cpVect force;
    double torque;
    double radius, idle_seconds;
    neap_body *island; /* Awake: towards the root of its group. Asleep: the next in the ring of those it sleeps with. */
    double island_idle_seconds;
    bool is_island_root;
    bool is_guarded; /* Its motion for this tick is final. */

    neap_physics *physics;
    uint32_t entity;
    neap_node *node; /* NULL unless it runs. */
    neap_body *next_on_node;
    neap_controller *controller; /* Of a character. */
    uint32_t place, kinematic_place, massless_place;
    bool fresh;     /* Not yet put where its entity is. */
    bool arrived;   /* Spawned or put somewhere since the last step. */
    uint64_t epoch; /* Changes when joints to it must be made again. */

    neap_velocity drive; /* What a script set, while it is not dynamic. */
    cpVect target;       /* Where a kinematic body ends this step. */
    double target_angle;
    cpTransform before; /* As this tick began, if `moved_tick` is the present one. */
    uint64_t moved_tick;
    uint64_t held_tick, joined_step; /* The last in which it had a solid link, and a joint. */

    NEAP_ARRAY(uint32_t) partners; /* Entities that joints keep it from colliding with, if `partners_step` is now. */
    uint64_t partners_step;
};

typedef enum { NEAP_PART_POLYGON, NEAP_PART_SEGMENT, NEAP_PART_CIRCLE, NEAP_PART_CAPSULE } neap_part_kind;

typedef struct {
    neap_part_kind kind;
    uint32_t first, count; /* Its points. A round one has its centre, then its half width and half height. */
} neap_part;

struct neap_collider {
    neap_material material;
    neap_body *body; /* The physics' own static body, when it has none. */
    uint32_t entity;
    uint32_t owner;    /* The entity that it counts as. */
    cpTransform local; /* From the shapes' space to the body's, without scale. */
    bool is_offset;    /* Whether `local` does anything. */
    bool outdated;     /* The shapes must be made again. */
    bool is_lazy;
    cpVect scale;
    neap_reserve *reserve; /* While it is lazy and static. */
    neap_shape *shapes;
    uint32_t shape_count;
    NEAP_ARRAY(neap_part) parts;
    NEAP_ARRAY(cpVect) points;
    neap_physics *physics;
    neap_node *node; /* NULL unless it runs. */
    uint32_t place, node_place;
};

struct neap_shape {
    cpShape *cp;
    neap_collider *collider;
    neap_body *body;
    cpBB room; /* Its box in the tree. */
    neap_link *links;
    uint32_t fixed_link_count; /* Of the links, other than triggers, to what is not dynamic. */
    bool is_crowded;           /* False only if its room meets that of no other moving shape, once links are found. */
    bool is_neighbour;         /* Scratch: it is linked to the shape that is looking around. */
    uint32_t leaf, moved_place, body_place;
    double core; /* The radius of the circle at its centre that never enters anything static. */
};

struct neap_reserve {
    neap_shape stand_in; /* For all of its shapes, in the tree of reserves. */
    neap_tree tree;
    uint64_t serial; /* Its shapes' numbers follow this one. */
};

struct neap_link {
    neap_shape *shape[2];
    neap_link *next[2], *previous[2]; /* In the list of each shape. */
    neap_pair *pair;                  /* While they touch. */
    uint64_t pair_step;               /* In which they met. */
    uint32_t place;
    cpCollisionID hint;
    bool is_trigger, has_one_way, has_character;
    bool is_stacked; /* Both bodies are dynamic. */
    bool stale;      /* To be looked at once, even if neither body is awake. */
    bool solid;      /* It is solved in this tick, or was when the bodies fell asleep. */
    bool is_resting; /* It was solid before that too. The impulse of an impact is no guide to the next tick's. */
    double friction;
    cpArbiter arbiter;
    struct cpContact points[CP_MAX_CONTACTS_PER_ARBITER];
};

struct neap_physics {
    neap_world *world;
    const neap_clock *clock;
    cpVect gravity;
    uint64_t step, tick; /* A step is cut into one or more ticks. */
    int ticks_a_frame;
    bool has_stacks; /* Whether dynamic bodies touched one another in the last tick. */
    uint64_t serial; /* Numbers shapes and epochs. */
    double last_dt;
    NEAP_ARRAY(uint64_t) ignored; /* Pairs of layers, sorted. */

    NEAP_ARRAY(neap_node *) nodes; /* By entity. */
    NEAP_ARRAY(neap_node *) dirty;
    NEAP_ARRAY(neap_watch) watches;

    neap_body ground; /* Holds everything static. */
    neap_body_list bodies, awake, kinematics, massless;
    neap_collider_list colliders;
    NEAP_ARRAY(neap_joint *) joints;
    NEAP_ARRAY(cpConstraint *) constraints; /* Of the joints that are awake. */
    NEAP_ARRAY(neap_controller *) controllers, registered;
    bool kinematics_move; /* In this step. */
    bool is_last_tick;

    neap_tree static_tree, reserve_tree, moving_tree;
    cpBB changed_scenery[NEAP_CHANGES_KEPT]; /* A ring: where solid static shapes last came, went or moved. */
    uint64_t scenery_changes;
    neap_shape_list moved;           /* Their room changed, so they may have new neighbours. */
    neap_link_list solids, triggers; /* The links that may have changed. */
    neap_link_list solved;
    neap_link_list footings; /* Scratch: solid links to what is not dynamic. */
    neap_pairs *pairs;

    neap_shape_list found, nearby; /* Scratch: for one function, and for one controller. */
    neap_shape_list near_reserve;
    NEAP_ARRAY(neap_query_hit) hits;
    NEAP_ARRAY(neap_outline) outlines;
};

static inline bool neap_is_dynamic(const neap_body *body) { return body->mode == NEAP_DYNAMIC; }
static inline cpVect neap_body_origin(const neap_body *body) {
    return cpv(body->cp.transform.tx, body->cp.transform.ty);
}

/* NaN becomes 0. */
static inline double neap_bounded(double value, double limit) {
    return fabs(value) <= limit ? value : isnan(value) ? 0 : copysign(limit, value);
}

static inline cpVect neap_bounded_vector(cpVect v, double limit) {
    return cpv(neap_bounded(v.x, limit), neap_bounded(v.y, limit));
}

static inline int neap_link_side(const neap_link *link, const neap_shape *shape) { return link->shape[1] == shape; }

static inline neap_link *neap_link_next(const neap_link *link, const neap_shape *shape) {
    return link->next[neap_link_side(link, shape)];
}

static inline neap_shape *neap_link_other(const neap_link *link, const neap_shape *shape) {
    return link->shape[!neap_link_side(link, shape)];
}

/* physics.c */
bool neap_layers_meet(const neap_physics *physics, uint32_t a, uint32_t b);

/* nodes.c: keeps physics and the transforms in step. */
neap_node *neap_node_retain(neap_physics *physics, uint32_t entity);
void neap_node_release(neap_physics *physics, neap_node *node);
neap_node *neap_node_find(const neap_physics *physics, uint32_t entity);
bool neap_node_is_within(const neap_node *node, uint32_t entity);
neap_body *neap_node_nearest_body(neap_physics *physics, const neap_node *node);
void neap_node_mark(neap_physics *physics, neap_node *node);
neap_pose neap_physics_pose(const neap_physics *physics, uint32_t entity);
void neap_nodes_flush(neap_physics *physics); /* Builds what was added, changed or teleported. */
void neap_nodes_read(neap_physics *physics);  /* Also follows every assignment. */
void neap_nodes_write(neap_physics *physics);

/* bodies.c */
void neap_body_init(neap_body *body, neap_physics *physics, uint32_t entity, neap_mode mode);
void neap_body_join(neap_body *body, neap_body **list);
void neap_body_leave(neap_body *body, neap_body **list);
void neap_body_follow(neap_body *body, const neap_pose *pose, bool jumps);
void neap_body_place(neap_body *body, cpVect origin, double angle);
void neap_body_update_shapes(neap_body *body);
void neap_body_reshaped(neap_body *body);
void neap_bodies_weigh(neap_physics *physics);
void neap_bodies_drive(neap_physics *physics, double dt);
void neap_bodies_aim(neap_physics *physics, double dt);

/* sleep.c */
void neap_body_wake(neap_body *body);
void neap_bodies_rest(neap_physics *physics, double dt);

/* colliders.c */
void neap_collider_follow(neap_collider *collider, neap_body *body, const neap_pose *pose, const neap_pose *body_pose);
void neap_collider_drop_shapes(neap_collider *collider);

/* shapes.c */
void neap_shapes_build(neap_collider *collider);
void neap_shape_update(neap_shape *shape);
void neap_shape_make_room(neap_shape *shape, cpVect motion, double swing);
void neap_shape_note_change(const neap_shape *shape); /* For the controllers that remember the scenery. */
void neap_shape_destroy(neap_shape *shape);

/* reserves.c */
void neap_reserve_open(neap_collider *collider);
void neap_reserve_close(neap_collider *collider);
void neap_statics_query(neap_physics *physics, cpBB bounds, neap_shape_list *found);
void neap_statics_follow(neap_physics *physics, neap_tree_path *path);

/* links.c */
bool neap_shapes_may_meet(const neap_physics *physics, const neap_shape *a, const neap_shape *b);
void neap_links_find(neap_physics *physics);
void neap_links_stir(neap_physics *physics, neap_shape *shape);
void neap_link_destroy(neap_physics *physics, neap_link *link);
void neap_links_visit(neap_physics *physics, neap_link_list *list, void (*visit)(neap_physics *, neap_link *));

/* collisions.c */
bool neap_link_is_joined(const neap_physics *physics, const neap_link *link);
double neap_link_surface(const neap_link *link, int side, cpVect *normal);
void neap_collisions_find(neap_physics *physics);
void neap_collisions_report(neap_physics *physics);

/* triggers.c */
void neap_triggers_sense_arrivals(neap_physics *physics);
void neap_triggers_sense(neap_physics *physics);
void neap_trigger_sweep(neap_physics *physics, const neap_shape *shape, const neap_convex *start, cpVect motion,
                        const neap_shape *other);

/* solver.c, impulses.c and sweeps.c */
void neap_solve(neap_physics *physics, double dt);
void neap_relax_two_points(cpArbiter *arbiter);
void neap_bodies_move(neap_physics *physics, double dt);

/* joints.c */
void neap_joints_connect(neap_physics *physics, double dt);
void neap_joints_prepare(neap_physics *physics, double dt);
neap_body *const *neap_joint_bodies(const neap_joint *joint); /* During a step: two, or NULL if it is slack. */
bool neap_joint_points(const neap_joint *joint, cpVect points[2]);

/* controllers.c */
void neap_controller_follow(neap_controller *controller, neap_pose *pose, bool jumps, bool assigned);
bool neap_controller_stands_on(const neap_controller *controller, const neap_body *body);
void neap_controllers_move(neap_physics *physics, double dt);
void neap_controllers_ride(neap_physics *physics);
void neap_controllers_finish(neap_physics *physics);
void neap_controllers_late(neap_physics *physics);

/* pairs.c */
typedef struct {
    cpVect point;
    cpVect normal; /* From the second shape towards the first. */
    double impulse;
    double fraction; /* How far into the step a fast shape met the other; else 0. */
    uint32_t count;
} neap_touch;

neap_pairs *neap_pairs_new(void);
void neap_pairs_free(neap_pairs *pairs);

/* The two touch during this step. */
void neap_pairs_touch(neap_physics *physics, const neap_shape *a, const neap_shape *b, const neap_touch *touch);

/* The link's shapes touch until it lets go. */
void neap_link_hold(neap_physics *physics, neap_link *link, const neap_touch *touch);
void neap_link_part(const neap_link *link, const neap_touch *last); /* Notes where, for the Exit. */
void neap_link_let_go(neap_physics *physics, neap_link *link);
void neap_pairs_collect(neap_physics *physics);
const neap_contact *neap_pairs_at(const neap_pairs *pairs, size_t index); /* Those that have entered, then NULL. */

#endif
