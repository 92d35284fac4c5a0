/* Where pictures go: a window, or else an offscreen context that opens when the first picture is asked for.
 * It outlives sessions, which must be freed before it. Game thread only. */
#ifndef NEAP_PLATFORM_DISPLAY_H
#define NEAP_PLATFORM_DISPLAY_H

#include "core/error.h"

#include <stdint.h>

/* ffi:begin */
typedef struct neap_display neap_display;

/* The game's logical view. */
typedef struct {
    int width, height;
    bool pixel_art;
} neap_view;

/* Where the view sits in the window, in device pixels from its top left. */
typedef struct {
    int window_width, window_height;
    int x, y, width, height;
    double density; /* Device pixels to one of the window's own units, in which the mouse is reported. */
} neap_letterbox;

bool neap_display_has_window(const neap_display *display);

/* With no window, the view fills a window of its own size. */
void neap_display_letterbox(const neap_display *display, neap_letterbox *box);

/* Keeps the view out of the window's edges, for the tools' panels. In the window's units; they outlast a restart. */
void neap_display_set_margins(neap_display *display, int left, int right, int bottom);

/* From the window's units to the view's. A point on the bars lies outside the view. */
void neap_display_to_view(const neap_display *display, double *x, double *y);

/* For a restart that finds other settings. The window keeps its size. */
void neap_display_set_view(neap_display *display, const neap_view *view);
void neap_display_set_title(neap_display *display, const char *title);

/* With no window these are only remembered. What is read is what was asked for, so a replay reads the same. */
void neap_display_set_fullscreen(neap_display *display, bool on);
bool neap_display_is_fullscreen(const neap_display *display);
void neap_display_show_cursor(neap_display *display, bool on);
bool neap_display_shows_cursor(const neap_display *display);
/* ffi:end */

/* Opens nothing. */
neap_display *neap_display_new(neap_view view);
void neap_display_free(neap_display *display);

/* Starts SDL's video and events. Without a display or OpenGL 3.3, the error says so and names --headless. */
bool neap_display_open_window(neap_display *display, const char *title, bool vsync, neap_error *error);

/* Shows what was last drawn in the window. */
void neap_display_present(neap_display *display);

/* Pictures a second that the window's screen shows; 60 when it does not say. */
int neap_display_refresh_rate(const neap_display *display);

/* Takes the `event` field of an SDL_WindowEvent. */
void neap_display_handle_window_event(neap_display *display, uint8_t event);

/* False while the window is minimised or hidden, when drawing would be wasted. */
bool neap_display_is_visible(const neap_display *display);

/* Opens the offscreen context if there is no window. A failure is remembered. */
struct neap_gpu *neap_display_gpu(neap_display *display, neap_error *error);

/* The largest place for `view` in the middle of a window: a whole multiple of it for pixel art, if one fits. */
neap_letterbox neap_letterbox_fit(neap_view view, int window_width, int window_height);

#endif
