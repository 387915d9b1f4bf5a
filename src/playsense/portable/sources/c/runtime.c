/* Memory and values for the compiled classes. There is no logic here.
 *
 * An object owns every block that its calls allocate. When a call ends, the blocks that its state
 * does not point into are freed. So a call that fails leaks nothing, and needs no unwinding. */
#include "runtime.h"

#include <stdatomic.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#define MOST_BYTES (1 << 30)
#define MOST_DEPTH 32
#define MOST_PARAMETERS 12
#define KEPT_BUFFER 1024 /* bytes; a larger buffer is freed once it has been used */

typedef struct Block {
    struct Block *next;
    size_t size;
    _Alignas(8) char data[];
} Block;

typedef struct {
    char *data;
    int32_t size, room, last, depth, open[MOST_DEPTH];
    const char *trouble;
} Writer;

struct Object {
    atomic_int references;
    const char *class_name;
    Block *state, *next_state, *blocks, *new_blocks;
    Object *shared, *next_shared; /* one whose state this one's points into */
    Writer arguments, answer;
};

static const Value null_value = {NOTHING, sizeof(Value), {0}}, no_value = {NOTHING, 0, {0}};
static const char no_memory[] = "Out of memory, or more than 1 GB in one piece.";

static _Thread_local Object *running;
static _Thread_local char message[512];
static _Thread_local int32_t message_size;

/* Messages */

void playsense_say(const char *text, int32_t bytes) {
    if (bytes > 0 && bytes < (int32_t)sizeof message - message_size) {
        memcpy(message + message_size, text, bytes);
        message_size += bytes;
    }
    message[message_size] = 0;
}

static void say(const char *text) { playsense_say(text, strlen(text)); }
void playsense_fail(const Value *text) { say((const char *)(text + 1)); }
void playsense_forget_message(void) { message[message_size = 0] = 0; }
const char *playsense_error(void) { return message; }

static const Value *refuse(const char *before, const char *name, const char *after) {
    playsense_forget_message();
    say(before), say(name), say(after);
    return NULL;
}

const Value *playsense_number_value(double number) {
    static _Thread_local Value values[2];
    static _Thread_local int turn;
    values[turn ^= 1] = (Value){NUMBER, sizeof(Value), {number}};
    return &values[turn];
}

/* Blocks. The first two functions stand in for Numba's allocator. */

Block *NRT_MemInfo_alloc_aligned(int64_t size, uint32_t alignment) {
    Block *block = size < 0 || size > MOST_BYTES ? NULL : malloc(sizeof(Block) + size);
    if (block) {
        block->next = running->new_blocks, block->size = size;
        running->new_blocks = block;
    }
    return block;
}

void *NRT_MemInfo_data_fast(Block *block) { return block->data; }

/* Numba's `reshape` calls this for the new strides. It returns 0 unless the array is in C's order. */
int numba_attempt_nocopy_reshape(int64_t axes, const int64_t *shape, const int64_t *strides,
                                 int64_t new_axes, const int64_t *new_shape, int64_t *new_strides,
                                 int64_t item_size, int in_fortran_order) {
    for (int64_t stride = item_size; axes-- && stride; stride *= shape[axes])
        if (shape[axes] > 1 && strides[axes] != stride) return 0;
    for (int64_t stride = item_size; new_axes--; stride *= new_shape[new_axes])
        new_strides[new_axes] = stride;
    return !in_fortran_order;
}

void *playsense_next_state(int32_t size) {
    running->next_state = calloc(1, sizeof(Block) + size);
    if (!running->next_state) return say(no_memory), NULL;
    running->next_state->size = size;
    return running->next_state->data;
}

static int points_into(const Block *state, const Block *block) {
    for (size_t at = 0; state && at + sizeof(uintptr_t) <= state->size; at += sizeof(uintptr_t)) {
        uintptr_t address;
        memcpy(&address, state->data + at, sizeof address);
        if (address - (uintptr_t)block->data <= block->size) return 1;
    }
    return 0;
}

