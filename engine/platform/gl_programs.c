/* The engine's shaders, and the frame that a game's shader is set in. */
#include "core/memory.h"
#include "platform/gl.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { LOG_SIZE = 4096 };

static const char VERTEX[] = "layout(location = 0) in vec2 position;\n"
                             "layout(location = 1) in vec2 texel;\n"
                             "layout(location = 2) in vec4 color;\n"
                             "layout(location = 3) in float flash;\n"
                             "layout(location = 4) in vec4 bounds;\n"
                             "uniform vec2 neap_view, neap_texel;\n"
                             "uniform vec4 neap_image;\n"
                             "out vec2 neap_uv;\n"
                             "out vec4 neap_color;\n"
                             "#ifndef NEAP_PLAIN\n"
                             "flat out float neap_flash;\n"
                             "flat out vec4 neap_bounds;\n"
                             "#endif\n"
                             "void main() {\n"
                             "    gl_Position = vec4(position * neap_view + vec2(-1.0, 1.0), 0.0, 1.0);\n"
                             "    neap_color = color;\n"
                             "#ifdef NEAP_GAME\n"
                             "    neap_uv = (texel * neap_texel - neap_image.xy) / neap_image.zw;\n"
                             "#else\n"
                             "    neap_uv = texel * neap_texel;\n"
                             "#endif\n"
                             "#ifndef NEAP_PLAIN\n"
                             "    neap_flash = flash;\n"
                             "    neap_bounds = (bounds + vec4(0.5, 0.5, -0.5, -0.5)) * neap_texel.xyxy;\n"
                             "#endif\n"
                             "}\n";

/* All of it comes before a game's text, so whatever the compiler dislikes has one of the game's line numbers. */
static const char FRAGMENT[] = "uniform sampler2D neap_texture;\n"
                               "in vec2 neap_uv;\n"
                               "in vec4 neap_color;\n"
                               "out vec4 neap_result;\n"
                               "#ifdef NEAP_PLAIN\n"
                               "void main() { neap_result = texture(neap_texture, neap_uv) * neap_color; }\n"
                               "#else\n"
                               "flat in float neap_flash;\n"
                               "flat in vec4 neap_bounds;\n"
                               "vec4 neap_read(vec2 at) {\n"
                               "    return textureLod(neap_texture, clamp(at, neap_bounds.xy, neap_bounds.zw), 0.0);\n"
                               "}\n"
                               "#ifdef NEAP_GAME\n"
                               "uniform vec4 neap_image;\n"
                               "uniform vec2 ImageSize;\n"
                               "uniform float Seconds;\n"
                               "vec4 Sample(vec2 uv) {\n"
                               "    vec4 c = neap_read(neap_image.xy + uv * neap_image.zw);\n"
                               "    return c.a > 0.0 ? vec4(c.rgb / c.a, c.a) : vec4(0.0);\n"
                               "}\n"
                               "vec4 Shade(vec2 uv);\n"
                               "#endif\n"
                               "void main() {\n"
                               "#ifdef NEAP_GAME\n"
                               "    vec4 c = clamp(Shade(neap_uv), 0.0, 1.0);\n"
                               "    c.rgb *= c.a;\n"
                               "#else\n"
                               "    vec4 c = neap_read(neap_uv);\n"
                               "#endif\n"
                               "    c *= neap_color;\n"
                               "    neap_result = vec4(mix(c.rgb, c.aaa, neap_flash), c.a);\n"
                               "}\n"
                               "#endif\n";

typedef enum { FLOATS, INTEGERS, UNSIGNED, MATRIX, IMAGE } family;

typedef struct {
    GLenum type;
    family family;
    int width;
} uniform_type;

