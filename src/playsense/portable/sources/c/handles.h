/* What playsense.c builds on: a handle, the putting of C's arguments, and the reading of answers.
 *
 * Every function takes a NULL handle, and does nothing. A fault in the arguments is kept until
 * `call`, which then refuses. So a public function needs no checks of its own. */

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "playsense.h"
#include "runtime.h"

/* A method's latest answer, followed by room for the arrays that are made from it. */
typedef struct Kept {
    struct Kept *next;
    const char *method;
    Value answer[];
} Kept;

typedef struct {
    Object *object;
    const char *class_name, *fault, *faulty;
    Kept *kept;
    char *room;
} Handle;

static void *refuse(const char *subject, const char *fault) {
    playsense_forget_message();
    playsense_say(subject, strlen(subject));
    playsense_say(fault, strlen(fault));
    return NULL;
}

static void release(void *handle) {
    Handle *it = handle;
    if (!it) return;
    for (Kept *next; it->kept; it->kept = next) next = it->kept->next, free(it->kept);
    playsense_free(it->object), free(it);
}

static Handle *begin(const char *class_name) {
    Handle *it = calloc(1, sizeof(Handle));
    if (it) it->class_name = class_name, it->object = playsense_object();
    return it && it->object ? it : (free(it), NULL);
}

/* Arguments */

static bool require(Handle *it, bool holds, const char *name, const char *fault) {
    if (it && !holds && !it->fault) it->faulty = name, it->fault = fault;
    return it && holds;
}

static bool need(void *it, const void *pointer, const char *name) {
    return require(it, pointer, name, " must not be NULL.");
}

static void put_number(Handle *it, double number) {
    if (it) playsense_put_number(it->object, number);
}

static void put_flag(Handle *it, bool flag) {
    if (it) playsense_put_flag(it->object, flag);
}

/* The runtime refuses a text that is this long. */
static int32_t size_of(const char *text) {
    size_t size = strlen(text);
    return size < INT32_MAX ? size : INT32_MAX;
}

static void put_text(Handle *it, const char *text) {
    if (it && text) playsense_put_text(it->object, text, size_of(text));
    else if (it) playsense_put_null(it->object);
}

/* Puts a parameter's name. Its value comes next. */
static Handle *with(void *it, const char *name) { return put_text(it, name), it; }

static void with_optional(void *it, const char *name, playsense_optional optional) {
    if (optional.given) put_number(with(it, name), optional.value);
}

static void with_json(Handle *it, const char *name, const char *json) {
    if (it && json) playsense_put_json(with(it, name)->object, json, size_of(json));
}

static void with_object(Handle *it, const char *name, void *other) {
    if (need(it, other, name)) playsense_put_object(with(it, name)->object, ((Handle *)other)->object);
}

static void with_seed(Handle *it, playsense_optional seed) {
    static atomic_uint made;
    uint64_t odd = 0x9E3779B97F4A7C15, drawn = ((uintptr_t)it * odd + time(NULL)) * odd + clock();
    put_number(with(it, "seed"), seed.given ? seed.value : (drawn * odd + made++) * odd >> 11);
}

/* Opens a list or a map, and returns how many of the array's elements can be read. */
static int open_array(Handle *it, int kind, const void *array, int count) {
    if (it) (kind == MAP ? playsense_open_map : playsense_open_list)(it->object);
    bool sound = require(it, count >= 0, "A count", " must not be negative.");
    return sound && (!count || need(it, array, "An array")) ? count : 0;
}

static void close_array(Handle *it) {
    if (it) playsense_close(it->object);
}

static void put_texts(Handle *it, const char *const *texts, int count) {
    count = open_array(it, LIST, texts, count);
    for (int at = 0; at < count; at++) put_text(it, texts[at]);
    close_array(it);
}

static void put_numbers(Handle *it, const double *numbers, int count) {
    count = open_array(it, LIST, numbers, count);
    for (int at = 0; at < count; at++) put_number(it, numbers[at]);
    close_array(it);
}

/* Calls */

