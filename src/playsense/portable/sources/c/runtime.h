/* What the wrappers of every language call. It is not part of the header that games include.
 *
 * A call is its arguments, put as a name and a value in turn, and then playsense_call. The answer
 * lasts until the next call on the same object. encoding.py gives the layout of a value. */
#ifndef PLAYSENSE_RUNTIME_H
#define PLAYSENSE_RUNTIME_H

#include <stdint.h>

#if defined(_WIN32)
#define EXPORT __declspec(dllexport)
#else
#define EXPORT __attribute__((visibility("default")))
#endif

enum { NOTHING, FLAG, NUMBER, TEXT, LIST, MAP, OBJECT };

typedef struct Object Object;

typedef struct {
    int32_t kind, size;
    union {
        double number; /* or the count of bytes, items or entries */
        Object *object;
    };
} Value;

typedef struct {
    const char *class_name, *name;
    const char *parameters; /* each with a space after it */
    int (*run)(void *state, const Value **arguments);
    int constructs;
} Entry;

extern const Entry playsense_entries[]; /* made by the build, and ended by one with no name */

/* An object has no class until a constructor has been called on it. It is NULL without memory. */
EXPORT Object *playsense_object(void);
EXPORT void playsense_free(Object *object);

EXPORT void playsense_put_null(Object *object);
EXPORT void playsense_put_flag(Object *object, int32_t flag);
EXPORT void playsense_put_number(Object *object, double number);
EXPORT void playsense_put_text(Object *object, const char *utf8, int32_t bytes);
EXPORT void playsense_put_object(Object *object, Object *other);
EXPORT void playsense_open_list(Object *object);
EXPORT void playsense_open_map(Object *object);
EXPORT void playsense_close(Object *object);
/* Drops the arguments that have been put. */
EXPORT void playsense_cancel(Object *object);

/* Returns the answer, or NULL and then playsense_error says why. */
EXPORT const Value *playsense_call(Object *object, const char *class_name, const char *name);
/* The message of this thread's last failure. */
EXPORT const char *playsense_error(void);
/* With these, playsense.c words a failure of its own. */
void playsense_forget_message(void);
void playsense_say(const char *text, int32_t bytes);

/* Only in WebAssembly: room to write a text to, until this is called again. It may be NULL. */
EXPORT char *playsense_scratch(uint32_t bytes);

/* Only in native libraries, as JavaScript has JSON of its own. Text that is not JSON makes the call
 * fail. playsense_answer_json turns the answer into a text that holds its JSON, or gives NULL. */
EXPORT void playsense_put_json(Object *object, const char *utf8, int32_t bytes);
EXPORT const Value *playsense_answer_json(Object *object);
/* The same for any value, such as a part of the answer, or a copy of one. */
EXPORT const Value *playsense_json_of(Object *object, const Value *value);

#endif
