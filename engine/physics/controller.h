/* The character controller: an upright box that is swept through the world, and that no force moves.
 *
 * What is swept is the box less a thin skin, and a sweep that hits backs off until the whole box is flush. So a
 * controller stands exactly on its floor, fits a gap of exactly its size, and slides over joins without meeting them.
 */
#ifndef NEAP_PHYSICS_CONTROLLER_H
#define NEAP_PHYSICS_CONTROLLER_H

#include "physics/internal.h"

#define NEAP_SKIN 0.01

#define NEAP_NOWHERE ((cpBB){INFINITY, INFINITY, -INFINITY, -INFINITY})

typedef struct {
    cpBB bounds;
    neap_shape *shape;
} neap_landmark;

struct neap_controller {
    neap_body body;
    neap_collider *collider;
    neap_controller_settings settings;
    neap_controller_state state;
    cpVect half;         /* Of its box, in the world. */
    double floor_cosine; /* Of the slope limit. */
    cpVect blocked;      /* What a body that it pushed kept it from moving in this step. */
    bool stands_on_static;
    bool has_felt; /* It has reported what it touches where it is now. */
    cpVect start;  /* Where this step began. */
    uint32_t place, registered_place;

    /* The static shapes that could block it within `scenery_bounds`, as of that many changes to any. */
    NEAP_ARRAY(neap_landmark) scenery;
    cpBB scenery_bounds;
    uint64_t scenery_changes;
};

/* A controller on its way. Only one exists at a time, since it borrows physics->nearby. */
typedef struct {
    neap_controller *controller;
    neap_physics *physics;
    cpVect at;
    cpBB covered;             /* physics->nearby holds all that could block it in here. */
    neap_mode last_mode;      /* It passes through bodies of the later modes, */
    const neap_body *ignored; /* and through this one. */
    bool ignores_one_way, seeks_floor;
    bool pushes;
    bool has_company; /* It has come near a body or another controller. */
} neap_mover;

typedef struct {
    neap_shape *shape;
    cpVect normal;
    double distance; /* To where the box is flush with it. Slightly below 0 if it is past that. */
} neap_obstacle;

typedef enum { NEAP_FLOOR, NEAP_WALL, NEAP_CEILING } neap_surface;

/* mover.c */
neap_mover neap_mover_begin(neap_controller *controller);
void neap_mover_end(const neap_mover *mover);
neap_surface neap_surface_of(const neap_controller *controller, cpVect normal);
void neap_mover_box(const neap_mover *mover, cpVect at, double skin, neap_convex *box);
const neap_shape_list *neap_mover_gather(neap_mover *mover, cpBB bounds);

/* Finds the first thing in the way of `motion`, without moving. */
bool neap_mover_look(neap_mover *mover, cpVect motion, neap_obstacle *obstacle);

/* Moves up to an obstacle that it has seen. */
void neap_mover_reach(neap_mover *mover, cpVect direction, double distance, const neap_obstacle *obstacle);

/* Moves as far as it can, and leaves the rest in `motion`. Returns whether something was in the way. */
bool neap_mover_advance(neap_mover *mover, cpVect *motion, neap_obstacle *obstacle);

/* Gets out of the scenery by the shortest way, if it is in it. */
void neap_mover_escape(neap_mover *mover);

/* touches.c */
void neap_mover_bump(neap_mover *mover, const neap_obstacle *obstacle, cpVect rest);
void neap_mover_feel(neap_mover *mover);

/* gaits.c */
void neap_controller_leave_ground(neap_controller *controller);
void neap_mover_go(neap_mover *mover, double dt);
void neap_mover_follow_pushed(neap_mover *mover);

/* Moves as a lift or a piston would move it: along whatever is in the way, and without a change of velocity. */
void neap_mover_shove(neap_mover *mover, cpVect motion);

/* Settles on a floor that is within `reach` below, or else leaves the ground. */
bool neap_mover_find_ground(neap_mover *mover, double reach);

/* rides.c */
const neap_body *neap_controller_carrier(const neap_controller *controller);
void neap_controller_ride(neap_controller *controller);

#endif
