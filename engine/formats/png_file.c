#include "formats/png_file.h"

#include <errno.h>
#include <png.h>
#include <stdio.h>
#include <string.h>

static void fail(png_structp png, png_const_charp message) {
    neap_fail(png_get_error_ptr(png), "%s", message);
    png_longjmp(png, 1);
}

/* Such as a doubtful colour profile, which changes nothing that is drawn. */
static void ignore_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}

static void take(png_structp png, png_bytep into, size_t size) {
    neap_bytes *rest = png_get_io_ptr(png);
    if (size > rest->size) png_error(png, "the file is cut short");
    memcpy(into, rest->data, size);
    rest->data += size;
    rest->size -= size;
}

static void read_pixels(png_structp png, png_infop info, neap_image_header header, uint8_t *pixels) {
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(png, info);
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    size_t row_size = (size_t)header.width * 4;
    if (png_get_rowbytes(png, info) != row_size) png_error(png, "its rows are not of its width");
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < header.height; y++) png_read_row(png, pixels + y * row_size, NULL);
}

static bool try_reading(png_structp png, png_infop info, neap_image_header header, uint8_t *pixels) {
    if (setjmp(png_jmpbuf(png))) return false;
    read_pixels(png, info, header, pixels);
    return true;
}

bool neap_png_decode(neap_bytes file, neap_image_header header, uint8_t *pixels, neap_error *error) {
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, error, fail, ignore_warning);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, &file, take);
    bool ok = info ? try_reading(png, info, header, pixels) : neap_fail(error, "libpng did not start");
    png_destroy_read_struct(&png, &info, NULL);
    return ok;
}

bool neap_png_save(const char *path, int width, int height, const uint8_t *pixels, neap_error *error) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)width,
                       .height = (png_uint_32)height,
                       .format = PNG_FORMAT_RGB};
    FILE *file = fopen(path, "wb");
    bool ok = file && png_image_write_to_stdio(&image, file, 0, pixels, 0, NULL);
    if (file && fclose(file) != 0) ok = false;
    return ok || neap_fail(error, "%s: cannot be written: %s", path, strerror(errno));
}