static const uniform_type TYPES[] = {
    {GL_FLOAT, FLOATS, 1},
    {GL_FLOAT_VEC2, FLOATS, 2},
    {GL_FLOAT_VEC3, FLOATS, 3},
    {GL_FLOAT_VEC4, FLOATS, 4},
    {GL_INT, INTEGERS, 1},
    {GL_INT_VEC2, INTEGERS, 2},
    {GL_INT_VEC3, INTEGERS, 3},
    {GL_INT_VEC4, INTEGERS, 4},
    {GL_BOOL, INTEGERS, 1},
    {GL_BOOL_VEC2, INTEGERS, 2},
    {GL_BOOL_VEC3, INTEGERS, 3},
    {GL_BOOL_VEC4, INTEGERS, 4},
    {GL_UNSIGNED_INT, UNSIGNED, 1},
    {GL_UNSIGNED_INT_VEC2, UNSIGNED, 2},
    {GL_UNSIGNED_INT_VEC3, UNSIGNED, 3},
    {GL_UNSIGNED_INT_VEC4, UNSIGNED, 4},
    {GL_FLOAT_MAT2, MATRIX, 4},
    {GL_FLOAT_MAT3, MATRIX, 9},
    {GL_FLOAT_MAT4, MATRIX, 16},
    {GL_SAMPLER_2D, IMAGE, 1},
};

static const uniform_type *find_type(GLenum type) {
    for (size_t i = 0; i < NEAP_COUNT(TYPES); i++)
        if (TYPES[i].type == type) return &TYPES[i];
    return NULL;
}

static bool attach(const neap_gl *gl, GLuint program, GLenum stage, const char *const parts[5], char *log) {
    GLuint shader = gl->CreateShader(stage);
    GLint ok = 0;
    gl->ShaderSource(shader, 5, parts, NULL);
    gl->CompileShader(shader);
    gl->GetShaderiv(shader, GL_COMPILE_STATUS, &ok);
    if (!ok) gl->GetShaderInfoLog(shader, LOG_SIZE, NULL, log);
    gl->AttachShader(program, shader);
    gl->DeleteShader(shader);
    return ok;
}

static neap_program *build(const neap_gl *gl, const char *define, const char *source, char *log) {
    const char *vertex[] = {"#version 330 core\n", define, VERTEX, "", ""};
    const char *fragment[] = {"#version 330 core\n", define, FRAGMENT, "#line 1\n", source};
    GLuint name = gl->CreateProgram();
    GLint ok = attach(gl, name, GL_VERTEX_SHADER, vertex, log) && attach(gl, name, GL_FRAGMENT_SHADER, fragment, log);
    if (ok) {
        gl->LinkProgram(name);
        gl->GetProgramiv(name, GL_LINK_STATUS, &ok);
        if (!ok) gl->GetProgramInfoLog(name, LOG_SIZE, NULL, log);
    }
    if (!ok) {
        gl->DeleteProgram(name);
        return NULL;
    }
    neap_program *program = neap_alloc(1, sizeof *program);
    program->name = name;
    program->view_location = gl->GetUniformLocation(name, "neap_view");
    program->texel_location = gl->GetUniformLocation(name, "neap_texel");
    program->image_location = gl->GetUniformLocation(name, "neap_image");
    program->size_location = gl->GetUniformLocation(name, "ImageSize");
    program->seconds_location = gl->GetUniformLocation(name, "Seconds");
    return program;
}

static void read_defaults(const neap_gl *gl, neap_program *program) {
    program->defaults = neap_alloc((size_t)program->value_count + 1, sizeof(float));
    for (int i = 0; i < program->uniform_count; i++) {
        const neap_uniform *uniform = &program->uniforms[i];
        for (int item = 0; item < uniform->count && !uniform->is_image; item++) {
            char name[sizeof uniform->name + 16];
            snprintf(name, sizeof name, "%s[%d]", uniform->name, item);
            GLint location = item ? gl->GetUniformLocation(program->name, name) : uniform->location;
            float *values = &program->defaults[uniform->offset + item * uniform->width];
            if (location >= 0) gl->GetUniformfv(program->name, location, values);
        }
    }
}

