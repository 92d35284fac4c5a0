/* Which entities touch, and what scripts have been told of it.
 *
 * A pair changes state only when its turn comes in delivery, so Enter and Exit alternate whatever the callbacks do. */
#include "physics/internal.h"
#include "world/classes.h"

struct neap_pair {
    neap_contact contact;
    uint64_t step;  /* The last in which it was seen to touch. */
    uint32_t holds; /* Links that touch, awake or not. */
    double strongest, fraction;
    neap_id id[2]; /* The older first. */
    double serial[2];
    neap_pair *next_in_bucket;
    uint32_t entered_place;   /* Nonzero from its Enter to its Exit. */
    uint32_t unsettled_place; /* It may be due an Enter or an Exit, or to be freed. */
};

typedef struct {
    neap_pair *pair;
    neap_contact_change change;
} event;

struct neap_pairs {
    neap_pair **buckets;
    size_t bucket_count, count;
    NEAP_ARRAY(neap_pair *) entered, unsettled;
    NEAP_ARRAY(event) events;
    size_t delivered;
    neap_contact current;
};

neap_pairs *neap_pairs_new(void) {
    neap_pairs *pairs = neap_alloc(1, sizeof *pairs);
    pairs->bucket_count = 64;
    pairs->buckets = neap_alloc(pairs->bucket_count, sizeof(neap_pair *));
    return pairs;
}

void neap_pairs_free(neap_pairs *pairs) {
    for (size_t i = 0; i < pairs->bucket_count; i++) {
        for (neap_pair *pair = pairs->buckets[i], *next; pair; pair = next) {
            next = pair->next_in_bucket;
            free(pair);
        }
    }
    free(pairs->buckets);
    free(pairs->entered.items);
    free(pairs->unsettled.items);
    free(pairs->events.items);
    free(pairs);
}

static neap_pair **bucket_of(const neap_pairs *pairs, const neap_id id[2]) {
    uint64_t hash = ((uint64_t)id[0].slot << 32 | id[1].slot) * 0x9e3779b97f4a7c15U;
    hash = (hash ^ hash >> 32) * 0x9e3779b97f4a7c15U;
    return &pairs->buckets[(hash >> 32) & (pairs->bucket_count - 1)];
}

static void insert(neap_pairs *pairs, neap_pair *pair) {
    neap_pair **bucket = bucket_of(pairs, pair->id);
    pair->next_in_bucket = *bucket;
    *bucket = pair;
}

static void grow(neap_pairs *pairs) {
    neap_pair **old = pairs->buckets;
    size_t old_count = pairs->bucket_count;
    pairs->bucket_count *= 4;
    pairs->buckets = neap_alloc(pairs->bucket_count, sizeof(neap_pair *));
    for (size_t i = 0; i < old_count; i++) {
        for (neap_pair *pair = old[i], *next; pair; pair = next) {
            next = pair->next_in_bucket;
            insert(pairs, pair);
        }
    }
    free(old);
}

static void discard(neap_pairs *pairs, neap_pair *pair) {
    neap_pair **place = bucket_of(pairs, pair->id);
    while (*place != pair) place = &(*place)->next_in_bucket;
    *place = pair->next_in_bucket;
    NEAP_DELIST(pairs->unsettled, pair, unsettled_place);
    pairs->count--;
    free(pair);
}

static bool same_id(neap_id a, neap_id b) { return a.slot == b.slot && a.generation == b.generation; }

static neap_pair *pair_of(neap_physics *physics, const neap_shape *a, const neap_shape *b) {
    neap_pairs *pairs = physics->pairs;
    const neap_entity *entities = physics->world->entities;
    bool is_trigger = a->collider->material.is_trigger || b->collider->material.is_trigger;
    bool swapped = entities[a->collider->owner].serial > entities[b->collider->owner].serial;
    uint32_t older = (swapped ? b : a)->collider->owner, younger = (swapped ? a : b)->collider->owner;
    neap_id id[2] = {neap_world_id(physics->world, older), neap_world_id(physics->world, younger)};
    for (neap_pair *pair = *bucket_of(pairs, id); pair; pair = pair->next_in_bucket) {
        if (same_id(pair->id[0], id[0]) && same_id(pair->id[1], id[1]) && pair->contact.is_trigger == is_trigger)
            return pair;
    }
    if (++pairs->count > pairs->bucket_count) grow(pairs);
    neap_pair *pair = neap_alloc(1, sizeof *pair);
    *pair = (neap_pair){
        .contact = {.older = older, .younger = younger, .is_trigger = is_trigger},
        .id = {id[0], id[1]},
        .serial = {entities[older].serial, entities[younger].serial},
    };
    insert(pairs, pair);
    NEAP_ENLIST(pairs->unsettled, pair, unsettled_place);
    return pair;
}

