#include "physics/tree.h"

#include "physics/convex.h"

/* Siblings differ in height by little, so 2^32 nodes are far less deep than this. */
enum { MAX_HEIGHT = 256 };

static double perimeter(cpBB box) { return (box.r - box.l) + (box.t - box.b); }

static uint32_t take_node(neap_tree *tree) {
    uint32_t index = tree->spare;
    if (index) {
        tree->spare = tree->nodes.items[index].parent;
        return index;
    }
    if (!tree->nodes.count) NEAP_PUSH(tree->nodes, (neap_tree_node){0});
    NEAP_PUSH(tree->nodes, (neap_tree_node){0});
    return (uint32_t)tree->nodes.count - 1;
}

static void give_back(neap_tree *tree, uint32_t index) {
    tree->nodes.items[index].parent = tree->spare;
    tree->spare = index;
}

static void replace(neap_tree *tree, uint32_t parent, uint32_t old, uint32_t fresh) {
    neap_tree_node *nodes = tree->nodes.items;
    nodes[fresh].parent = parent;
    if (parent)
        nodes[parent].child[nodes[parent].child[1] == old] = fresh;
    else
        tree->root = fresh;
}

static void refit(neap_tree_node *nodes, uint32_t index) {
    const neap_tree_node *a = &nodes[nodes[index].child[0]], *b = &nodes[nodes[index].child[1]];
    nodes[index].bounds = cpBBMerge(a->bounds, b->bounds);
    nodes[index].height = 1 + (a->height > b->height ? a->height : b->height);
}

/* Swaps the shorter child with a child of the taller: one that restores the balance, or else one that shrinks a box. */
static void rotate(neap_tree_node *nodes, uint32_t index) {
    int side = nodes[nodes[index].child[1]].height > nodes[nodes[index].child[0]].height;
    uint32_t tall = nodes[index].child[side], low = nodes[index].child[!side];
    if (nodes[tall].shape) return;
    const neap_tree_node *inner[2] = {&nodes[nodes[tall].child[0]], &nodes[nodes[tall].child[1]]};
    double without[2] = {perimeter(cpBBMerge(inner[1]->bounds, nodes[low].bounds)),
                         perimeter(cpBBMerge(inner[0]->bounds, nodes[low].bounds))};
    int rises = without[1] < without[0];
    if (nodes[tall].height - nodes[low].height > 3) {
        if (inner[0]->height != inner[1]->height) rises = inner[1]->height > inner[0]->height;
    } else if (without[rises] >= perimeter(nodes[tall].bounds) || nodes[tall].height - inner[rises]->height > 3) {
        return;
    }
    uint32_t risen = nodes[tall].child[rises];
    nodes[index].child[!side] = risen;
    nodes[risen].parent = index;
    nodes[tall].child[rises] = low;
    nodes[low].parent = tall;
    refit(nodes, tall);
}

static void repair_upwards(neap_tree_node *nodes, uint32_t index) {
    for (; index; index = nodes[index].parent) {
        cpBB bounds = nodes[index].bounds;
        int32_t height = nodes[index].height;
        rotate(nodes, index);
        refit(nodes, index);
        bool same = cpBBContainsBB(bounds, nodes[index].bounds) && cpBBContainsBB(nodes[index].bounds, bounds);
        if (same && height == nodes[index].height) return;
    }
}

/* How much `node` grows by taking in `bounds`. Between two that do not grow, the nearer is cheaper. */
static double cost_of_entering(const neap_tree_node *node, cpBB bounds) {
    double growth = perimeter(cpBBMerge(node->bounds, bounds)) - perimeter(node->bounds);
    cpVect apart = cpvsub(cpBBCenter(node->bounds), cpBBCenter(bounds));
    return growth + 0.05 * (fabs(apart.x) + fabs(apart.y));
}

uint32_t neap_tree_insert(neap_tree *tree, struct neap_shape *shape, cpBB bounds) {
    uint32_t leaf = take_node(tree);
    tree->nodes.items[leaf] = (neap_tree_node){.bounds = bounds, .shape = shape};
    if (!tree->root) return tree->root = leaf;

    uint32_t fork = take_node(tree), sibling = tree->root;
    neap_tree_node *nodes = tree->nodes.items;
    while (!nodes[sibling].shape) {
        const uint32_t *child = nodes[sibling].child;
        sibling = child[cost_of_entering(&nodes[child[1]], bounds) < cost_of_entering(&nodes[child[0]], bounds)];
    }
    nodes[fork] = (neap_tree_node){.child = {sibling, leaf}};
    replace(tree, nodes[sibling].parent, sibling, fork);
    nodes[sibling].parent = nodes[leaf].parent = fork;
    repair_upwards(nodes, fork);
    return leaf;
}

void neap_tree_remove(neap_tree *tree, uint32_t leaf) {
    neap_tree_node *nodes = tree->nodes.items;
    uint32_t fork = nodes[leaf].parent;
    give_back(tree, leaf);
    if (!fork) {
        tree->root = 0;
        return;
    }
    uint32_t above = nodes[fork].parent;
    replace(tree, above, fork, nodes[fork].child[nodes[fork].child[0] == leaf]);
    give_back(tree, fork);
    repair_upwards(nodes, above);
}

void neap_tree_query(const neap_tree *tree, cpBB bounds, neap_shape_list *found) {
    const neap_tree_node *nodes = tree->nodes.items;
    uint32_t stack[MAX_HEIGHT], count = 0;
    if (tree->root && cpBBIntersects(nodes[tree->root].bounds, bounds)) stack[count++] = tree->root;
    while (count) {
        const neap_tree_node *node = &nodes[stack[--count]];
        if (node->shape) {
            NEAP_PUSH(*found, node->shape);
            continue;
        }
        for (int side = 0; side < 2; side++) {
            const cpBB *box = &nodes[node->child[side]].bounds;
            stack[count] = node->child[side];
            count += (box->l <= bounds.r) & (bounds.l <= box->r) & (box->b <= bounds.t) & (bounds.b <= box->t);
        }
    }
}

/* The fraction of the path at which it enters the node, or infinity. */
static double entry(const neap_tree_node *node, const neap_tree_path *path) {
    cpBB bounds = neap_bounds_grown(node->bounds, path->radius + 1e-3);
    return cpBBSegmentQuery(bounds, path->from, cpvadd(path->from, path->motion));
}

void neap_tree_follow(const neap_tree *tree, neap_tree_path *path) {
    const neap_tree_node *nodes = tree->nodes.items;
    struct stop {
        uint32_t node;
        double entry;
    } stack[MAX_HEIGHT];
    size_t count = 0;
    if (tree->root) stack[count++] = (struct stop){tree->root, entry(&nodes[tree->root], path)};
    while (count) {
        struct stop next = stack[--count];
        const neap_tree_node *node = &nodes[next.node];
        if (next.entry > path->reach) continue;
        if (node->shape) {
            path->visit(path, node->shape);
            continue;
        }
        struct stop a = {node->child[0], entry(&nodes[node->child[0]], path)};
        struct stop b = {node->child[1], entry(&nodes[node->child[1]], path)};
        stack[count++] = a.entry < b.entry ? b : a;
        stack[count++] = a.entry < b.entry ? a : b;
    }
}
