#include "platform/bitmap.h"

#include "formats/png_file.h"

#include <SDL_image.h>
#include <string.h>

/* A blit leaves the pixels of a colour key as they were, which is transparent. */
static bool decode_with_sdl(neap_bytes file, const char *format, neap_bitmap bitmap, neap_error *error) {
    SDL_Surface *source = IMG_LoadTyped_RW(SDL_RWFromConstMem(file.data, (int)file.size), 1, format);
    if (!source) return neap_fail(error, "%s", SDL_GetError());
    SDL_Surface *target = SDL_CreateRGBSurfaceWithFormatFrom(bitmap.pixels, bitmap.width, bitmap.height, 32,
                                                             bitmap.width * 4, SDL_PIXELFORMAT_RGBA32);
    SDL_SetSurfaceBlendMode(source, SDL_BLENDMODE_NONE);
    bool ok = (target && SDL_BlitSurface(source, NULL, target, NULL) == 0) || neap_fail(error, "%s", SDL_GetError());
    SDL_FreeSurface(target);
    SDL_FreeSurface(source);
    return ok;
}

bool neap_bitmap_decode(const char *path, neap_bytes file, neap_bitmap *bitmap, neap_error *error) {
    neap_image_header header;
    neap_error cause;
    if (!neap_image_header_read(path, file.data, file.size, &header, error)) return false;
    neap_bitmap read = {(int)header.width, (int)header.height, neap_alloc((size_t)header.width * header.height, 4)};
    if (strcmp(header.format, "PNG") == 0 ? neap_png_decode(file, header, read.pixels, &cause)
                                          : decode_with_sdl(file, header.format, read, &cause)) {
        *bitmap = read;
        return true;
    }
    free(read.pixels);
    return neap_fail(error, "%s: the %s image is damaged (%s)", path, header.format, cause.message);
}
