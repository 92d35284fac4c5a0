/* What the Lua runtime can reach in C. tools/exports.lua and tools/embed.lua write the definitions. */
#ifndef NEAP_EXPORTS_H
#define NEAP_EXPORTS_H

#include "core/embedded.h"

#include <lauxlib.h>

typedef struct {
    const char *name;
    void (*address)(void);
} neap_ffi_function;

extern const char neap_ffi_declarations[];

/* Each table ends with a row of zeros. */
extern const neap_ffi_function neap_ffi_functions[];
extern const luaL_Reg neap_native_modules[];
extern const neap_embedded neap_runtime_files[];

#endif
