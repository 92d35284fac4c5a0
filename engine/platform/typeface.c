#include "platform/typeface.h"

#include <SDL_ttf.h>

/* SDL_ttf measures in whole pixels, so measuring is done at a size where a pixel is nothing. */
enum { MEASURING_SIZE = 2048, WIDEST_IN_EMS = 8 };

struct neap_typeface {
    TTF_Font *measuring, *drawing;
    int drawing_size;
};

static TTF_Font *open_font(const void *bytes, size_t size, int hinting) {
    TTF_Font *font = TTF_OpenFontRW(SDL_RWFromConstMem(bytes, (int)size), 1, MEASURING_SIZE);
    if (font) TTF_SetFontHinting(font, hinting);
    return font;
}

neap_typeface *neap_typeface_open(const char *path, const void *bytes, size_t size, neap_error *error) {
    if (TTF_Init() != 0) {
        neap_fail(error, "%s: %s", path, SDL_GetError());
        return NULL;
    }
    neap_typeface *face = neap_alloc(1, sizeof *face);
    face->measuring = open_font(bytes, size, TTF_HINTING_NONE);
    face->drawing = open_font(bytes, size, TTF_HINTING_LIGHT);
    if (!face->measuring || !face->drawing) {
        neap_fail(error, "%s: not a TTF or OTF font, or a damaged one", path);
    } else if (TTF_FontHeight(face->measuring) < MEASURING_SIZE / 8) {
        neap_fail(error, "%s: the font has pictures of fixed sizes, and no outlines", path);
    } else {
        return face;
    }
    neap_typeface_close(face);
    return NULL;
}

void neap_typeface_close(neap_typeface *face) {
    if (!face) return;
    if (face->measuring) TTF_CloseFont(face->measuring);
    if (face->drawing) TTF_CloseFont(face->drawing);
    free(face);
    TTF_Quit();
}

neap_line_measures neap_typeface_lines(const neap_typeface *face) {
    return (neap_line_measures){(double)TTF_FontAscent(face->measuring) / MEASURING_SIZE,
                                (double)TTF_FontLineSkip(face->measuring) / MEASURING_SIZE};
}

bool neap_typeface_has(neap_typeface *face, uint32_t character) {
    return TTF_GlyphIsProvided32(face->measuring, character) != 0;
}

double neap_typeface_advance(neap_typeface *face, uint32_t character) {
    int advance = 0;
    TTF_GlyphMetrics32(face->measuring, character, NULL, NULL, NULL, NULL, &advance);
    return (double)advance / MEASURING_SIZE;
}

double neap_typeface_kerning(neap_typeface *face, uint32_t left, uint32_t right) {
    int kerning = TTF_GetFontKerningSizeGlyphs32(face->measuring, left, right);
    return kerning == -1 ? 0 : (double)kerning / MEASURING_SIZE; /* -1 is also how it fails. */
}

static Uint32 pixel_at(const SDL_Surface *surface, int x, int y) {
    return ((const Uint32 *)surface->pixels)[y * (surface->pitch / 4) + x];
}

static SDL_Rect find_ink(const SDL_Surface *surface) {
    SDL_Rect ink = {0};
    for (int y = 0; y < surface->h; y++)
        for (int x = 0; x < surface->w; x++)
            if (pixel_at(surface, x, y) >> 24) SDL_UnionRect(&ink, &(SDL_Rect){x, y, 1, 1}, &ink);
    return ink;
}

static neap_bitmap copy_ink(const SDL_Surface *surface, SDL_Rect area) {
    neap_bitmap ink = {area.w + 2, area.h + 2, neap_alloc((size_t)(area.w + 2) * (size_t)(area.h + 2), 4)};
    for (int y = 0; y < area.h; y++) {
        for (int x = 0; x < area.w; x++) {
            Uint32 argb = pixel_at(surface, area.x + x, area.y + y), alpha = argb >> 24;
            uint8_t *pixel = ink.pixels + ((size_t)(y + 1) * (size_t)ink.width + (size_t)x + 1) * 4;
            for (int i = 0; i < 3; i++) pixel[i] = (uint8_t)((argb >> (16 - 8 * i) & 255) * alpha / 255);
            pixel[3] = (uint8_t)alpha;
        }
    }
    return ink;
}

bool neap_typeface_draw(neap_typeface *face, uint32_t character, int size, neap_bitmap *ink, int *x, int *y) {
    if (size != face->drawing_size && TTF_SetFontSize(face->drawing, size) != 0) return false;
    face->drawing_size = size;
    int left = 0, right = 0, bottom = 0, top = 0, advance = 0;
    if (TTF_GlyphMetrics32(face->drawing, character, &left, &right, &bottom, &top, &advance) != 0) return false;
    int widest = WIDEST_IN_EMS * size;
    if (SDL_max(right, advance) - left > widest || top - bottom > widest || TTF_FontHeight(face->drawing) > widest)
        return false;
    SDL_Surface *surface = TTF_RenderGlyph32_Blended(face->drawing, character, (SDL_Color){255, 255, 255, 255});
    if (!surface) return false;
    SDL_Rect area = find_ink(surface);
    if (area.w > 0) {
        /* The surface is a line's box, grown to the left and upwards if the ink sticks out. */
        *ink = copy_ink(surface, area);
        *x = area.x - 1 + SDL_min(left, 0);
        *y = area.y - 1 - SDL_max(top, TTF_FontAscent(face->drawing));
    }
    SDL_FreeSurface(surface);
    return area.w > 0;
}
