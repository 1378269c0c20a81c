// What the C tests share: checks, and the frames that each test is run in.
//
// Tests give their geometry on paper, in right-handed metres with Y up. `point`, `way` and `metres` turn it into the
// current frame by the formulas that the header states.

#ifndef HARNESS_H
#define HARNESS_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <setpiece.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define STEP (1.0f / 64)

typedef struct Frame {
    const char *name;
    bool is_z_up, is_left_handed;
    float units_per_metre;
} Frame;

static const Frame FRAMES[] = {
    {"glTF", false, false, 1},
    {"Unity", false, true, 1},
    {"Z up", true, false, 1},
    {"Unreal", true, true, 100},
    {"Quake", true, false, 32},
};

static Frame frame;
static SpContext context;

#define CHECK(condition) check((condition), #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == SP_RESULT_OK)
// Checks that a call fails with a code, and that its message has some words in it.
#define FAILS(call, code, words) CHECK((call) == SP_RESULT_##code && strstr(sp_last_error(), (words)) != NULL)
// Lengths are compared in the frame's unit, and their tolerance is in metres.
#define NEAR(got, expected, tolerance) near((got), (expected), metres(tolerance), #got, __FILE__, __LINE__)
#define NEAR_POINT(got, expected, tolerance) NEAR(distance((got), (expected)), 0, (tolerance))
#define SAME_WAY(got, expected) near(distance((got), (expected)), 0, 0.01f, #got, __FILE__, __LINE__)

static inline void check(bool holds, const char *what, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d, in %s's frame: %s\nThe last error: %s\n", file, line, frame.name, what, sp_last_error());
        exit(1);
    }
}

static inline void near(float got, float expected, float tolerance, const char *what, const char *file, int line) {
    if (!(fabsf(got - expected) <= tolerance)) {
        fprintf(stderr, "%g is not within %g of %g\n", got, tolerance, expected);
        check(false, what, file, line);
    }
}

static inline SpVec3 vec(float x, float y, float z) { return (SpVec3){x, y, z}; }
static inline SpVec3 plus(SpVec3 a, SpVec3 b) { return vec(a.x + b.x, a.y + b.y, a.z + b.z); }
static inline SpVec3 times(SpVec3 a, float factor) { return vec(a.x * factor, a.y * factor, a.z * factor); }
static inline SpVec3 minus(SpVec3 a, SpVec3 b) { return plus(a, times(b, -1)); }
static inline float dot(SpVec3 a, SpVec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline float distance(SpVec3 a, SpVec3 b) { return sqrtf(dot(minus(a, b), minus(a, b))); }

static inline SpVec3 cross(SpVec3 a, SpVec3 b) {
    return vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline float metres(float length) { return length * frame.units_per_metre; }

static inline SpVec3 way(float x, float y, float z) {
    if (frame.is_z_up) {
        return frame.is_left_handed ? vec(x, z, y) : vec(x, -z, y);
    }
    return frame.is_left_handed ? vec(-x, y, z) : vec(x, y, z);
}

static inline SpVec3 point(float x, float y, float z) { return times(way(x, y, z), frame.units_per_metre); }

static inline void enter_frame(Frame next) {
    SpContextDef def;
    frame = next;
    OK(sp_context_def_init(&def, sizeof def));
    def.is_z_up = frame.is_z_up;
    def.is_left_handed = frame.is_left_handed;
    def.units_per_metre = frame.units_per_metre;
    OK(sp_context_create(&def, &context));
}

#endif
