/* Fonts, and text set in them. Text takes the same room at every size of window, and measuring needs no OpenGL. */
#ifndef NEAP_RENDER_TEXT_H
#define NEAP_RENDER_TEXT_H

#include "render/renderer.h"

/* ffi:begin */
typedef struct {
    uint32_t font; /* 0 is the built-in one. */
    double size;   /* Of an em. */
    double wrap;   /* The widest that a line may be; 0 for any. */
    double align;  /* 0 for left, 0.5 for centre, 1 for right. */
    double pivot_x, pivot_y;
    float color[4];
} neap_text_style;

/* Never fails: a file that cannot be read logs one error, and the built-in font stands in. */
uint32_t neap_font_load(neap_renderer *renderer, const char *path);
void neap_fonts_reload(neap_renderer *renderer, const char *path);

/* Whether the file can be opened. Nothing is kept or logged. */
bool neap_font_check(neap_files *files, const char *path, neap_error *error);

/* Text is UTF-8. A byte that is not shows as a replacement character. */
void neap_text_measure(neap_renderer *renderer, const char *text, size_t length, const neap_text_style *style,
                       double *size);
void neap_brush_text(neap_renderer *renderer, const char *text, size_t length, const neap_text_style *style,
                     const neap_pose *pose);
/* ffi:end */

#endif