static void find_uniforms(const neap_gl *gl, neap_program *program) {
    GLint active = 0;
    gl->GetProgramiv(program->name, GL_ACTIVE_UNIFORMS, &active);
    program->uniforms = neap_alloc((size_t)active + 1, sizeof *program->uniforms);
    for (GLint i = 0; i < active; i++) {
        neap_uniform uniform = {.offset = program->value_count};
        GLsizei length = 0;
        gl->GetActiveUniform(program->name, (GLuint)i, sizeof uniform.name, &length, &uniform.count, &uniform.type,
                             uniform.name);
        if (length > 3 && strcmp(uniform.name + length - 3, "[0]") == 0) uniform.name[length - 3] = 0;
        uniform.location = gl->GetUniformLocation(program->name, uniform.name);
        const uniform_type *type = find_type(uniform.type);
        bool ours = strncmp(uniform.name, "neap_", 5) == 0 || uniform.location == program->size_location ||
                    uniform.location == program->seconds_location;
        if (!type || ours || uniform.location < 0) continue;
        uniform.width = type->width;
        uniform.is_image = type->family == IMAGE;
        if (uniform.is_image) uniform.count = 1;
        program->value_count += uniform.width * uniform.count;
        program->uniforms[program->uniform_count++] = uniform;
    }
    read_defaults(gl, program);
}

/* Drivers begin a message with "0:12(5): ", "0(12) : " or "ERROR: 0:12: ". Gives the line, or 0, and what follows. */
static long find_line(const char *message, const char **rest) {
    const char *at = message + strspn(message, "ERROR: ");
    *rest = message;
    if (at[0] != '0' || (at[1] != ':' && at[1] != '(') || !isdigit((unsigned char)at[2])) return 0;
    char *end = NULL;
    long line = strtol(at + 2, &end, 10);
    *rest = end + strspn(end, "(0123456789)");
    *rest += strspn(*rest, ": ");
    return line;
}

/* Later errors mostly follow from the first, so it alone is told. */
static void explain(const char *path, char *log, neap_error *error) {
    char *first = log;
    for (char *line = log, *end = NULL; *line; line = end + 1) {
        end = strchr(line, '\n');
        if (end) *end = 0;
        first = line;
        if (!end || strstr(line, "error") || strstr(line, "ERROR")) break;
    }
    const char *cause = NULL;
    long line = find_line(first, &cause);
    if (strncmp(cause, "error: ", 7) == 0) cause += 7;
    if (line == 0 && strstr(cause, "Shade")) cause = "a shader must define vec4 Shade(vec2 uv)";
    neap_fail(error, "%s:%ld: %s", path, line > 0 ? line : 1, cause);
}

/* The engine states the version itself, and a second statement would be an error. */
static void blank_version(char *source) {
    for (char *line = source; *line; line += strspn(line, "\r\n")) {
        size_t length = strcspn(line, "\r\n");
        if (strncmp(line + strspn(line, " \t"), "#version", 8) == 0) memset(line, ' ', length);
        line += length;
    }
}

static void blank_each(char *source, const char *text) {
    for (char *at = source; (at = strstr(at, text));) memset(at, ' ', strlen(text));
}

neap_program *neap_gpu_compile(neap_gpu *gpu, const char *path, const char *source, neap_error *error) {
    char log[LOG_SIZE] = "";
    char *text = neap_copy_text(source);
    /* No-break spaces come with text that is copied from a web page. */
    blank_each(text, "\xC2\xA0");
    /* The engine has declared these, and GLSL allows that only once. */
    blank_each(text, "uniform float Seconds;");
    blank_each(text, "uniform vec2 ImageSize;");
    blank_version(text);
    neap_program *program = build(&gpu->gl, "#define NEAP_GAME\n", text, log);
    free(text);
    if (program) find_uniforms(&gpu->gl, program);
    if (!program) explain(path, log, error);
    return program;
}

void neap_gpu_free_program(neap_gpu *gpu, neap_program *program) {
    if (!program) return;
    gpu->gl.DeleteProgram(program->name);
    free(program->uniforms);
    free(program->defaults);
    free(program);
}