static void sweep(Object *object, Block *blocks, const Block *state) {
    for (Block *next; blocks; blocks = next) {
        next = blocks->next;
        if (points_into(state, blocks)) blocks->next = object->blocks, object->blocks = blocks;
        else free(blocks);
    }
}

static void end_call(Object *object) {
    Block *state = object->next_state, *old = object->blocks;
    Object *dropped = object->next_shared;
    if (state) {
        free(object->state);
        object->state = state, object->blocks = NULL;
        sweep(object, old, state);
        if (dropped) dropped = object->shared, object->shared = object->next_shared;
    }
    sweep(object, object->new_blocks, state);
    object->next_state = object->new_blocks = NULL, object->next_shared = NULL;
    playsense_free(dropped);
}

/* Objects */

Object *playsense_object(void) {
    Object *object = calloc(1, sizeof(Object));
    if (!object) return refuse(no_memory, "", ""), NULL;
    object->references = 1;
    return object;
}

void playsense_free(Object *object) {
    if (!object || atomic_fetch_sub(&object->references, 1) > 1) return;
    sweep(object, object->blocks, NULL);
    playsense_free(object->shared);
    free(object->state), free(object->arguments.data), free(object->answer.data), free(object);
}

int32_t playsense_is_a(const Value *value, const Value *name) {
    const char *class_name = value->kind == OBJECT ? value->object->class_name : NULL;
    return class_name && !strcmp(class_name, (const char *)(name + 1));
}

void *playsense_share(const Value *value, int32_t keep) {
    if (keep) {
        atomic_fetch_add(&value->object->references, 1);
        playsense_free(running->next_shared);
        running->next_shared = value->object;
    }
    return value->object->state->data;
}

/* Writing values. After any trouble a writer ignores what follows, and the call fails. */

static void clear(Writer *writer) {
    if (writer->room > KEPT_BUFFER) free(writer->data), writer->data = NULL, writer->room = 0;
    writer->size = writer->depth = 0, writer->trouble = NULL;
}

static char *extend(Writer *writer, int64_t bytes) {
    int64_t size = writer->size + (bytes + 7) / 8 * 8;
    if (!writer->trouble && size > writer->room) {
        int64_t room = size + size / 2 + 64;
        char *data = size > MOST_BYTES ? NULL : realloc(writer->data, room);
        if (data) writer->data = data, writer->room = room;
        else writer->trouble = no_memory;
    }
    if (writer->trouble) return NULL;
    char *end = memset(writer->data + writer->size, 0, size - writer->size);
    writer->size = size;
    return end;
}

static Value *add(Writer *writer, int32_t kind, double number, int64_t body) {
    writer->last = writer->size;
    Value *value = (Value *)extend(writer, sizeof(Value) + body);
    if (value) *value = (Value){kind, writer->size - writer->last, {number}};
    return value;
}

static void add_text(Writer *writer, const char *text, int32_t bytes) {
    if (bytes < 0 || (bytes && !text)) writer->trouble = "A text is missing.";
    Value *value = add(writer, TEXT, bytes, bytes + (int64_t)1);
    if (value && bytes) memcpy(value + 1, text, bytes);
}

static void open_value(Writer *writer, int32_t kind) {
    if (writer->depth == MOST_DEPTH) writer->trouble = "A value is nested more than 30 deep.";
    if (add(writer, kind, 0, 0)) writer->open[writer->depth++] = writer->last;
}

static Value *at(Writer *writer, int32_t place) { return (Value *)(writer->data + place); }

static void close_value(Writer *writer) {
    if (!writer->trouble && !writer->depth) writer->trouble = "Nothing is open.";
    if (writer->trouble) return;
    int32_t start = writer->open[--writer->depth], end = writer->size, count = 0;
    for (int32_t place = start + sizeof(Value); place < end; place += at(writer, place)->size) count++;
    if (at(writer, start)->kind == MAP && count % 2) writer->trouble = "A name lacks its value.";
    if (!extend(writer, 4 * (int64_t)count)) return;
    int32_t *offset = (int32_t *)(writer->data + writer->size) - count;
    for (int32_t place = start + sizeof(Value); place < end; place += at(writer, place)->size)
        *offset++ = place - start;
    Value *value = at(writer, writer->last = start);
    value->size = writer->size - start, value->number = value->kind == MAP ? count / 2 : count;
}

