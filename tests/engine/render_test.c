#include "formats/image_header.h"
#include "render/atlas.h"
#include "render/lookup.h"
#include "render/quads.h"
#include "suite.h"

START_TEST(a_letterbox_is_centred_and_as_large_as_fits) {
    uint64_t seed = 1;
    for (int i = 0; i < 2000; i++) {
        neap_view view = {16 + (int)random_below(&seed, 2000), 16 + (int)random_below(&seed, 2000), i % 2};
        int width = 1 + (int)random_below(&seed, 4000), height = 1 + (int)random_below(&seed, 4000);
        neap_letterbox box = neap_letterbox_fit(view, width, height);
        ck_assert(box.x >= 0 && box.y >= 0 && box.width > 0 && box.height > 0);
        ck_assert(width - box.width - 2 * box.x <= 1 && height - box.height - 2 * box.y <= 1);
        if (view.pixel_art && width >= view.width && height >= view.height) {
            ck_assert(box.width % view.width == 0 && box.height == box.width / view.width * view.height);
            ck_assert(box.width + view.width > width || box.height + view.height > height);
        } else {
            ck_assert(box.width == width || box.height == height);
        }
    }
}
END_TEST

static bool overlap(neap_area a, neap_area b, int margin) {
    return a.x < b.x + b.width + margin && b.x < a.x + a.width + margin && a.y < b.y + b.height + margin &&
           b.y < a.y + a.height + margin;
}

START_TEST(an_atlas_keeps_pictures_and_their_borders_apart) {
    enum { COUNT = 400 };
    neap_atlas atlas = {0};
    neap_patch patches[COUNT];
    uint64_t seed = 2;
    for (int i = 0; i < COUNT; i++) {
        uint32_t most = i % 8 ? 64 : 600;
        neap_bitmap bitmap = {1 + (int)random_below(&seed, most), 1 + (int)random_below(&seed, most), NULL};
        bitmap.pixels = neap_alloc((size_t)bitmap.width * (size_t)bitmap.height, 4);
        neap_patch patch = patches[i] = neap_atlas_add(&atlas, bitmap, false);
        int border = patch.page->shared;
        ck_assert(patch.area.x >= border && patch.area.x + bitmap.width + border <= patch.page->texture.width);
        ck_assert(patch.area.y >= border && patch.area.y + bitmap.height + border <= patch.page->texture.height);
        bool collides = patch.page->shared && overlap(patch.area, NEAP_WHITE_PATCH.area, 2);
        for (int j = 0; j < i; j++)
            collides |= patches[j].page == patch.page && overlap(patch.area, patches[j].area, 2);
        ck_assert(!collides);
    }
    ck_assert_uint_le(atlas.shared_pages.count, 3);
    neap_atlas_clear(&atlas, NULL);
}
END_TEST

START_TEST(the_bounds_of_any_region_lie_inside_its_image) {
    const float odd[] = {-INFINITY, -1e30F, -3, 0, 0.5F, 7, 16, 1e30F, INFINITY, NAN};
    uint64_t seed = 3;
    for (int i = 0; i < 2000; i++) {
        float region[4];
        for (int j = 0; j < 4; j++) region[j] = odd[random_below(&seed, NEAP_COUNT(odd))];
        neap_skin skin;
        neap_skin_set_region(&skin, (neap_area){100, 200, 16, 8}, region);
        ck_assert(100 <= skin.bounds[0] && skin.bounds[0] < skin.bounds[2] && skin.bounds[2] <= 116);
        ck_assert(200 <= skin.bounds[1] && skin.bounds[1] < skin.bounds[3] && skin.bounds[3] <= 208);
    }
}
END_TEST

static double somewhere(uint64_t *seed) { return random_below(seed, 6000) / 10.0 - 300; }