static void set_whole_numbers(const neap_gl *gl, const neap_uniform *uniform, const float *values, bool is_unsigned) {
    const PFNGLUNIFORM1IVPROC integers[] = {gl->Uniform1iv, gl->Uniform2iv, gl->Uniform3iv, gl->Uniform4iv};
    const PFNGLUNIFORM1UIVPROC naturals[] = {gl->Uniform1uiv, gl->Uniform2uiv, gl->Uniform3uiv, gl->Uniform4uiv};
    size_t count = (size_t)uniform->width * (size_t)uniform->count;
    GLint *numbers = neap_alloc(count, sizeof *numbers);
    for (size_t i = 0; i < count; i++)
        numbers[i] = (GLint)fmax(is_unsigned ? 0 : INT32_MIN, fmin(INT32_MAX, values[i]));
    if (is_unsigned) naturals[uniform->width - 1](uniform->location, uniform->count, (const GLuint *)numbers);
    if (!is_unsigned) integers[uniform->width - 1](uniform->location, uniform->count, numbers);
    free(numbers);
}

static void set_uniforms(const neap_gl *gl, const neap_program *program, const float *block) {
    const PFNGLUNIFORM1FVPROC floats[] = {gl->Uniform1fv, gl->Uniform2fv, gl->Uniform3fv, gl->Uniform4fv};
    const PFNGLUNIFORMMATRIX2FVPROC matrices[] = {gl->UniformMatrix2fv, gl->UniformMatrix3fv, gl->UniformMatrix4fv};
    GLint unit = 0;
    for (int i = 0; i < program->uniform_count; i++) {
        const neap_uniform *uniform = &program->uniforms[i];
        const float *values = block + uniform->offset;
        family kind = find_type(uniform->type)->family;
        switch (kind) {
        case FLOATS: floats[uniform->width - 1](uniform->location, uniform->count, values); break;
        case MATRIX:
            matrices[uniform->type - GL_FLOAT_MAT2](uniform->location, uniform->count, GL_FALSE, values);
            break;
        case IMAGE:
            gl->Uniform1i(uniform->location, ++unit);
            gl->ActiveTexture(GL_TEXTURE0 + (GLenum)unit);
            gl->BindTexture(GL_TEXTURE_2D, (GLuint)*values);
            gl->ActiveTexture(GL_TEXTURE0);
            break;
        default: set_whole_numbers(gl, uniform, values, kind == UNSIGNED);
        }
    }
}

static const neap_program *own_program(neap_gpu *gpu, bool plain) {
    neap_program **program = plain ? &gpu->plain : &gpu->full;
    char log[LOG_SIZE];
    if (!*program) *program = build(&gpu->gl, plain ? "#define NEAP_PLAIN\n" : "", "", log);
    return *program;
}

void neap_gl_use_program(neap_gpu *gpu, const neap_draw_list *list, const neap_batch *batch,
                         const float image_size[2]) {
    const neap_gl *gl = &gpu->gl;
    const neap_program *program = batch->program ? batch->program : own_program(gpu, batch->plain);
    gl->UseProgram(program ? program->name : 0);
    if (!program) return;
    const float view[] = {2.0F / (float)list->width, -2.0F / (float)list->height};
    const float texel[] = {1.0F / (float)batch->texture->width, 1.0F / (float)batch->texture->height};
    gl->Uniform2fv(program->view_location, 1, view);
    gl->Uniform2fv(program->texel_location, 1, texel);
    if (!batch->program) return;
    const float image[] = {(float)batch->image.x * texel[0], (float)batch->image.y * texel[1],
                           (float)batch->image.width * texel[0], (float)batch->image.height * texel[1]};
    gl->Uniform4fv(program->image_location, 1, image);
    gl->Uniform2fv(program->size_location, 1, image_size);
    gl->Uniform1fv(program->seconds_location, 1, &list->seconds);
    set_uniforms(gl, program, batch->values);
}