static Writer *arguments_of(Object *object) {
    if (!object->arguments.size) open_value(&object->arguments, MAP);
    return &object->arguments;
}

static int is_utf8(const unsigned char *text, int32_t bytes) {
    for (int32_t place = 0; text && place < bytes;) {
        uint32_t letter = text[place++];
        if (letter < 0x80) continue;
        int more = letter >= 0xF0 ? 3 : letter >= 0xE0 ? 2 : 1;
        if (letter < 0xC2 || letter > 0xF4 || more > bytes - place) return 0;
        uint32_t least = more == 3 ? 0x10000 : more == 2 ? 0x800 : 0x80;
        for (letter &= 0x3F >> more; more--; letter = letter << 6 | (text[place++] & 0x3F))
            if ((text[place] & 0xC0) != 0x80) return 0;
        if (letter < least || letter > 0x10FFFF || letter >> 11 == 0x1B) return 0;
    }
    return 1;
}

void playsense_put_null(Object *it) { add(arguments_of(it), NOTHING, 0, 0); }
void playsense_put_flag(Object *it, int32_t flag) { add(arguments_of(it), FLAG, flag != 0, 0); }
void playsense_put_number(Object *it, double number) { add(arguments_of(it), NUMBER, number, 0); }
void playsense_open_list(Object *it) { open_value(arguments_of(it), LIST); }
void playsense_open_map(Object *it) { open_value(arguments_of(it), MAP); }
void playsense_close(Object *it) { close_value(arguments_of(it)); }
void playsense_cancel(Object *it) { clear(&it->arguments); }

void playsense_put_text(Object *object, const char *text, int32_t bytes) {
    add_text(arguments_of(object), text, bytes);
    if (!is_utf8((const unsigned char *)text, bytes)) object->arguments.trouble = "Text must be UTF-8.";
}

void playsense_put_object(Object *object, Object *other) {
    Value *value = add(arguments_of(object), other ? OBJECT : NOTHING, 0, 0);
    if (value && other) value->object = other;
}

void playsense_answer_scalar(int32_t kind, double number) { add(&running->answer, kind, number, 0); }
void playsense_answer_text(const char *text, int32_t bytes) { add_text(&running->answer, text, bytes); }
void playsense_answer_open(int32_t kind) { open_value(&running->answer, kind); }
void playsense_answer_close(void) { close_value(&running->answer); }

static void add_copy(Writer *writer, const Value *value) {
    Value *copy = add(writer, NOTHING, 0, value->size - sizeof(Value));
    if (copy) memcpy(copy, value, value->size);
}

void playsense_answer_value(const Value *value) { add_copy(&running->answer, value); }

const Value *playsense_answer_take(void) {
    Writer *writer = &running->answer;
    int32_t size = writer->size - writer->last;
    Block *block = writer->trouble || !size ? NULL : NRT_MemInfo_alloc_aligned(size, 8);
    if (!block) return &no_value;
    writer->size = writer->last;
    return memcpy(block->data, at(writer, writer->last), size);
}

/* Calls */

static const Entry *find(const char *class_name, const char *name) {
    for (const Entry *entry = playsense_entries; entry->name; entry++)
        if (!strcmp(entry->class_name, class_name) && !strcmp(entry->name, name)) return entry;
    return NULL;
}

static const Value *run(Object *object, const Entry *entry, const Value **arguments) {
    playsense_forget_message();
    clear(&object->answer);
    running = object;
    int failed = entry->run(object->state ? object->state->data : NULL, arguments);
    if (object->answer.trouble) failed = 1, refuse(object->answer.trouble, "", "");
    if (failed) free(object->next_state), object->next_state = NULL, object->answer.size = 0;
    end_call(object);
    return failed ? NULL : object->answer.size ? at(&object->answer, 0) : &null_value;
}

