// Builds small worlds and levels from boxes on paper, and steps them.

#ifndef STAGE_H
#define STAGE_H

#include "harness.h"

static const SpVec3 ZERO = {0, 0, 0};
static const SpShape NO_SHAPE = {0};
static const SpLevel NO_LEVEL = {0};

static SpWorld world;

static inline SpTransform at(SpVec3 position) { return (SpTransform){position, {0, 0, 0, 1}, {1, 1, 1}}; }
static inline SpCapsule ray_from(SpVec3 origin) { return (SpCapsule){origin, origin, 0}; }
static inline SpVec3 up(void) { return way(0, 1, 0); }

// The usual formulas for a quaternion, which are the same in any frame.
static inline SpQuat turn_about(SpVec3 axis, float angle) {
    const SpVec3 part = times(axis, sinf(angle / 2));
    return (SpQuat){part.x, part.y, part.z, cosf(angle / 2)};
}

static inline SpVec3 turned(SpQuat rotation, SpVec3 vector) {
    const SpVec3 axis = vec(rotation.x, rotation.y, rotation.z), twice = times(cross(axis, vector), 2);
    return plus(plus(vector, times(twice, rotation.w)), cross(axis, twice));
}

static inline SpVec3 sides(float x, float y, float z) {
    const SpVec3 size = point(x, y, z);
    return vec(fabsf(size.x), fabsf(size.y), fabsf(size.z));
}

static inline SpShape box(float x, float y, float z) {
    SpShape shape;
    OK(sp_shape_create_box(context, sides(x, y, z), &shape));
    return shape;
}

// Adds a body to the world, and ends the shape's handle.
static inline SpBody add_body(SpShape shape, SpTransform transform, bool is_movable) {
    SpBodyDef def;
    SpBody body;
    OK(sp_body_def_init(&def, sizeof def));
    def.transform = transform;
    def.is_movable = is_movable;
    OK(sp_body_create(world, shape, &def, &body));
    OK(sp_shape_destroy(shape));
    return body;
}

static inline SpBody add_floor(void) { return add_body(box(40, 1, 40), at(point(0, -0.5f, 0)), false); }

// A wall across the way along -Z, whose near side is at z = -1.
static inline SpBody add_wall(float height, float thickness) {
    return add_body(box(8, height, thickness), at(point(0, height / 2, -1 - thickness / 2)), false);
}

static inline SpPlayerDef player_def(SpVec3 feet) {
    SpPlayerDef def;
    OK(sp_player_def_init(context, &def, sizeof def));
    def.feet = feet;
    return def;
}

static inline SpPlayer add_player(SpPlayerDef def) {
    SpPlayer player;
    OK(sp_player_create(world, &def, &player));
    return player;
}

static inline SpPlayerState state_of(SpPlayer player) {
    SpPlayerState state;
    OK(sp_player_get_state(player, 1, &state, sizeof state));
    return state;
}

static inline void drive(SpPlayer player, SpPlayerInput input) { OK(sp_player_set_input(player, &input, sizeof input)); }

static inline SpHit cast_ray(SpVec3 origin, SpVec3 direction) {
    const SpCapsule ray = ray_from(origin);
    SpHit hit;
    OK(sp_world_cast(world, &ray, direction, metres(100), SP_PURPOSE_MOVING, &hit, sizeof hit));
    return hit;
}

static inline void run_for(float seconds) {
    for (int step = 0; step < (int)(seconds / STEP); step++) {
        OK(sp_world_step(world, STEP));
    }
}

// The event that `run_until` last found, and the seconds that it took.
static SpEvent found;
static float waited;

static inline bool run_until(SpEventKind kind, float seconds) {
    for (waited = STEP; waited <= seconds; waited += STEP) {
        SpEvent events[512];
        size_t count;
        OK(sp_world_step(world, STEP));
        OK(sp_world_get_events(world, events, sizeof *events, COUNT(events), &count));
        for (size_t index = 0; index < count; index++) {
            if (events[index].kind == kind) {
                found = events[index];
                return true;
            }
        }
    }
    return false;
}

// Adds a node to a scene, and ends the shape's handle.
static inline uint32_t add_node(SpScene scene, const char *name, const char *properties, SpShape shape, SpVec3 position) {
    SpNodeDef def;
    uint32_t index;
    OK(sp_node_def_init(&def, sizeof def));
    def.name = name;
    def.properties = properties;
    def.transform = at(position);
    OK(sp_scene_add_node(scene, &def, shape, &index));
    if (shape.id != 0) {
        OK(sp_shape_destroy(shape));
    }
    return index;
}

// Makes a level of a scene and ends the scene. The world is replaced by one that plays that level.
static inline SpLevel play_scene(SpScene scene) {
    SpLevel level;
    OK(sp_level_from_scene(scene, NULL, &level));
    OK(sp_scene_destroy(scene));
    OK(sp_world_destroy(world));
    OK(sp_world_create(context, level, NULL, &world));
    return level;
}

#endif
