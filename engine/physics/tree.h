/* A tree of bounding boxes. Unlike Chipmunk's it stays balanced, so its depth is logarithmic however it is filled. */
#ifndef NEAP_PHYSICS_TREE_H
#define NEAP_PHYSICS_TREE_H

#include "core/memory.h"

#include <chipmunk/chipmunk.h>
#include <stdint.h>

struct neap_shape;
typedef NEAP_ARRAY(struct neap_shape *) neap_shape_list;

typedef struct {
    cpBB bounds;
    struct neap_shape *shape; /* NULL unless it is a leaf. */
    uint32_t parent, child[2];
    int32_t height;
} neap_tree_node;

/* Empty when zeroed. Node 0 is none. */
typedef struct {
    NEAP_ARRAY(neap_tree_node) nodes;
    uint32_t root, spare;
} neap_tree;

/* Returns the leaf, by which it is removed. */
uint32_t neap_tree_insert(neap_tree *tree, struct neap_shape *shape, cpBB bounds);
void neap_tree_remove(neap_tree *tree, uint32_t leaf);

/* Appends the shapes whose boxes meet `bounds`. */
void neap_tree_query(const neap_tree *tree, cpBB bounds, neap_shape_list *found);

/* A circle's straight path. `visit` may lower `reach`, the fraction of `motion` that is still of interest. */
typedef struct neap_tree_path {
    cpVect from, motion;
    double radius, reach;
    void (*visit)(struct neap_tree_path *path, struct neap_shape *shape);
    void *self;
} neap_tree_path;

void neap_tree_follow(const neap_tree *tree, neap_tree_path *path);

#endif
