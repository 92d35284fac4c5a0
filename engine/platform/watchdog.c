#include "platform/watchdog.h"

#include "core/memory.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <uv.h>

/* Ignored unless handled, and passed over by debuggers. */
enum { INTERRUPTION = SIGURG };

struct neap_watchdog {
    void (*interrupt)(void *data);
    void *data;
    uint64_t period; /* In nanoseconds. */
    pthread_t watched;
    atomic_bool has_beaten;

    uv_thread_t thread;
    uv_mutex_t mutex;
    uv_cond_t wake;
    bool stopping;
};

/* A signal handler takes no argument, so this cannot hang off the engine. */
static _Thread_local neap_watchdog *_Atomic on_duty; // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

static void handle(int signal) {
    (void)signal;
    int saved = errno;
    const neap_watchdog *watchdog = on_duty;
    if (watchdog) watchdog->interrupt(watchdog->data);
    errno = saved;
}

static void keep_watch(void *argument) {
    neap_watchdog *watchdog = argument;
    uv_mutex_lock(&watchdog->mutex);
    while (!watchdog->stopping) {
        if (uv_cond_timedwait(&watchdog->wake, &watchdog->mutex, watchdog->period) != UV_ETIMEDOUT) continue;
        if (!atomic_exchange(&watchdog->has_beaten, false)) pthread_kill(watchdog->watched, INTERRUPTION);
    }
    uv_mutex_unlock(&watchdog->mutex);
}

static void destroy(neap_watchdog *watchdog) {
    if (on_duty == watchdog) on_duty = NULL;
    uv_cond_destroy(&watchdog->wake);
    uv_mutex_destroy(&watchdog->mutex);
    free(watchdog);
}

neap_watchdog *neap_watchdog_new(double period, void (*interrupt)(void *data), void *data, neap_error *error) {
    neap_watchdog *watchdog = neap_alloc(1, sizeof *watchdog);
    watchdog->interrupt = interrupt;
    watchdog->data = data;
    watchdog->period = (uint64_t)(period * 1e9);
    watchdog->watched = pthread_self();
    uv_mutex_init(&watchdog->mutex);
    uv_cond_init(&watchdog->wake);
    neap_watchdog_beat(watchdog);

    struct sigaction action = {.sa_handler = handle, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaction(INTERRUPTION, &action, NULL);
    int result = uv_thread_create(&watchdog->thread, keep_watch, watchdog);
    if (result == 0) return watchdog;
    neap_fail(error, "the watchdog cannot start: %s", uv_strerror(result));
    destroy(watchdog);
    return NULL;
}

void neap_watchdog_free(neap_watchdog *watchdog) {
    if (!watchdog) return;
    uv_mutex_lock(&watchdog->mutex);
    watchdog->stopping = true;
    uv_cond_signal(&watchdog->wake);
    uv_mutex_unlock(&watchdog->mutex);
    uv_thread_join(&watchdog->thread);
    destroy(watchdog);
}

void neap_watchdog_beat(neap_watchdog *watchdog) {
    atomic_store_explicit(&watchdog->has_beaten, true, memory_order_relaxed);
    atomic_store_explicit(&on_duty, watchdog, memory_order_relaxed);
}

void neap_watchdog_sample(void) {
    struct sigaction action;
    if (sigaction(SIGPROF, NULL, &action) != 0 || action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) return;
    (void)raise(SIGPROF);
}
