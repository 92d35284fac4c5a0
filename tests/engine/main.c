#include "suite.h"

#include <stdlib.h>

/* Only there to end a hang: no test measures speed. */
enum { TIMEOUT_SECONDS = 180 };

int main(int argc, char **argv) {
    Suite *suite = suite_create(argc > 0 ? argv[0] : "neap");
    TCase *cases = tcase_create("all");
    tcase_set_timeout(cases, TIMEOUT_SECONDS);
    add_tests(cases);
    suite_add_tcase(suite, cases);

    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
