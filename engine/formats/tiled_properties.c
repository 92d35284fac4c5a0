/* Custom properties, of every type that Tiled has. */
#include "core/files.h"
#include "formats/tiled_reader.h"

#include <math.h>
#include <string.h>

static void read_typed(neap_tiled_reader *reader, const json_t *node, neap_tiled_property *property);

static neap_tiled_properties read_each(neap_tiled_reader *reader, const json_t *list) {
    size_t count = json_array_size(list);
    if (!count) return (neap_tiled_properties){0};
    neap_tiled_property *items = neap_tiled_alloc(reader, count, sizeof *items);
    for (size_t i = 0; i < count; i++) read_typed(reader, json_array_get(list, i), &items[i]);
    return (neap_tiled_properties){items, (int32_t)count};
}

/* Reads an object of names and values: a class in JSON, or any properties before Tiled 1.2, which listed `types` apart.
 */
static neap_tiled_properties read_members(neap_tiled_reader *reader, json_t *values, const json_t *types) {
    json_t *list = json_array();
    const char *name;
    json_t *value;
    json_object_foreach(values, name, value) {
        if (strcmp(name, NEAP_TILED_LINE) == 0) continue;
        json_array_append_new(list, json_pack("{sssOsO?si}", "name", name, "value", value, "type",
                                              json_object_get(types, name), NEAP_TILED_LINE, neap_tiled_line(values)));
    }
    neap_tiled_properties members = read_each(reader, list);
    json_decref(list);
    return members;
}

static const char *type_of(const json_t *node, const json_t *value) {
    const char *type = json_string_value(json_object_get(node, "type"));
    if (type && *type) return type;
    if (json_is_number(value)) return "float";
    if (json_is_boolean(value)) return "bool";
    if (json_is_array(value)) return "list";
    return json_is_object(value) ? "class" : "string";
}

static void read_number(neap_tiled_reader *reader, const json_t *node, neap_tiled_property *property) {
    const json_t *value = json_object_get(node, "value");
    const char *text = json_string_value(value);
    property->number = text && *text ? neap_tiled_scan_number(&text) : json_number_value(value);
    if (isnan(property->number) || (text ? *text != '\0' : value && !json_is_number(value)))
        neap_tiled_fail(reader, node, "the property \"%.100s\" must be a number", property->name);
}

/* The file is never opened, so one outside the game keeps its text. */
static const char *file_path(neap_tiled_reader *reader, const char *named) {
    neap_bytes resolved = {0};
    if (!*named || !neap_path_resolve(reader->file, named, &resolved, NULL)) return named;
    const char *path = neap_tiled_keep(reader, resolved.data);
    neap_bytes_free(&resolved);
    return path;
}

static void read_typed(neap_tiled_reader *reader, const json_t *node, neap_tiled_property *property) {
    json_t *value = json_object_get(node, "value");
    const char *type = type_of(node, value);
    *property = (neap_tiled_property){neap_tiled_text(reader, node, "name", ""), "", .line = neap_tiled_line(node)};
    if (strcmp(type, "int") == 0 || strcmp(type, "float") == 0) {
        property->type = NEAP_TILED_NUMBER;
        read_number(reader, node, property);
    } else if (strcmp(type, "object") == 0) {
        read_number(reader, node, property);
        property->type = property->number ? NEAP_TILED_OBJECT : NEAP_TILED_UNSET;
    } else if (strcmp(type, "bool") == 0) {
        property->type = NEAP_TILED_BOOL;
        property->number = neap_tiled_flag(reader, node, "value", false);
    } else if (strcmp(type, "color") == 0) {
        property->type = json_string_length(value) ? NEAP_TILED_COLOR : NEAP_TILED_UNSET;
        property->number = neap_tiled_color(reader, node, "value", 0);
    } else if (strcmp(type, "class") == 0) {
        property->type = NEAP_TILED_CLASS;
        property->members =
            json_is_object(value) ? read_members(reader, value, NULL) : neap_tiled_read_properties(reader, node);
    } else if (strcmp(type, "list") == 0) {
        property->type = NEAP_TILED_LIST;
        property->members = read_each(reader, value ? value : json_object_get(node, "items"));
    } else if (json_is_number(value)) {
        property->type = NEAP_TILED_NUMBER;
        property->number = json_number_value(value);
    } else {
        /* In XML, text of several lines is inside the element. */
        property->type = NEAP_TILED_STRING;
        property->text = neap_tiled_text(reader, node, value ? "value" : "@text", "");
        if (strcmp(type, "file") == 0) property->text = file_path(reader, property->text);
    }
}

neap_tiled_properties neap_tiled_read_properties(neap_tiled_reader *reader, const json_t *node) {
    json_t *properties = json_object_get(node, "properties");
    if (json_is_object(properties)) return read_members(reader, properties, json_object_get(node, "propertytypes"));
    return read_each(reader, neap_tiled_list(reader, node, "properties"));
}