START_TEST(no_quad_with_a_point_in_view_is_culled) {
    const neap_lens lens = {1, 30, -20, 320, 180, false};
    uint64_t seed = 4;
    int culled = 0;
    for (int i = 0; i < 5000; i++) {
        double numbers[6], corners[8];
        for (int j = 0; j < 6; j++) numbers[j] = somewhere(&seed);
        neap_shape shape = {numbers[0], numbers[1], numbers[2], numbers[3], numbers[4], numbers[5]};
        if (neap_find_corners(&lens, &shape, corners)) continue;
        culled++;
        neap_shape inside = {.x = random_below(&seed, 101) / 100.0, .y = random_below(&seed, 101) / 100.0};
        neap_shape point = neap_shape_in(&shape, &inside);
        ck_assert(fabs(point.x + 30 - 160) >= 160 - 1e-9 || fabs(point.y - 20 - 90) >= 90 - 1e-9);
    }
    ck_assert_int_gt(culled, 500);
}
END_TEST

START_TEST(a_lookup_gives_back_what_was_put) {
    neap_lookup lookup = {0};
    for (uint32_t i = 1; i <= 5000; i++) neap_lookup_put(&lookup, (uint64_t)i << 42, i);
    for (uint32_t i = 1; i <= 5000; i++) ck_assert_uint_eq(neap_lookup_get(&lookup, (uint64_t)i << 42), i);
    ck_assert_uint_eq(neap_lookup_get(&lookup, 7), 0);
    neap_lookup_clear(&lookup);
}
END_TEST

#define SAMPLE(path, text)                                                                                             \
    { path, text, sizeof(text) - 1 }

/* Each claims to be 20,000 pixels wide and 2 high. */
static const struct {
    const char *path, *bytes;
    size_t size;
} TOO_WIDE[] = {
    SAMPLE("a", "\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x4e\x20\0\0\0\2"),
    SAMPLE("a", "\xff\xd8\xff\xe1\0\4\xff\xc0\xff\xff\xc2\0\x11\x08\0\2\x4e\x20\xff\xd9"),
    SAMPLE("a", "GIF89a\1\0\1\0\0\0\0!\xf9\1\0\0,\0\0\0\0\x20\x4e\2\0"),
    SAMPLE("a", "BM\0\0\0\0\0\0\0\0\0\0\0\0\x28\0\0\0\x20\x4e\0\0\xfe\xff\xff\xff"),
    SAMPLE("a", "RIFF\0\0\0\0WEBPVP8X\0\0\0\0\0\0\0\0\x1f\x4e\0\1\0\0"),
    SAMPLE("a", "qoif\0\0\x4e\x20\0\0\0\2"),
    SAMPLE("a.TGA", "\0\0\2\0\0\0\0\0\0\0\0\0\x20\x4e\2\0"),
};

START_TEST(an_image_past_the_limit_is_refused_from_its_header) {
    neap_image_header header;
    neap_error error;
    ck_assert(!neap_image_header_read(TOO_WIDE[_i].path, TOO_WIDE[_i].bytes, TOO_WIDE[_i].size, &header, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "20000 by 2, past the limit"));
}
END_TEST

START_TEST(a_header_that_is_cut_or_garbled_is_read_within_its_bytes) {
    uint64_t seed = 5;
    for (int i = 0; i < 2000; i++) {
        size_t size = 1 + random_below(&seed, (uint32_t)TOO_WIDE[_i].size);
        uint8_t *bytes = memcpy(neap_alloc(size, 1), TOO_WIDE[_i].bytes, size);
        size_t at = random_below(&seed, (uint32_t)size);
        bytes[at] = (uint8_t)random_below(&seed, 256);
        neap_image_header header;
        if (neap_image_header_read(TOO_WIDE[_i].path, bytes, size, &header, NULL))
            ck_assert(header.width - 1 < 16384 && header.height - 1 < 16384);
        free(bytes);
    }
}
END_TEST

void add_tests(TCase *cases) {
    tcase_add_test(cases, a_letterbox_is_centred_and_as_large_as_fits);
    tcase_add_test(cases, an_atlas_keeps_pictures_and_their_borders_apart);
    tcase_add_test(cases, the_bounds_of_any_region_lie_inside_its_image);
    tcase_add_test(cases, no_quad_with_a_point_in_view_is_culled);
    tcase_add_test(cases, a_lookup_gives_back_what_was_put);
    tcase_add_loop_test(cases, an_image_past_the_limit_is_refused_from_its_header, 0, NEAP_COUNT(TOO_WIDE));
    tcase_add_loop_test(cases, a_header_that_is_cut_or_garbled_is_read_within_its_bytes, 0, NEAP_COUNT(TOO_WIDE));
}