static void locate(neap_contact *contact, const neap_shape *first, const neap_touch *touch) {
    cpVect normal = first->collider->owner == contact->older ? touch->normal : cpvneg(touch->normal);
    contact->x = touch->point.x;
    contact->y = touch->point.y;
    contact->normal_x = normal.x;
    contact->normal_y = normal.y;
}

/* Counts and impulses add up over a step. The point and the normal are those of its hardest touch. */
static void note(const neap_physics *physics, neap_pair *pair, const neap_shape *first, const neap_touch *touch) {
    neap_contact *contact = &pair->contact;
    if (pair->step != physics->step) {
        pair->step = physics->step;
        pair->strongest = -1;
        pair->fraction = touch->fraction;
        contact->count = 0;
        contact->impulse = 0;
    }
    contact->count += touch->count;
    contact->impulse += touch->impulse;
    if (touch->impulse <= pair->strongest) return;
    pair->strongest = touch->impulse;
    locate(contact, first, touch);
}

void neap_pairs_touch(neap_physics *physics, const neap_shape *a, const neap_shape *b, const neap_touch *touch) {
    note(physics, pair_of(physics, a, b), a, touch);
}

void neap_link_hold(neap_physics *physics, neap_link *link, const neap_touch *touch) {
    if (!link->pair) {
        link->pair = pair_of(physics, link->shape[0], link->shape[1]);
        link->pair->holds++;
    }
    note(physics, link->pair, link->shape[0], touch);
}

void neap_link_part(const neap_link *link, const neap_touch *last) {
    if (link->pair->holds == 1) locate(&link->pair->contact, link->shape[0], last);
}

void neap_link_let_go(neap_physics *physics, neap_link *link) {
    neap_pair *pair = link->pair;
    link->pair = NULL;
    if (pair && !--pair->holds) NEAP_ENLIST(physics->pairs->unsettled, pair, unsettled_place);
}

static neap_hook hook_for(bool is_trigger, neap_contact_change change) {
    return (neap_hook)((is_trigger ? NEAP_HOOK_TRIGGER_ENTER : NEAP_HOOK_COLLISION_ENTER) + (int)change);
}

static bool both_are(const neap_world *world, const neap_pair *pair, uint32_t flag) {
    const neap_entity *older = neap_world_get(world, pair->id[0]), *younger = neap_world_get(world, pair->id[1]);
    return older && younger && (older->flags & younger->flags & flag);
}

static bool is_heard(const neap_world *world, const neap_pair *pair, neap_contact_change change) {
    neap_hook hook = hook_for(pair->contact.is_trigger, change);
    if (!neap_world_hook_listeners(world, hook)) return false;
    if (!neap_world_get(world, pair->id[0]) || !neap_world_get(world, pair->id[1])) return false;
    return (neap_world_entity_hooks(world, pair->id[0].slot) | neap_world_entity_hooks(world, pair->id[1].slot)) >>
               hook &
           1;
}

static int compare(double a, double b) { return (a > b) - (a < b); }

/* Exits go first, so a walker between two zones is never in both. What a fast body met first is entered first. */
static int compare_events(const void *left, const void *right) {
    static const int RANK[] = {[NEAP_CONTACT_EXIT] = 0, [NEAP_CONTACT_ENTER] = 1, [NEAP_CONTACT_STAY] = 2};
    const event *a = left, *b = right;
    int order = RANK[a->change] - RANK[b->change];
    if (!order && a->change == NEAP_CONTACT_ENTER) order = compare(a->pair->fraction, b->pair->fraction);
    if (!order) order = compare(a->pair->serial[0], b->pair->serial[0]);
    if (!order) order = compare(a->pair->serial[1], b->pair->serial[1]);
    return order ? order : a->pair->contact.is_trigger - b->pair->contact.is_trigger;
}

