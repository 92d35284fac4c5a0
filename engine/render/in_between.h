/* While OnDraw and OnGUI run, transforms hold the poses that sprites are drawn at, so that what those hooks draw moves
 * in step with the sprites and the camera. */
#ifndef NEAP_RENDER_IN_BETWEEN_H
#define NEAP_RENDER_IN_BETWEEN_H

#include "render/renderer.h"

/* ffi:begin */
/* For the picture that has begun. Nothing changes unless it lies between two frames and some class has those hooks. */
void neap_in_between_enter(neap_renderer *renderer);

/* Puts back exactly what was there. */
void neap_in_between_leave(neap_renderer *renderer);
/* ffi:end */

#endif
