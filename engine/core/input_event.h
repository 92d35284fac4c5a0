/* All that a game learns of its player. A frame's input follows from that frame's events alone, so a replay stores
 * them: the numbers here never change. */
#ifndef NEAP_CORE_INPUT_EVENT_H
#define NEAP_CORE_INPUT_EVENT_H

#include <stdint.h>

/* ffi:begin */
typedef enum {
    NEAP_INPUT_CONTROL, /* The control `code` is now `x` of the way down, from 0 to 1. */
    NEAP_INPUT_MOUSE,   /* The pointer is at `x`, `y` in the view. */
    NEAP_INPUT_WHEEL,   /* It turned `x` notches to the right and `y` away from the player. */
    NEAP_INPUT_TEXT,    /* The Unicode character `code` was typed. */
    NEAP_INPUT_PAD      /* Gamepad `code`, from 0, is now connected if `x` is 1. */
} neap_input_type;

/* A control is anything that can be pressed. Keys come first, numbered by their place on a USB keyboard. Each gamepad
 * has its buttons in SDL's order, then left, right, up and down of each stick, then the two triggers. */
enum {
    NEAP_FIRST_MOUSE_BUTTON = 512, /* Left, right, middle, back, forward. */
    NEAP_MOUSE_BUTTONS = 5,
    NEAP_FIRST_PAD_CONTROL = 544,
    NEAP_PAD_CONTROLS = 32,
    NEAP_PAD_BUTTONS = 21,
    NEAP_PAD_FIRST_TRIGGER = 29,
    NEAP_MAX_PADS = 8,
    NEAP_CONTROL_COUNT = NEAP_FIRST_PAD_CONTROL + NEAP_MAX_PADS * NEAP_PAD_CONTROLS
};

typedef struct {
    uint32_t type; /* A neap_input_type. */
    uint32_t code;
    double x, y;
} neap_input_event;
/* ffi:end */

#endif
