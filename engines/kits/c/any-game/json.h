/* Just enough JSON for the referee's lines. A value is a pointer to its first character. */

#ifndef JSON_H
#define JSON_H

#include <string.h>

typedef const char *Json;

static inline Json json_end(Json value);

/* The first item of a list or object. */
static inline Json json_first(Json list) { return list + 1 + strspn(list + 1, " "); }

/* The item after this one, or the closing bracket. */
static inline Json json_next(Json item) {
    Json end = json_end(item);
    return end + strspn(end, ",: ");
}

static inline int json_is_item(Json item) { return !strchr("]}", *item); }

/* Just past a value's last character. */
static inline Json json_end(Json value) {
    if (*value == '[' || *value == '{') {
        for (value = json_first(value); json_is_item(value);) value = json_next(value);
        return value + 1;
    }
    if (*value != '"') return value + strcspn(value, ",]} ");
    for (value++; *value != '"'; value++) value += *value == '\\';
    return value + 1;
}

static inline int json_count(Json list) {
    int count = 0;
    for (Json item = json_first(list); json_is_item(item); item = json_next(item)) count++;
    return count;
}

/* Counted from 0. */
static inline Json json_item(Json list, int index) {
    Json item = json_first(list);
    while (index-- > 0) item = json_next(item);
    return item;
}

/* Whether a value is this text. */
static inline int json_is(Json value, const char *text) {
    size_t length = strlen(text);
    return *value == '"' && strncmp(value + 1, text, length) == 0 && value[length + 1] == '"';
}

/* NULL if the object has no such field. */
static inline Json json_field(Json object, const char *name) {
    for (Json key = json_first(object); json_is_item(key); key = json_next(json_next(key))) {
        if (json_is(key, name)) return json_next(key);
    }
    return NULL;
}

#endif