static int place_of(const char *parameters, const Value *name) {
    size_t bytes = name->kind == TEXT ? name->number : 0;
    for (int place = 0; *parameters; place++) {
        size_t length = strchr(parameters, ' ') - parameters;
        if (length == bytes && !memcmp(parameters, name + 1, bytes)) return place;
        parameters += length + 1;
    }
    return -1;
}

static const Value *call(Object *object, const char *class_name, const char *name) {
    Writer *given = arguments_of(object);
    close_value(given);
    if (given->trouble || given->depth) return refuse(given->trouble ?: "A value is open.", "", "");
    const Entry *entry = find(class_name, name);
    if (!entry && !strcmp(class_name, "Opponent"))
        return refuse("This build has no Opponent. Build with --game, and do not leave it out of --only.", "", "");
    if (!entry) return refuse("This build has no ", class_name, " that can do that. Did --only leave it out?");
    if (entry->constructs ? !!object->state : !object->state || strcmp(object->class_name, class_name))
        return refuse("This is not a ", class_name, ".");
    const Value *arguments[MOST_PARAMETERS], *map = at(given, 0), *key = map + 1;
    for (int place = 0; place < MOST_PARAMETERS; place++) arguments[place] = &null_value;
    for (int32_t count = map->number; count--;) {
        const Value *value = (const Value *)((const char *)key + key->size);
        int place = place_of(entry->parameters, key);
        if (place < 0) return refuse("There is no option '", key->kind == TEXT ? (char *)(key + 1) : "", "'.");
        arguments[place] = value, key = (const Value *)((const char *)value + value->size);
    }
    const Value *answer = run(object, entry, arguments);
    if (answer && entry->constructs) object->class_name = entry->class_name;
    return answer;
}

const Value *playsense_call(Object *object, const char *class_name, const char *name) {
    const Value *answer = call(object, class_name, name);
    clear(&object->arguments);
    return answer;
}

#ifdef __wasm__
char *playsense_scratch(uint32_t bytes) {
    static char small[KEPT_BUFFER], *large;
    free(large);
    large = bytes > sizeof small && bytes <= MOST_BYTES ? malloc(bytes) : NULL;
    if (bytes > sizeof small && !large) refuse(no_memory, "", "");
    return bytes > sizeof small ? large : small;
}
#else
#include <stdio.h>

/* json_text.py reads and writes JSON as a class with no state. An object of its own runs it. */
static const Value *convert(Object *json, const char *name, const Value *value) {
    return json ? run(json, find("JsonText", name), &value) : NULL;
}

void playsense_put_json(Object *object, const char *text, int32_t bytes) {
    Writer *writer = arguments_of(object);
    playsense_put_text(object, text, bytes);
    if (writer->trouble) return;
    Object *json = playsense_object();
    const Value *value = convert(json, "read", at(writer, writer->last));
    writer->size = writer->last;
    if (value) add_copy(writer, value);
    else writer->trouble = "The text is not whole JSON, or is nested more than 30 deep.";
    playsense_free(json);
}

const Value *playsense_answer_json(Object *object) {
    return playsense_json_of(object, object->answer.size ? at(&object->answer, 0) : &null_value);
}

const Value *playsense_json_of(Object *object, const Value *value) {
    Object *json = playsense_object();
    const Value *text = convert(json, "write", value);
    clear(&object->answer);
    if (text) add_copy(&object->answer, text);
    playsense_free(json);
    return object->answer.size ? at(&object->answer, 0) : refuse(no_memory, "", "");
}

/* The locale of the game may spell a decimal point otherwise. So none is read, and ours is written. */
double playsense_read_number(const char *digits_and_exponent) { return strtod(digits_and_exponent, NULL); }

int32_t playsense_write_number(char *text, double number) {
    char spelt[40];
    int32_t size = 0;
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(spelt, sizeof spelt, "%.*g", digits, number);
        if (strtod(spelt, NULL) == number) break;
    }
    for (char *letter = spelt; *letter; letter++) {
        if (strchr("0123456789+-e", *letter)) text[size++] = *letter;
        else if (text[size - 1] != '.') text[size++] = '.';
    }
    return size;
}
#endif