static void sort_events(neap_pairs *pairs) {
    if (pairs->events.count > 1) qsort(pairs->events.items, pairs->events.count, sizeof(event), compare_events);
}

static bool is_touching(const neap_physics *physics, const neap_pair *pair) {
    return pair->holds || pair->step == physics->step;
}

static void queue_stays(neap_physics *physics) {
    neap_pairs *pairs = physics->pairs;
    const neap_world *world = physics->world;
    if (!neap_world_hook_listeners(world, NEAP_HOOK_COLLISION_STAY) &&
        !neap_world_hook_listeners(world, NEAP_HOOK_TRIGGER_STAY))
        return;
    for (size_t i = 0; i < pairs->entered.count; i++) {
        neap_pair *pair = pairs->entered.items[i];
        if (is_touching(physics, pair) && is_heard(world, pair, NEAP_CONTACT_STAY))
            NEAP_PUSH(pairs->events, (event){pair, NEAP_CONTACT_STAY});
    }
}

void neap_pairs_collect(neap_physics *physics) {
    neap_pairs *pairs = physics->pairs;
    pairs->events.count = pairs->delivered = 0;
    for (size_t i = pairs->unsettled.count; i--;) {
        neap_pair *pair = pairs->unsettled.items[i];
        bool touching = is_touching(physics, pair), entered = pair->entered_place;
        if (touching != entered)
            NEAP_PUSH(pairs->events, (event){pair, touching ? NEAP_CONTACT_ENTER : NEAP_CONTACT_EXIT});
        else if (!touching)
            discard(pairs, pair);
        else if (pair->holds)
            NEAP_DELIST(pairs->unsettled, pair, unsettled_place);
    }
    queue_stays(physics);
    sort_events(pairs);
}

void neap_physics_end_destroyed_contacts(neap_physics *physics) {
    neap_pairs *pairs = physics->pairs;
    pairs->events.count = pairs->delivered = 0;
    for (size_t i = 0; i < pairs->unsettled.count; i++) {
        neap_pair *pair = pairs->unsettled.items[i];
        if (pair->entered_place && !both_are(physics->world, pair, NEAP_ALIVE))
            NEAP_PUSH(pairs->events, (event){pair, NEAP_CONTACT_EXIT});
    }
    sort_events(pairs);
}

/* Whether the event still happens, now that earlier callbacks have had their way. */
static bool take_turn(neap_physics *physics, event turn) {
    neap_pairs *pairs = physics->pairs;
    if (turn.change == NEAP_CONTACT_STAY) return both_are(physics->world, turn.pair, NEAP_ALIVE);
    if (turn.change == NEAP_CONTACT_EXIT) {
        NEAP_DELIST(pairs->entered, turn.pair, entered_place);
        return true;
    }
    /* Not only destroyed: a bullet that was switched off, to go back to its pool, makes no second hit either. */
    if (!both_are(physics->world, turn.pair, NEAP_RUNNING)) return false;
    NEAP_ENLIST(pairs->entered, turn.pair, entered_place);
    return true;
}

const neap_contact *neap_physics_next_contact(neap_physics *physics) {
    neap_pairs *pairs = physics->pairs;
    while (pairs->delivered < pairs->events.count) {
        event turn = pairs->events.items[pairs->delivered++];
        if (!take_turn(physics, turn) || !is_heard(physics->world, turn.pair, turn.change)) continue;
        neap_contact *contact = &pairs->current;
        *contact = turn.pair->contact;
        contact->change = (int)turn.change;
        if (!contact->count) contact->count = 1;
        if (turn.change == NEAP_CONTACT_EXIT) contact->impulse = contact->count = 0;
        return contact;
    }
    return NULL;
}

const neap_contact *neap_pairs_at(const neap_pairs *pairs, size_t index) {
    return index < pairs->entered.count ? &pairs->entered.items[index]->contact : NULL;
}
