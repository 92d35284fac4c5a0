#include "render/particles.h"

#include "render/state.h"
#include "world/transform.h"

typedef struct {
    double x, y; /* In the world, or its canvas. */
    float speed_x, speed_y;
    float age, life, scale;
} particle;

struct neap_emitter {
    neap_emitter_settings settings;
    neap_particles *owner;
    size_t index;
    uint32_t entity;
    bool running;
    uint64_t random;
    double owed;                 /* The part of a particle that the rate has earned. */
    NEAP_ARRAY(particle) flying; /* Oldest first. */
};

struct neap_particles {
    neap_engine *engine;
    NEAP_ARRAY(neap_emitter *) emitters;
};

/* From -1 to 1 (SplitMix64). */
static double next_random(neap_emitter *emitter) {
    uint64_t z = emitter->random += 0x9e3779b97f4a7c15U;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9U;
    z = (z ^ z >> 27) * 0x94d049bb133111ebU;
    return (double)((z ^ z >> 31) >> 11) / 0x1p52 - 1;
}

static double varied(neap_emitter *emitter, double value) {
    return value * (1 + emitter->settings.variation * next_random(emitter));
}

static particle bear(neap_emitter *emitter, const neap_pose *pose) {
    const neap_emitter_settings *settings = &emitter->settings;
    double heading = settings->direction + settings->spread / 2 * next_random(emitter);
    if (pose->scale_x < 0) heading = M_PI - heading;
    heading = pose->rotation + (pose->scale_y < 0 ? -heading : heading);
    double speed = varied(emitter, settings->speed);
    double bearing = M_PI * next_random(emitter);
    double distance = settings->radius * sqrt(fabs(next_random(emitter)));
    particle born = {.x = pose->x + cos(bearing) * distance,
                     .y = pose->y + sin(bearing) * distance,
                     .speed_x = (float)(cos(heading) * speed),
                     .speed_y = (float)(sin(heading) * speed)};
    born.life = (float)varied(emitter, settings->life);
    born.scale = (float)varied(emitter, 1);
    return born;
}

void neap_emitter_emit(neap_emitter *emitter, double count) {
    count = fmin(count, emitter->settings.most - (double)emitter->flying.count);
    if (!emitter->running || count < 1) return;
    neap_pose pose;
    neap_world_pose(emitter->owner->engine->world, emitter->entity, &pose);
    for (size_t i = 0; i < (size_t)count; i++) NEAP_PUSH(emitter->flying, bear(emitter, &pose));
}

static void advance(neap_emitter *emitter, double seconds) {
    const neap_emitter_settings *settings = &emitter->settings;
    double keep = settings->damping > 0 ? exp(-settings->damping * seconds) : 1;
    size_t kept = 0;
    for (size_t i = 0; i < emitter->flying.count; i++) {
        particle one = emitter->flying.items[i];
        one.age += (float)seconds;
        if (one.age >= one.life - 1e-5F) continue;
        one.speed_x = (float)((one.speed_x + settings->gravity_x * seconds) * keep);
        one.speed_y = (float)((one.speed_y + settings->gravity_y * seconds) * keep);
        one.x += one.speed_x * seconds;
        one.y += one.speed_y * seconds;
        emitter->flying.items[kept++] = one;
    }
    emitter->flying.count = kept;
    emitter->owed = fmin(emitter->owed + settings->rate * seconds, settings->most);
    double due = floor(emitter->owed + 1e-6);
    emitter->owed -= due;
    neap_emitter_emit(emitter, due);
}

static void run(void *self, neap_phase phase) {
    (void)phase;
    neap_particles *particles = self;
    for (size_t i = 0; i < particles->emitters.count; i++)
        if (particles->emitters.items[i]->running)
            advance(particles->emitters.items[i], particles->engine->clock.delta);
}

static void free_particles(void *self) {
    neap_particles *particles = self;
    for (size_t i = 0; i < particles->emitters.count; i++) {
        free(particles->emitters.items[i]->flying.items);
        free(particles->emitters.items[i]);
    }
    free((void *)particles->emitters.items);
    free(particles);
}

neap_particles *neap_particles_new(neap_engine *engine) {
    neap_particles *particles = neap_alloc(1, sizeof *particles);
    particles->engine = engine;
    neap_engine_add_system(engine, (neap_system){particles, 1U << NEAP_PHASE_LATE, run, free_particles});
    return particles;
}

neap_emitter *neap_emitter_new(neap_particles *particles, uint32_t component) {
    const neap_component *owner = &particles->engine->world->components[component];
    neap_emitter *emitter = neap_alloc(1, sizeof *emitter);
    emitter->owner = particles;
    emitter->index = particles->emitters.count;
    emitter->entity = owner->entity;
    emitter->random = (uint64_t)owner->serial << 32;
    NEAP_PUSH(particles->emitters, emitter);
    return emitter;
}

void neap_emitter_free(neap_emitter *emitter) {
    neap_particles *particles = emitter->owner;
    neap_emitter *last = particles->emitters.items[--particles->emitters.count];
    particles->emitters.items[emitter->index] = last;
    last->index = emitter->index;
    free(emitter->flying.items);
    free(emitter);
}

neap_emitter_settings *neap_emitter_edit(neap_emitter *emitter) { return &emitter->settings; }
uint32_t neap_emitter_count(const neap_emitter *emitter) { return (uint32_t)emitter->flying.count; }

void neap_emitter_run(neap_emitter *emitter, bool on) {
    emitter->running = on;
    emitter->flying.count = 0;
    emitter->owed = 0;
}

void neap_brush_particles(neap_renderer *renderer, const neap_emitter *emitter) {
    const neap_emitter_settings *settings = &emitter->settings;
    const neap_image_info *image = neap_image_describe(renderer, settings->image);
    double tallness =
        settings->region[2] > 0 ? settings->region[3] / settings->region[2] : (double)image->height / image->width;
    double lag = (1 - renderer->picture.alpha) * renderer->engine->clock.delta;
    neap_quad quad = {.image = settings->image};
    memcpy(quad.region, settings->region, sizeof quad.region);
    neap_brush_leave_entity(renderer);
    neap_brush_set_effects(renderer, settings->blend, 0);
    for (size_t i = 0; i < emitter->flying.count; i++) {
        const particle *one = &emitter->flying.items[i];
        double back = neap_least(lag, one->age), age = one->age - back, done = age / one->life;
        double width = (settings->size + (settings->end_size - settings->size) * done) * one->scale;
        quad.across_x = settings->spin != 0 ? cos(settings->spin * age) * width : width;
        quad.across_y = settings->spin != 0 ? sin(settings->spin * age) * width : 0;
        quad.down_x = -quad.across_y * tallness;
        quad.down_y = quad.across_x * tallness;
        quad.x = one->x - one->speed_x * back - (quad.across_x + quad.down_x) / 2;
        quad.y = one->y - one->speed_y * back - (quad.across_y + quad.down_y) / 2;
        for (int c = 0; c < 4; c++)
            quad.color[c] = settings->color[c] + (settings->end_color[c] - settings->color[c]) * (float)done;
        neap_brush_quad(renderer, &quad);
    }
}
