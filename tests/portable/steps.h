/* Prints each step's outcome as a line of JSON, in the shape that Python's answer has. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "playsense.h"

typedef const char *playsense_text;
typedef double playsense_number;
typedef int64_t playsense_whole;

static void say(const char *json) { fputs(json, stdout); }
static void show_flag(bool flag) { say(flag ? "true" : "false"); }
static void show_whole(int64_t whole) { printf("%lld", (long long)whole); }
static void show_number(double number) { isinf(number) ? say("null") : (void)printf("%.17g", number); }
static void show_optional(playsense_optional it) { it.given ? show_number(it.value) : say("null"); }

static void show_text(const char *text) {
    say(text ? "\"" : "null");
    for (const char *at = text; text && *at; at++)
        printf((unsigned char)*at < ' ' || strchr("\"\\", *at) ? "\\u%04x" : "%c", *at);
    say(text ? "\"" : "");
}

static void show_reach(int reach) {
    show_text(reach == PLAYSENSE_TOO_STRONG ? "too strong" : reach == PLAYSENSE_TOO_WEAK ? "too weak" : NULL);
}

static void show_side(int side) {
    show_text(side == PLAYSENSE_PLAYER ? "player" : side == PLAYSENSE_OPPONENT ? "opponent" : NULL);
}

#define FIRST(type, name) say("{\"" #name "\":"), show_##type(it.name)
#define THEN(type, name) say(",\"" #name "\":"), show_##type(it.name)
#define LAST(type, name) THEN(type, name), say("}")
#define EACH(open, type, items, count, close) \
    say(open); \
    for (int at = 0; at < count; at++) say(at ? "," : ""), show_##type(items[at]), place++; \
    say(close)

static int place, places; /* in the answer; levels that have no name go by theirs */

static void show_entry(playsense_entry it) {
    if (it.name) show_text(it.name);
    else printf(place + 1 < places ? "\"%d\"" : "\"null\"", place);
    say(":"), show_number(it.value);
}

static void show_level(playsense_level it) { it.name ? show_text(it.name) : show_number(it.number); }
static void show_level_rating(playsense_level_rating it) { FIRST(number, level), THEN(number, low), LAST(number, high); }
static void show_rating(playsense_rating it) { FIRST(number, elo), THEN(number, low), LAST(number, high); }
static void show_tag_shift(playsense_tag_shift it) { FIRST(text, before), THEN(text, after), LAST(whole, noticed); }
static void show_knob(playsense_knob it) { show_text(it.name), printf(":[%.17g,%.17g]", it.easy, it.hard); }

static void show_shift(playsense_shift it) {
    FIRST(whole, turn), THEN(whole, noticed), THEN(text, before), LAST(text, after);
}

static void show_liking(playsense_liking it) {
    show_text(it.kind), say(":"), FIRST(number, mean), THEN(number, low), LAST(number, high);
}

static void show_tagged(playsense_tagged it) {
    show_text(it.id);
    EACH(":[", text, it.tags, it.tag_count, "]");
}

static void show_item(playsense_item it) {
    if (it.id) show_text(it.id);
    else { EACH("{", entry, it.knobs, it.knob_count, "}"); }
}

static void show_challenge(playsense_challenge it) {
    FIRST(optional, target), THEN(optional, floor), THEN(optional, ceiling), LAST(optional, strength);
}

static void show_mistake(playsense_mistake it) {
    FIRST(whole, turn), THEN(whole, move), THEN(whole, better), THEN(number, cost);
    THEN(text, why), LAST(text, practice);
}

static void show_report(playsense_report it) {
    FIRST(optional, result), THEN(number, hva), THEN(rating, rating), THEN(flag, calibrated);
    THEN(flag, left), THEN(reach, out_of_reach), THEN(text, evidence);
    EACH(",\"costliest\":[", mistake, it.costliest, it.costliest_count, "]}");
}

static void show_board(playsense_board it) {
    FIRST(whole, player_side);
    EACH(",\"state\":[", whole, it.state, it.state_count, "]");
    EACH(",\"moves\":[", whole, it.moves, it.move_count, "]}");
}

static bool succeeds(bool success) {
    say(success ? "{\"answer\":" : "{\"error\":");
    if (!success) show_text(playsense_error());
    return success;
}

#define STEP(type, call, success, ...) \
    do { \
        type got = call; \
        if (succeeds(success)) { __VA_ARGS__; } \
        say("}\n"); \
    } while (0)
#define WITH_OUT(type, call, ...) \
    do { \
        type out; \
        STEP(int, call, got != -1, __VA_ARGS__); \
    } while (0)

#define NEW(kind, name, call) \
    STEP(playsense_##kind *, call, got, playsense_##kind##_free(name); name = got; say("null"))
#define NOTHING(call) STEP(int, call, got != -1, say(got ? "1" : "null"))
#define NUMBER(call) STEP(double, call, got != -1, show_number(got))
#define FLAG(call) STEP(int, call, got != -1, show_flag(got))
#define REACH(call) STEP(int, call, got != -1, show_reach(got))
#define SIDE(call) STEP(int, call, got != -1, show_side(got))
#define CHOICE(moves, call) STEP(int, call, got != -1, show_text(moves[got]))
#define TEXT(call) STEP(const char *, call, got, show_text(got))
#define JSON(call) STEP(const char *, call, got, say(got))
#define CONTENT(call) \
    STEP(playsense_content *, call, got, say(playsense_content_to_json(got)); playsense_content_free(got))
#define ONE(type, call) WITH_OUT(playsense_##type, call, got ? say("1") : show_##type(out))
#define MAYBE(type, call) WITH_OUT(playsense_##type, call, got ? show_##type(out) : say("null"))
#define LIST(type, call) WITH_OUT(const playsense_##type *, call, EACH("[", type, out, got, "]"))
#define MAP(type, call) \
    WITH_OUT(const playsense_##type *, call, place = 0; places = got; EACH("{", type, out, got, "}"))
