#include <neap.h>

int main(int argc, char **argv) { return neap_main(argc, argv); }
