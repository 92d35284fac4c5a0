/* The same work with no engine and no scripts: floor ticks|contacts N */
#include <chipmunk/chipmunk.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { WARMUP = 60, MEASURED = 240 };
static const double DT = 1.0 / 60;
static int n;

/* ticks: plain arrays */

static double *x, *y, *vx, *vy;

static void ticks_start(void) {
    x = calloc(4 * (size_t)n, sizeof *x);
    y = x + n, vx = y + n, vy = vx + n;
    for (int j = 0; j < n; j++) {
        x[j] = (j + 1) % 1000;
        vx[j] = 60 + j % 50 + 1;
        vy[j] = 1;
    }
}

static void ticks_frame(void) {
    for (int j = 0; j < n; j++) {
        double moved = x[j] + vx[j] * DT;
        x[j] = moved > 1000 ? moved - 1000 : moved;
        y[j] += vy[j] * DT;
    }
}

static double ticks_check(void) {
    double sum = 0;
    for (int j = 0; j < n; j++) sum += y[j];
    return sum;
}

/* contacts: bare Chipmunk2D */

enum { BALL = 1 };
static cpSpace *space;
static long begun, ended;

/* Wildcard handlers run once for each ball in the contact. */
static cpBool on_begin(cpArbiter *arbiter, cpSpace *in, void *data) {
    (void)arbiter, (void)in, (void)data;
    begun++;
    return cpTrue;
}

static void on_end(cpArbiter *arbiter, cpSpace *in, void *data) {
    (void)arbiter, (void)in, (void)data;
    ended++;
}

static cpShape *add_shape(cpShape *shape) {
    cpShapeSetFriction(shape, sqrt(0.3)); /* Chipmunk mixes friction as a * b */
    return cpSpaceAddShape(space, shape);
}

static void add_wall(double left, double top, double right, double bottom) {
    add_shape(cpBoxShapeNew2(cpSpaceGetStaticBody(space), cpBBNew(left, top, right, bottom), 0));
}

static void contacts_start(void) {
    space = cpSpaceNew();
    cpSpaceSetGravity(space, cpv(0, 980));
    cpSpaceSetIterations(space, 8);
    cpSpaceSetCollisionSlop(space, 0.2);
    cpCollisionHandler *handler = cpSpaceAddWildcardHandler(space, BALL);
    handler->beginFunc = on_begin;
    handler->separateFunc = on_end;

    double top = -n / 5.0;
    add_wall(-100, 1000, 2100, 1100);
    add_wall(-100, top, 0, 1000);
    add_wall(2000, top, 2100, 1000);

    for (int j = 0; j < n; j++) {
        int row = j / 100;
        cpBody *body = cpSpaceAddBody(space, cpBodyNew(1, cpMomentForCircle(1, 0, 8, cpvzero)));
        cpBodySetPosition(body, cpv(15 + j % 100 * 19.7 + row % 2 * 4, 980 - row * 20));
        cpShapeSetCollisionType(add_shape(cpCircleShapeNew(body, 8, cpvzero)), BALL);
    }
}

static void contacts_frame(void) { cpSpaceStep(space, DT); }

static double contacts_check(void) { return begun; }

/* timing */

static double now_ms(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec * 1e3 + t.tv_nsec / 1e6;
}

static int measure(const char *name, void start(void), void frame(void), double check(void)) {
    start();
    for (int f = 0; f < WARMUP; f++) frame();
    double first = now_ms(), last = first, worst = 0;
    for (int f = 0; f < MEASURED; f++) {
        frame();
        double now = now_ms();
        worst = fmax(worst, now - last);
        last = now;
    }
    printf("RESULT %s %d %.5f %.5f %.0f\n", name, n, (last - first) / MEASURED, worst, check());
    return 0;
}

int main(int argc, char **argv) {
    n = argc == 3 ? atoi(argv[2]) : 0;
    if (n > 0 && !strcmp(argv[1], "ticks")) return measure(argv[1], ticks_start, ticks_frame, ticks_check);
    if (n > 0 && !strcmp(argv[1], "contacts")) return measure(argv[1], contacts_start, contacts_frame, contacts_check);
    fputs("usage: floor ticks|contacts N\n", stderr);
    return 2;
}
