/* Thread priorities, which libuv does not reach. Where the system has no way to set them, these do nothing. */
#ifndef NEAP_CORE_PRIORITY_H
#define NEAP_CORE_PRIORITY_H

/* Names the calling thread to neap_priority_lower. */
long neap_priority_thread(void);

/* Makes a thread, which must still be running, give way to others: by 1 for a little, up to 19. It cannot be undone. */
void neap_priority_lower(long thread, int steps);

#endif
