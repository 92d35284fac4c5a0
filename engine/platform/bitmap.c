#include "platform/bitmap.h"

#include "formats/image_header.h"

#include <SDL_image.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

/* A blit leaves the pixels of a colour key as they were, which is transparent. */
static bool copy_as_rgba(SDL_Surface *source, neap_bitmap *bitmap) {
    *bitmap = (neap_bitmap){source->w, source->h, neap_alloc((size_t)source->w * (size_t)source->h, 4)};
    SDL_Surface *target = SDL_CreateRGBSurfaceWithFormatFrom(bitmap->pixels, source->w, source->h, 32, source->w * 4,
                                                             SDL_PIXELFORMAT_RGBA32);
    SDL_SetSurfaceBlendMode(source, SDL_BLENDMODE_NONE);
    bool ok = target && SDL_BlitSurface(source, NULL, target, NULL) == 0;
    SDL_FreeSurface(target);
    if (!ok) {
        free(bitmap->pixels);
        bitmap->pixels = NULL;
    }
    return ok;
}

bool neap_bitmap_decode(const char *path, neap_bytes file, neap_bitmap *bitmap, neap_error *error) {
    neap_image_header header;
    if (!neap_image_header_read(path, file.data, file.size, &header, error)) return false;
    SDL_Surface *surface = IMG_LoadTyped_RW(SDL_RWFromConstMem(file.data, (int)file.size), 1, header.format);
    bool ok = surface && copy_as_rgba(surface, bitmap);
    SDL_FreeSurface(surface);
    return ok || neap_fail(error, "%s: the %s image is damaged (%s)", path, header.format, SDL_GetError());
}

bool neap_bitmap_save_png(const char *path, neap_bitmap bitmap, neap_error *error) {
    /* SDL_image overlooks a write that fails, so it writes to memory that is sure to be enough. */
    size_t room = (size_t)bitmap.height * ((size_t)bitmap.width * 4 + 16) + 4096;
    char *encoded = neap_alloc(room, 1);
    SDL_RWops *stream = SDL_RWFromMem(encoded, (int)room);
    SDL_Surface *surface = SDL_CreateRGBSurfaceWithFormatFrom(bitmap.pixels, bitmap.width, bitmap.height, 24,
                                                              bitmap.width * 3, SDL_PIXELFORMAT_RGB24);
    bool ok = stream && surface && IMG_SavePNG_RW(surface, stream, 0) == 0;
    if (!ok) neap_fail(error, "%s: %s", path, SDL_GetError());
    if (ok) {
        FILE *file = fopen(path, "wb");
        ok = file && fwrite(encoded, (size_t)SDL_RWtell(stream), 1, file) == 1;
        if (file && fclose(file) != 0) ok = false;
        if (!ok) neap_fail(error, "%s: cannot be written: %s", path, strerror(errno));
    }
    SDL_FreeSurface(surface);
    if (stream) SDL_RWclose(stream);
    free(encoded);
    return ok;
}
