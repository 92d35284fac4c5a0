#include "core/priority.h"

#ifdef __linux__
#include <sys/resource.h>
#include <unistd.h>

long neap_priority_thread(void) { return gettid(); }

void neap_priority_lower(long thread, int steps) {
    setpriority(PRIO_PROCESS, (id_t)thread, getpriority(PRIO_PROCESS, (id_t)thread) + steps);
}
#else
long neap_priority_thread(void) { return 0; }
void neap_priority_lower(long thread, int steps) { (void)thread, (void)steps; }
#endif
