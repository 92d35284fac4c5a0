/* The shared libraries that this program has loaded. */
#ifndef NEAP_PLAYER_LIBRARIES_H
#define NEAP_PLAYER_LIBRARIES_H

#include "core/disk.h"

/* The paths of those that a game can carry to another machine, sorted. The rest must be that machine's own: the C
 * library, and what speaks to its display, its graphics driver and its sound. */
neap_names neap_libraries_to_carry(void);

#endif
