/* What setting text needs of the fonts: measures in ems, and pictures of characters. Both are cached. */
#ifndef NEAP_RENDER_FONTS_H
#define NEAP_RENDER_FONTS_H

#include "platform/typeface.h"
#include "render/state.h"

enum { NEAP_LARGEST_GLYPH = 384 }; /* Pixels to the em. Larger text is magnified. */

typedef struct {
    neap_patch patch; /* With no page when there is no ink. */
    int x, y;         /* Its top left, from the pen on the baseline. */
} neap_glyph;

typedef struct {
    uint32_t character;
    double x, advance; /* From the start of its line. */
} neap_letter;

typedef struct {
    size_t end; /* Its letters follow the line before's. */
    double width;
} neap_line;

/* The text that was last set. */
typedef struct {
    NEAP_ARRAY(neap_letter) letters;
    NEAP_ARRAY(neap_line) lines;
    double width;
} neap_layout;

neap_layout *neap_fonts_layout(struct neap_fonts *fonts);
neap_line_measures neap_font_lines(struct neap_fonts *fonts, uint32_t font);
double neap_font_advance(struct neap_fonts *fonts, uint32_t font, uint32_t character);
double neap_font_kerning(struct neap_fonts *fonts, uint32_t font, uint32_t left, uint32_t right);
neap_glyph neap_font_glyph(struct neap_fonts *fonts, uint32_t font, uint32_t character, int size);

#endif