static const Value *keep(Handle *it, const char *method, const Value *answer) {
    if (!answer || answer->kind < TEXT) return answer;
    /* No struct of playsense.h is twice the size of the value that it is read from. */
    size_t size = answer->size, room = answer->kind == TEXT ? 0 : 2 * size;
    Kept *kept = malloc(sizeof(Kept) + size + room), **place = &it->kept;
    if (!kept) return refuse("Out of memory.", "");
    while (*place && strcmp((*place)->method, method)) place = &(*place)->next;
    kept->next = *place ? (*place)->next : NULL, kept->method = method;
    free(*place);
    *place = kept, it->room = (char *)kept->answer + size;
    return memcpy(kept->answer, answer, size);
}

static const Value *run(Handle *it, const char *method) {
    if (!it) return refuse("The object", " must not be NULL.");
    const char *fault = it->fault;
    if (!fault) return playsense_call(it->object, it->class_name, method);
    it->fault = NULL, playsense_cancel(it->object);
    return refuse(it->faulty, fault);
}

static const Value *call(void *it, const char *method) { return keep(it, method, run(it, method)); }

static void *construct(Handle *it, const char *constructor) {
    if (!it) return refuse("Out of memory.", "");
    return run(it, constructor) ? it : (release(it), NULL);
}

/* Answers. Those of a call that failed are NULL. */

static int status(const Value *answer) { return answer ? 0 : -1; }
static double number(const Value *answer) { return answer ? answer->number : -1; }
static const Value *after(const Value *value) { return (const Value *)((const char *)value + value->size); }

static const char *text(const Value *answer) {
    return answer && answer->kind == TEXT ? (const char *)(answer + 1) : NULL;
}

static const Value *field(const Value *map, const char *name) {
    static const Value nothing = {NOTHING, sizeof(Value), {0}};
    const Value *key = map + 1;
    for (int count = map->number; count--; key = after(after(key)))
        if (!strcmp(text(key), name)) return after(key);
    return &nothing;
}

static playsense_optional optional(const Value *value) {
    return (playsense_optional){value->kind != NOTHING, value->number};
}

/* Returns 0 for null, 1 for the text that is named, and 2 for the only other one. */
static int which(const Value *answer, const char *first) {
    return !answer ? -1 : !text(answer) ? 0 : strcmp(text(answer), first) ? 2 : 1;
}

static const Value *as_json(Handle *it, const char *method) {
    return run(it, method) ? playsense_answer_json(it->object) : NULL;
}

static const char *save(void *it) { return text(keep(it, "to_json", as_json(it, "to_json"))); }

static void *take_room(Handle *it, size_t bytes) {
    it->room += (bytes = (bytes + 7) / 8 * 8);
    return it->room - bytes;
}

/* Fills one struct from a value. For an entry of a map, that is the key. */
typedef void Reader(Handle *it, const Value *value, void *out);

/* Returns 0 for null and 1 for any other answer. `out` may be NULL. */
static int read_one(void *it, const Value *answer, Reader *read, void *out) {
    if (answer && answer->kind != NOTHING && out) read(it, answer, out);
    return answer ? answer->kind != NOTHING : -1;
}

/* Returns the count. `out` is the address of a pointer, or NULL. */
static int read_array(void *it, const Value *answer, Reader *read, size_t size, void *out) {
    if (!answer || !out) return number(answer);
    int count = answer->number;
    char *array = take_room(it, count * size);
    const Value *value = answer + 1;
    for (int at = 0; at < count; at++, value = after(answer->kind == MAP ? after(value) : value))
        read(it, value, array + at * size);
    memcpy(out, &array, sizeof array);
    return count;
}

#define READ_ARRAY(it, answer, read, out) read_array(it, answer, read, sizeof **(out), out)

/* These two call a method whose only point is its answer, so `out` is needed. */
#define GET(it, method, read, out) \
    (need(it, out, #out), read_one(it, call(it, method), read, out) < 0 ? -1 : 0)
#define GET_ARRAY(it, method, read, out) \
    (need(it, out, #out), READ_ARRAY(it, call(it, method), read, out))
