// Setpiece: gameplay mechanics for 3D games. Licensed under MIT or Apache-2.0.
// This file is made from the library's source by `./x c --generate`. It is C99, and C++ can include it.
//
// Errors    Nearly every call returns an SpResult, which is zero when it worked. A null pointer, a stale handle, a NaN
//           and an index out of range are all errors, and `sp_last_error` names the cause. No call throws or aborts.
// Defs      Fill a def with its `_init` call, change what you need, and pass it to a `_create` call.
// Sizes     Where a call takes `size` or `item_size`, pass `sizeof` the struct. That lets a later library add fields and
//           still serve a program that was built with this header.
// Arrays    A call that copies out an array takes its `capacity`, and always sets `count`. Pass null and zero to learn
//           the count alone. With too little room it copies nothing, and returns SP_RESULT_TOO_SMALL.
// Pointers  Each must be null, or valid for the size or count beside it. The library copies what it needs and keeps none
//           of yours, but for a vaulter's callbacks. Text is UTF-8 and ends in a zero, paths on Windows too.
// Owners    Each `_create`, `_read`, `_bake`, `_load` or `_run` that gives a handle says who ends it. Objects may be
//           destroyed in any order. Text that an object owns lasts until the object is destroyed.
// Threads   "Any thread" means that any number may make the call at once. "The world's thread" means any thread, but
//           only one at a time for that world: a second gets SP_RESULT_BUSY, and never waits.

#ifndef SETPIECE_H
#define SETPIECE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// =====================================================================================================================
// Results and geometry

/// An index that names nothing.
#define SP_NONE 4294967295

/// What came of a call. A call that fails changes nothing, and `sp_last_error` says why it failed.
typedef enum {
    /// It worked. This is zero, and every error is not.
    SP_RESULT_OK,
    /// A pointer that is needed is null.
    SP_RESULT_NULL_POINTER,
    /// A handle is zero, or what it named has been destroyed.
    SP_RESULT_BAD_HANDLE,
    /// A number is out of its range or is NaN, or an index or a name matches nothing.
    SP_RESULT_BAD_ARGUMENT,
    /// A file, a level or a save cannot be read or used.
    SP_RESULT_BAD_DATA,
    /// An array has too little room. Its count has been set to the room that it needs.
    SP_RESULT_TOO_SMALL,
    /// Another thread, or a call that has not returned yet, is using the same object.
    SP_RESULT_BUSY,
    /// Setpiece has a fault of its own. Destroy the object that the call was given.
    SP_RESULT_INTERNAL,
} SpResult;

/// A point, a direction or a velocity.
typedef struct {
    float x;
    float y;
    float z;
} SpVec3;

/// A rotation, as a quaternion. It need not be normalised.
typedef struct {
    float x;
    float y;
    float z;
    float w;
} SpQuat;

/// Scales something, then turns it, then moves it.
typedef struct {
    SpVec3 position;
    SpQuat rotation;
    /// One on each axis leaves its size alone. A negative factor mirrors it.
    SpVec3 scale;
} SpTransform;

/// All that lies within a radius of a segment. With both ends alike it is a ball, and with no radius too, a point.
typedef struct {
    SpVec3 from;
    SpVec3 to;
    float radius;
} SpCapsule;

/// Says why the last call that failed on this thread did so. It is empty until one has.
///
/// The library owns the text, which lasts until the thread's next failure. Any thread.
const char *sp_last_error(void);

/// The library's version, such as "0.1.0".
///
/// The library owns the text, which lasts as long as it is loaded. Any thread.
const char *sp_version(void);

// =====================================================================================================================
// Handles
//
// A handle is passed by value. Two are the same when their `id` is, and one whose `id` is zero names nothing. An `id`
// is never given out twice, so a handle that has outlived its object is always an error, and never another object.

/// The host's axes and unit.
typedef struct {
    uint64_t id;
} SpContext;

/// A collider's geometry.
typedef struct {
    uint64_t id;
} SpShape;

/// The host's own nodes, gathered to make a level of.
typedef struct {
    uint64_t id;
} SpScene;

/// A level's geometry and its things.
typedef struct {
    uint64_t id;
} SpLevel;

/// The floor of a level that a player can reach.
typedef struct {
    uint64_t id;
} SpMap;

/// What one player knows of a map.
typedef struct {
    uint64_t id;
} SpFog;

/// What is wrong with a level, and the route through it.
typedef struct {
    uint64_t id;
} SpAudit;

/// A level being played.
typedef struct {
    uint64_t id;
} SpWorld;

/// One of the host's colliders, in a world.
typedef struct {
    uint64_t id;
} SpBody;

/// A player, in a world.
typedef struct {
    uint64_t id;
} SpPlayer;

/// A monster that walks on walls and ceilings, in a world.
typedef struct {
    uint64_t id;
} SpCrawler;

/// Something that notices being looked at, in a world.
typedef struct {
    uint64_t id;
} SpGaze;

/// A model whose parts are put together, in a world.
typedef struct {
    uint64_t id;
} SpAssembly;

/// One who vaults over the host's own colliders.
typedef struct {
    uint64_t id;
} SpVaulter;

// =====================================================================================================================
// The context
//
// A context says which way is up, the handedness, and the unit of length. All that is made from it takes and gives
// points, directions, rotations, lengths and speeds in those terms. Angles are in radians, and times in seconds.
//
// A level's file is placed as that sort of engine's own glTF importer places it. The file's point (x, y, z) is at
// (-x, y, z) when left-handed with Y up, at (x, -z, y) when right-handed with Z up, and at (x, z, y) when left-handed
// with Z up. In each, the front of the triangle (a, b, c) is where the cross product of b - a and c - a points.

/// The default is glTF's and Godot's: right-handed metres, with Y up.
typedef struct {
    /// Set by `sp_context_def_init`.
    size_t size;
    /// 1 for metres, and 100 for Unreal's centimetres. From 0.001 to 10,000.
    float units_per_metre;
    /// Whether Z is up, as in Unreal and Blender. If not, Y is.
    bool is_z_up;
    /// Set this for Unity and for Unreal.
    bool is_left_handed;
} SpContextDef;

/// Fills a def with its defaults. Any thread.
SpResult sp_context_def_init(SpContextDef *def, size_t size);

/// Makes a context. A null def stands for the defaults.
///
/// You own it, and end it with `sp_context_destroy`. Any thread.
SpResult sp_context_create(const SpContextDef *def, SpContext *context);

/// Ends a context. What was made from it goes on working, and is destroyed by its own call. Any thread.
SpResult sp_context_destroy(SpContext context);

// =====================================================================================================================
// Shapes
//
// A shape never changes, and any number of bodies, nodes and parts may share it. A mesh is only a surface, which
// blocks from both sides, and the other shapes are solid. Each is centred on its origin.

/// Makes a box, from the whole length of each of its sides.
///
/// You own it, and end it with `sp_shape_destroy`. Any thread.
SpResult sp_shape_create_box(SpContext context, SpVec3 size, SpShape *shape);

/// Makes a ball.
///
/// You own it, and end it with `sp_shape_destroy`. Any thread.
SpResult sp_shape_create_ball(SpContext context, float radius, SpShape *shape);

/// Makes an upright capsule. Its height includes both caps.
///
/// You own it, and end it with `sp_shape_destroy`. Any thread.
SpResult sp_shape_create_capsule(SpContext context, float radius, float height, SpShape *shape);

/// Makes an upright cylinder.
///
/// You own it, and end it with `sp_shape_destroy`. Any thread.
SpResult sp_shape_create_cylinder(SpContext context, float radius, float height, SpShape *shape);

/// Makes the convex hull of some points.
///
/// You own it, and end it with `sp_shape_destroy`. Any thread.
SpResult sp_shape_create_hull(SpContext context, const SpVec3 *points, size_t point_count, SpShape *shape);

/// Makes a mesh, from three indices for each triangle.
///
/// You own it, and end it with `sp_shape_destroy`. Any thread.
SpResult sp_shape_create_mesh(SpContext context,
                              const SpVec3 *vertices,
                              size_t vertex_count,
                              const uint32_t *indices,
                              size_t index_count,
                              SpShape *shape);

/// Ends a shape's handle. What was made with the shape keeps it. Any thread.
SpResult sp_shape_destroy(SpShape shape);

// =====================================================================================================================
// What a player can do
//
// One def serves the player in a world and the bake and audit of their level, so that the three agree. Where a comment
// gives a length, it is in metres, and the field is in the context's unit.

/// The size and feel of a player, and where they begin.
typedef struct {
    /// Set by `sp_player_def_init` or `sp_level_get_player_def`.
    size_t size;
    /// Where their lowest point begins.
    SpVec3 feet;
    /// The way that they begin facing.
    SpVec3 facing;
    /// Of their capsule, 0.05 to 10 m. They fit a doorway twice as wide.
    float radius;
    /// From twice `radius` to 20 m.
    float height;
    /// From twice `radius` to `height`.
    float crouch_height;
    /// The highest step that they walk up. Their feet also cling to floor this far below.
    float step;
    /// The steepest floor, 0 to 1.4 radians. On a steeper one they slide.
    float slope;
    /// 0 to 100 m/s, as each of the speeds is.
    float walk_speed;
    float run_speed;
    float crouch_speed;
    float swim_speed;
    /// On a ladder. Zero leaves ladders alone.
    float climb_speed;
    /// How quickly their speed follows the stick on the ground, 0 to 1,000 a second. Less is icier.
    float grip;
    /// The same in the air. Zero commits them to a jump.
    float air_grip;
    /// 0 to 50 m.
    float jump_height;
    /// 0 to 200 m/s/s. More makes the same jump snappier.
    float gravity;
    /// Seconds after leaving a ledge in which a jump still works, 0 to 1.
    float coyote_time;
    /// Seconds before landing in which a jump is remembered, 0 to 1.
    float jump_buffer;
    /// How quickly they turn to where they are going, 0 to 1,000 a second.
    float turn_rate;
    /// From one rung of a ladder to the next, 0.05 to 5 m.
    float rung_spacing;
    /// Kilograms. Raise it to shove heavier things.
    float mass;
    /// The highest ledge that they pull themselves onto, 0.2 to 10 m, or zero for none. A person reaches about 2.2 m.
    float mantle;
    /// Whether they vault when they jump at a low obstacle. `sp_player_set_vault` tunes it.
    bool can_vault;
    /// Whether crawlers hunt them.
    bool is_prey;
    /// Whether the host's own controller moves them, and says where with `sp_player_place`. They still open doors,
    /// take keys and are hunted. The host obeys their events of being thrown and teleported.
    bool is_moved_by_host;
} SpPlayerDef;

/// What may be vaulted or mantled, and how the move is played. Heights count from the feet.
typedef struct {
    /// Set by `sp_vault_def_init`.
    size_t size;
    /// Of the capsule, 0.15 to 2 m. A player's own takes its place.
    float radius;
    /// Of the capsule, from twice `radius` to 10 m. A player's own takes its place.
    float height;
    /// The lowest obstacle, 0.2 to 10 m. Keep it over the highest step.
    float min_height;
    /// The highest, up to 10 m. More looks superhuman.
    float max_height;
    /// The thickest, 0 to 5 m. More slides over tables and cars.
    float max_thickness;
    /// The room that is needed over the top, from twice `radius` to 10 m. Less dives through windows.
    float clearance;
    /// From the feet to the obstacle, from `radius` to 10 m. More is more forgiving.
    float reach;
    /// Radians from square on, 0 to 1.2.
    float max_angle;
    /// How far the landing may be above or below the take-off, 0 to 10 m.
    float max_landing;
    /// How far below the take-off the floor may be, for a vault that ends in a fall, 0 to 100 m. Set it to zero where
    /// rails are meant to keep the player in.
    float max_drop;
    /// How far past the obstacle they land where there is room, 0 to 10 m.
    float landing_distance;
    /// How far to either side they try when the way ahead fails, 0 to 3 m.
    float sidestep;
    /// The highest ledge that is mantled, 0.2 to 10 m, or zero for none.
    float mantle;
    /// The lowest ledge that is mantled, 0.2 to 10 m. Raise it to leave more to the jump, which is quicker.
    float min_mantle;
    /// Seconds in which the body moves and turns onto the vault's line, 0 to 1.
    float line_up;
    /// The speed from which a vault is a running one.
    float running_speed;
    /// Seconds of a run that are added to the reach and the landing, 0 to 1. More is a longer dive.
    float stride;
    /// How much faster a mantle is played at a run, 0.1 to 4.
    float hurry;
    /// Seconds in which a hand's weight comes in and goes out, 0 to 1.
    float hand_ramp;
    /// Clear this for someone who only mantles.
    bool can_vault;
} SpVaultDef;

/// Fills a def with a person's size and pace, at the origin. Any thread.
SpResult sp_player_def_init(SpContext context, SpPlayerDef *def, size_t size);

/// Fills a def with a person's vault. Any thread.
SpResult sp_vault_def_init(SpContext context, SpVaultDef *def, size_t size);

// =====================================================================================================================
// Scenes
//
// A scene gathers the host's own colliders and things, for `sp_level_from_scene` to make a level of. A node with no
// properties is fixed geometry. One with the property "setpiece" is a thing, such as a start, a key or a door, and the
// shapes of its children are its own. Scenes are for one thread at a time.

/// One node of a scene.
typedef struct {
    /// Set by `sp_node_def_init`.
    size_t size;
    /// What other nodes target it by, and what a finding calls it. It may be null.
    const char *name;
    /// A JSON object, such as {"setpiece": "door", "key": "red", "move": [0, 3, 0]}, or null. The manual's page on
    /// levels lists the properties. Its vectors, speeds and turns are in the context's terms.
    const char *properties;
    /// Where it is in the world, whatever its parent. A region with no shape is a cube 2 m wide, under this transform.
    SpTransform transform;
    /// The way that a player faces who starts or arrives here. Unless it is zero, it takes the place of the rotation
    /// of a node that has no shape.
    SpVec3 facing;
    /// The index of an earlier node, or `SP_NONE`.
    uint32_t parent;
} SpNodeDef;

/// Fills a def with its defaults: a nameless node at the origin, with no parent. Any thread.
SpResult sp_node_def_init(SpNodeDef *def, size_t size);

/// Makes an empty scene.
///
/// You own it, and end it with `sp_scene_destroy`. Any thread.
SpResult sp_scene_create(SpContext context, SpScene *scene);

/// Adds a node, with a shape unless that handle is zero. Nodes are numbered from zero, and `index` may be null.
///
/// The scene's thread.
SpResult sp_scene_add_node(SpScene scene, const SpNodeDef *def, SpShape shape, uint32_t *index);

/// Ends a scene. A level that was made of it is left whole. Any thread.
SpResult sp_scene_destroy(SpScene scene);

// =====================================================================================================================
// Levels
//
// A level never changes once it is made. Reading one takes a while and uses every core, so call it while loading or on
// a thread of your own. The threads that such a call starts have ended by the time that it returns.

/// A level of difficulty, which decides the things that appear.
typedef enum {
    /// The one that the rules give the level, or else normal.
    SP_SKILL_FROM_RULES,
    SP_SKILL_EASY,
    SP_SKILL_NORMAL,
    SP_SKILL_HARD,
} SpSkill;

/// How a level is read, and who walks it.
typedef struct {
    /// Set by `sp_level_def_init`.
    size_t size;
    /// A rules file, which names a game's classes, weapons and walker. With none the rules are Quake's.
    const char *rules_path;
    /// The text of such a file. It takes the place of what `rules_path` holds.
    const char *rules_text;
    /// The player that it is baked and audited for. With none it is the one that the rules or the format give.
    const SpPlayerDef *player;
    /// Where the player may start. With none it is the level's own start, or else the best guess.
    const SpVec3 *starts;
    size_t start_count;
    /// The length of one unit of the file. Zero leaves it to the rules, or else a metre, or 1/32 m in a `.map`.
    float file_unit;
    SpSkill skill;
    /// Set this for a glTF or OBJ file that was saved with Z up.
    bool is_file_z_up;
} SpLevelDef;

/// What there is to know of a level as a whole.
typedef struct {
    /// What the reader skipped or assumed, one to a line. The level owns the text.
    const char *warnings;
    /// The least corner of the box around its fixed geometry.
    SpVec3 min;
    /// The greatest corner.
    SpVec3 max;
} SpLevelInfo;

/// Fills a def with its defaults. Any thread.
SpResult sp_level_def_init(SpLevelDef *def, size_t size);

/// Reads a `.glb`, `.gltf`, `.obj` or Quake `.map` file. A null def stands for the defaults.
///
/// You own the level, and end it with `sp_level_destroy`. Any thread.
SpResult sp_level_read(SpContext context, const char *path, const SpLevelDef *def, SpLevel *level);

/// Reads such a file from memory. The path gives the format, and names the file in errors.
///
/// You own the level, and end it with `sp_level_destroy`. Any thread.
SpResult sp_level_read_bytes(SpContext context,
                             const char *path,
                             const uint8_t *bytes,
                             size_t byte_count,
                             const SpLevelDef *def,
                             SpLevel *level);

/// Makes a level of a scene's nodes. A null def stands for the defaults.
///
/// You own the level, and end it with `sp_level_destroy`. The scene's thread.
SpResult sp_level_from_scene(SpScene scene, const SpLevelDef *def, SpLevel *level);

/// Any thread.
SpResult sp_level_get_info(SpLevel level, SpLevelInfo *info, size_t size);

/// Fills a def with the player that the level is baked and audited for, at its first start. A level that has no start
/// leaves them at the origin, and its map then has a guess. Any thread.
SpResult sp_level_get_player_def(SpLevel level, SpPlayerDef *def, size_t size);

/// Ends a level's handle. A world, a map or an audit that was made of it goes on working. Any thread.
SpResult sp_level_destroy(SpLevel level);

// =====================================================================================================================
// Maps
//
// A map is the floor of a level that a player can reach, with its markers. It never changes. A fog says how much of it
// a player knows, and has the mesh to draw.

/// What there is to know of a map as a whole.
typedef struct {
    /// What the bake skipped, cropped or guessed, one to a line. The map owns the text.
    const char *warnings;
    /// Where the player's feet are at the start.
    SpVec3 start;
    /// The floor that can be walked on, seen from above, in square units.
    float area;
} SpMapInfo;

/// A band of heights that reads as one plan.
typedef struct {
    float bottom;
    /// This is the next storey's bottom.
    float top;
} SpStorey;

/// Bakes a level's map, on every core.
///
/// You own the map, and end it with `sp_map_destroy`. Any thread.
SpResult sp_map_bake(SpLevel level, SpMap *map);

/// Reads a map from the bytes that `sp_map_save` gave, or from those of a file that `setpiece bake` wrote.
///
/// You own the map, and end it with `sp_map_destroy`. Any thread.
SpResult sp_map_load(SpContext context, const uint8_t *bytes, size_t byte_count, SpMap *map);

/// Copies out the bytes of a `.glb` file that holds the map, for a game that bakes ahead of time. Any thread.
SpResult sp_map_save(SpMap map, uint8_t *bytes, size_t capacity, size_t *count);

/// Any thread.
SpResult sp_map_get_info(SpMap map, SpMapInfo *info, size_t size);

/// Copies out the storeys, from the lowest up. Any thread.
SpResult sp_map_get_storeys(SpMap map, SpStorey *storeys, size_t capacity, size_t *count);

/// Ends a map's handle. A fog that was made of it goes on working. Any thread.
SpResult sp_map_destroy(SpMap map);

// =====================================================================================================================
// Fog of war
//
// A fog is what one player knows of a map. It has a mesh that never changes, and two values for each vertex that rise
// as the player explores. Give those to a shader as vertex colours, and draw a pixel where its value is at least
// `SP_FOG_EDGE`. A fog is for one thread at a time.

/// A fog's value of this or more is inside its radius.
#define SP_FOG_EDGE 128

/// How well the player knows a piece of floor.
typedef enum {
    SP_SEEN_HIDDEN,
    /// It has been within the reveal radius.
    SP_SEEN_REVEALED,
    /// It has been within the explore radius.
    SP_SEEN_EXPLORED,
} SpSeen;

/// What covers a triangle of the map.
typedef enum {
    SP_FLOOR_GROUND,
    SP_FLOOR_WATER,
    /// The top of a lift, a train or a moving bridge.
    SP_FLOOR_LIFT,
    /// Lava, slime or anything else that hurts.
    SP_FLOOR_HAZARD,
} SpFloor;

/// How far the player sees.
typedef struct {
    /// Set by `sp_fog_def_init`.
    size_t size;
    /// In a straight line, 0 to 500 m. More gives earlier hints of what lies beyond walls.
    float reveal_radius;
    /// Along the floor, 0 to 100 m. Less makes the player walk into every corner.
    float explore_radius;
    /// A faster move than this is taken for a teleport, and leaves no trail. At least 1 m/s.
    float teleport_speed;
} SpFogDef;

/// What a step of the fog did.
typedef struct {
    /// The name of a secret that the player has just entered, or null. The fog owns the text.
    const char *secret;
    /// Whether any value has changed since the last step, so that the values need copying out again.
    bool has_changed;
} SpFogUpdate;

/// The fog at one vertex, each from 0 to 255.
typedef struct {
    uint8_t revealed;
    uint8_t explored;
} SpFogValue;

/// Fills a def with its defaults. Any thread.
SpResult sp_fog_def_init(SpContext context, SpFogDef *def, size_t size);

/// Lays fog over all of a map. It cuts the floor into a finer mesh, so call it while loading. A null def stands for
/// the defaults.
///
/// You own the fog, and end it with `sp_fog_destroy`. Any thread.
SpResult sp_fog_create(SpMap map, const SpFogDef *def, SpFog *fog);

/// Follows the player to a position, which may be their feet or anywhere up to their eyes. `update` may be null.
///
/// The fog's thread.
SpResult sp_fog_step(SpFog fog, SpVec3 position, float seconds, SpFogUpdate *update, size_t size);

/// Says that the player's next move is a teleport, however short, so that it leaves no trail. The fog's thread.
SpResult sp_fog_teleport(SpFog fog);

/// Says how well the player knows the floor under a position. The fog's thread.
SpResult sp_fog_seen_at(SpFog fog, SpVec3 position, SpSeen *seen);

/// Copies out the vertices of the mesh. The fog's thread.
SpResult sp_fog_get_vertices(SpFog fog, SpVec3 *vertices, size_t capacity, size_t *count);

/// Copies out three indices for each triangle of the mesh. Each faces up. The fog's thread.
SpResult sp_fog_get_triangles(SpFog fog, uint32_t *indices, size_t capacity, size_t *count);

/// Copies out what covers each triangle of the mesh. The fog's thread.
SpResult sp_fog_get_floors(SpFog fog, SpFloor *floors, size_t capacity, size_t *count);

/// Copies out two indices for each line along the floor's edge. The way into a secret is among them, so that it looks
/// like any other wall. The fog's thread.
SpResult sp_fog_get_outline(SpFog fog, uint32_t *indices, size_t capacity, size_t *count);

/// Copies out the fog at each vertex of the mesh. The fog's thread.
SpResult sp_fog_get_values(SpFog fog, SpFogValue *values, size_t capacity, size_t *count);

/// Copies out all that the player knows, markers too, as JSON for your game's save. The fog's thread.
SpResult sp_fog_save(SpFog fog, uint8_t *bytes, size_t capacity, size_t *count);

/// Puts back what `sp_fog_save` gave. The level may have been edited and baked again since. The fog's thread.
SpResult sp_fog_load(SpFog fog, const uint8_t *bytes, size_t byte_count);

/// Ends a fog. Any thread.
SpResult sp_fog_destroy(SpFog fog);

// =====================================================================================================================
// Markers
//
// A marker is a pin on a map. A fog keeps the level's own, and those that the game adds, and decides which are shown.

/// What a marker stands for, which decides when it shows.
typedef enum {
    /// Shows through the fog, until it is finished.
    SP_MARKER_KIND_OBJECTIVE,
    /// Shows once its floor is revealed, as an exit, a note, a teleporter and a lift do.
    SP_MARKER_KIND_START,
    SP_MARKER_KIND_EXIT,
    SP_MARKER_KIND_NOTE,
    SP_MARKER_KIND_TELEPORTER,
    SP_MARKER_KIND_LIFT,
    /// Shows once its floor is explored, as a pickup does.
    SP_MARKER_KIND_KEY,
    SP_MARKER_KIND_PICKUP,
    /// A locked door. Shows once it has been tried.
    SP_MARKER_KIND_DOOR,
    /// Shows once it has been entered.
    SP_MARKER_KIND_SECRET,
} SpMarkerKind;

/// A marker that is shown. The fog owns the texts.
typedef struct {
    /// Unique in its level.
    const char *id;
    /// Its label.
    const char *name;
    /// The key that a door needs. It is empty for any other marker.
    const char *key;
    SpMarkerKind kind;
    SpVec3 position;
} SpMarker;

/// Copies out the markers to draw. The fog's thread.
SpResult sp_fog_get_markers(SpFog fog, SpMarker *markers, size_t item_size, size_t capacity, size_t *count);

/// Pins a marker and shows it at once. Its id is its label too, and it replaces one with the same id.
///
/// The fog's thread.
SpResult sp_fog_add_marker(SpFog fog, const char *id, SpMarkerKind kind, SpVec3 position);

/// Shows a marker through the fog, as when a locked door has been tried. The fog's thread.
SpResult sp_fog_grant_marker(SpFog fog, const char *id);

/// Takes a marker off the map, as when an item has been taken or an objective reached. The fog's thread.
SpResult sp_fog_finish_marker(SpFog fog, const char *id);

/// Grants and finishes the markers of keys, pickups, objectives, notes and locked doors to match a world that plays
/// the same level. Call it after each step. A thread that is both the fog's and the world's.
SpResult sp_fog_follow_world(SpFog fog, SpWorld world);

// =====================================================================================================================
// Worlds
//
// A world plays a level: its doors and lifts, and the bodies, players, crawlers, gazes and assemblies that you put in
// it. Set their inputs, call `sp_world_step` once, and then read the events and whatever you draw. The same calls give
// the same game on the same machine.
//
// A world and all that is in it are for one thread at a time, which need not always be the same one. Different worlds
// may be stepped at once.

/// Each body is on some layers, one to a bit. The level is on layer 1, which is the lowest bit.
typedef struct {
    /// Set by `sp_world_def_init`.
    size_t size;
    /// The layers that block players and crawlers.
    uint32_t solid_layers;
    /// Those of them that may be vaulted.
    uint32_t vaultable_layers;
    /// The layers that block sight and hearing.
    uint32_t opaque_layers;
    /// Crawlers find their way by crumbs, and each step spreads those from so many, until all are laid. More has them
    /// find far places sooner, and makes those steps slower. See `sp_world_lay_crumbs`.
    uint32_t crumbs_per_step;
} SpWorldDef;

/// Fills a def with its defaults. Any thread.
SpResult sp_world_def_init(SpWorldDef *def, size_t size);

/// Makes a world with a level at its beginning, or an empty one if the level's handle is zero. A null def stands for
/// the defaults.
///
/// You own the world, and end it with `sp_world_destroy`. Any thread.
SpResult sp_world_create(SpContext context, SpLevel level, const SpWorldDef *def, SpWorld *world);

/// Moves everything in the world on by some seconds, from 0 to 1. Call it at a fixed rate, such as 60 times a second.
///
/// The world's thread.
SpResult sp_world_step(SpWorld world, float seconds);

/// Lays all the crumbs that the world's crawlers need, so that no step has to. It may take seconds in a large level,
/// so call it while loading, once the crawlers have been made. The world's thread.
SpResult sp_world_lay_crumbs(SpWorld world);

/// Copies out the state of the level's things, the players, the crawlers and the assemblies, as JSON for your game's
/// save. Your own bodies are not in it. The world's thread.
SpResult sp_world_save(SpWorld world, uint8_t *bytes, size_t capacity, size_t *count);

/// Puts back what `sp_world_save` gave. The world must have as many players, crawlers and assemblies as it had, made
/// in the same order. Its level may have been edited since. The world's thread.
SpResult sp_world_load(SpWorld world, const uint8_t *bytes, size_t byte_count);

/// Ends a world, and all that is in it. Any thread.
SpResult sp_world_destroy(SpWorld world);

// =====================================================================================================================
// Things
//
// A thing is anything in a level but its fixed geometry: a start, a key, a door, a trigger. It is known by its index,
// which is the same in the level and in each world that plays it.

/// What a thing is.
typedef enum {
    /// A kind that this header has no name for.
    SP_THING_KIND_OTHER,
    SP_THING_KIND_START,
    SP_THING_KIND_EXIT,
    /// Opens the doors that ask for its name.
    SP_THING_KIND_KEY,
    SP_THING_KIND_DOOR,
    SP_THING_KIND_LIFT,
    /// Goes round its stops.
    SP_THING_KIND_TRAIN,
    /// Solid until it is removed or shot.
    SP_THING_KIND_WALL,
    SP_THING_KIND_BUTTON,
    /// An invisible button, a relay or a counter.
    SP_THING_KIND_TRIGGER,
    SP_THING_KIND_TELEPORTER,
    /// Where a teleporter leads.
    SP_THING_KIND_DESTINATION,
    SP_THING_KIND_JUMP_PAD,
    SP_THING_KIND_WATER,
    SP_THING_KIND_SLIME,
    SP_THING_KIND_LAVA,
    /// Hurts whoever touches it.
    SP_THING_KIND_HAZARD,
    SP_THING_KIND_LADDER,
    /// Ammo, a weapon, health or armour, told apart by its class.
    SP_THING_KIND_PICKUP,
    SP_THING_KIND_MONSTER,
    SP_THING_KIND_OBJECTIVE,
    /// Something to read, which may put other things on the map.
    SP_THING_KIND_NOTE,
    SP_THING_KIND_SECRET,
    /// Puts the floor inside it on the map.
    SP_THING_KIND_FORCE_FLOOR,
    /// Takes the floor inside it off the map.
    SP_THING_KIND_NO_FLOOR,
} SpThingKind;

/// A thing as the level has it. The level owns the texts, which are empty and never null where it has none.
typedef struct {
    const char *name;
    /// Such as "item_shells". A pickup goes into the inventory by this name.
    const char *class_name;
    /// The key that it asks for.
    const char *key;
    /// What a note says.
    const char *text;
    SpThingKind kind;
    /// The foot of a point, or the middle of a region.
    SpVec3 position;
    SpVec3 facing;
    /// How many places a door, a lift or a train halts at.
    uint32_t stop_count;
    /// The index of its node if the level was made of a scene, and otherwise `SP_NONE`.
    uint32_t node;
} SpThing;

/// A thing as it is now in a world.
typedef struct {
    /// Takes it from where the level has it to where it is now. Apply it after the thing's own transform.
    SpTransform offset;
    /// How often it has been opened, pressed, entered, taken, read or defeated.
    uint32_t times_set_off;
    /// Whether it has been taken, defeated or removed, and so is no longer drawn.
    bool is_gone;
    bool is_moving;
} SpThingState;

/// Copies out every thing of a level. Any thread.
SpResult sp_level_get_things(SpLevel level, SpThing *things, size_t item_size, size_t capacity, size_t *count);

/// Copies out what is drawn of a thing, or with `SP_NONE` of the rest of the level, as three corners for each triangle.
/// It is for a host that has no importer for the level's file. Any thread.
SpResult sp_level_get_triangles(SpLevel level, uint32_t thing, SpVec3 *corners, size_t capacity, size_t *count);

/// Copies out the state of every thing of a world's level. The world's thread.
SpResult sp_world_get_things(SpWorld world, SpThingState *states, size_t item_size, size_t capacity, size_t *count);

/// Sets a thing off as a player's touch would, whatever its key: for a script, or for a monster's death. Its events
/// come with those of the next step. The world's thread.
SpResult sp_world_set_off_thing(SpWorld world, uint32_t thing);

/// Sends a door, a lift or a train to one of its stops, and fires nothing. It begins at stop 0. The world's thread.
SpResult sp_world_send_thing(SpWorld world, uint32_t thing, uint32_t stop);

// =====================================================================================================================
// Bodies and casts
//
// A body is one of the host's colliders, copied into a world so that players and crawlers meet it. Setpiece never moves
// one: the host does, and says so.

/// What a query is for, which decides the layers that it meets.
typedef enum {
    /// What blocks a body.
    SP_PURPOSE_MOVING,
    /// What may be vaulted.
    SP_PURPOSE_VAULTING,
    /// What blocks sight.
    SP_PURPOSE_SEEING,
} SpPurpose;

/// Where a body is, and what meets it.
typedef struct {
    /// Set by `sp_body_def_init`.
    size_t size;
    SpTransform transform;
    /// The layers that it is on, one to a bit.
    uint32_t layers;
    /// Set this for a door, a platform or a crate. Crawlers lay their crumbs only on the rest.
    bool is_movable;
} SpBodyDef;

/// Where a query met a surface.
typedef struct {
    /// The body that was met. It is zero when the level was.
    SpBody body;
    /// The level's thing that was met, or `SP_NONE`.
    uint32_t thing;
    /// How far the shape travelled. From `sp_world_nearest` it is the gap, which is negative in an overlap.
    float distance;
    /// The point on the surface.
    SpVec3 point;
    /// From there towards the shape.
    SpVec3 normal;
    /// How that point is moving.
    SpVec3 velocity;
    /// Whether anything was met. If not, the other fields mean nothing.
    bool is_hit;
} SpHit;

/// Fills a def with its defaults: a fixed body at the origin, on layer 1. Any thread.
SpResult sp_body_def_init(SpBodyDef *def, size_t size);

/// Adds a body to a world.
///
/// The world owns it, and `sp_body_destroy` ends it sooner. The world's thread.
SpResult sp_body_create(SpWorld world, SpShape shape, const SpBodyDef *def, SpBody *body);

/// Has a body move to a transform during the next step. It carries whoever stands on it, and pushes whoever is in its
/// way. The world's thread.
SpResult sp_body_move(SpBody body, const SpTransform *transform);

/// Puts a body somewhere else at once, at rest. The world's thread.
SpResult sp_body_place(SpBody body, const SpTransform *transform);

/// Changes the layers that a body is on. With none, nothing meets it. The world's thread.
SpResult sp_body_set_layers(SpBody body, uint32_t layers);

/// Takes a body out of its world. The world's thread.
SpResult sp_body_destroy(SpBody body);

/// Finds the first surface that a shape meets as it moves up to `reach` along a direction. A shape with no size casts
/// a ray. Players and crawlers are not met. The world's thread.
SpResult sp_world_cast(SpWorld world,
                       const SpCapsule *shape,
                       SpVec3 direction,
                       float reach,
                       SpPurpose purpose,
                       SpHit *hit,
                       size_t size);

/// Finds the nearest surface within `reach` of a shape, or the one that is deepest in it. The world's thread.
SpResult sp_world_nearest(SpWorld world,
                          const SpCapsule *shape,
                          float reach,
                          SpPurpose purpose,
                          SpHit *hit,
                          size_t size);

// =====================================================================================================================
// Vaulting over the host's own colliders
//
// A vaulter is for a game that keeps its own character controller and its own physics. It asks about the world through
// callbacks, so nothing has to be copied into Setpiece. While a vault lasts, turn your controller off and put the body
// at the pose's root. A vaulter is for one thread at a time.

/// Why there is no vault or mantle, in the order that they are looked for.
typedef enum {
    /// There is one.
    SP_REFUSAL_NONE,
    /// Nothing that may be vaulted is within reach.
    SP_REFUSAL_NO_OBSTACLE,
    /// It is met too much from the side.
    SP_REFUSAL_BAD_ANGLE,
    SP_REFUSAL_TOO_HIGH,
    SP_REFUSAL_TOO_LOW,
    SP_REFUSAL_TOO_THICK,
    /// Its top has no place for the hand.
    SP_REFUSAL_NO_HANDHOLD,
    /// There is no floor beyond it, or none on top of it to mantle onto.
    SP_REFUSAL_NO_LANDING,
    /// The capsule does not fit there.
    SP_REFUSAL_NO_ROOM,
    /// Something is in the way of the body.
    SP_REFUSAL_PATH_BLOCKED,
} SpRefusal;

/// What a vaulter asks of the host.
typedef struct {
    /// A surface to pass through, or zero. Always pass through the vaulter's own collider too.
    uint64_t ignored_surface;
    /// Its radius may be zero, for a ray.
    SpCapsule shape;
    /// For a cast, the way to move the shape. Its length is 1.
    SpVec3 direction;
    /// For a cast, how far to move it.
    float reach;
    SpPurpose purpose;
} SpQuery;

/// What the host's cast met. It comes zeroed.
typedef struct {
    /// Any number but zero by which the host knows the collider, such as its instance id.
    uint64_t surface;
    /// How far the shape travelled.
    float distance;
    /// The point on the surface.
    SpVec3 point;
    /// From there towards the shape.
    SpVec3 normal;
    /// How that point is moving.
    SpVec3 velocity;
} SpQueryHit;

/// The host's physics. Each callback runs on the thread of the call that needs it, before that call returns, and must
/// not throw or jump out. Start from a zeroed struct.
typedef struct {
    /// Passed to each callback. It must last as long as the vaulter.
    void *user;
    /// Fills in the first surface that the shape meets as it moves, and returns whether there is one. A surface that
    /// the shape already touches is met only by moving farther in.
    bool (*cast)(void *user, const SpQuery *query, SpQueryHit *hit);
    /// Returns whether any surface is in the shape.
    bool (*overlaps)(void *user, const SpQuery *query);
    /// Fills in where a surface is now, and returns false if it is gone. It may be null where nothing moves.
    bool (*locate)(void *user, uint64_t surface, SpTransform *transform);
} SpCallbacks;

/// Someone who wants to vault. Zero it, and set what you know.
typedef struct {
    SpVec3 feet;
    SpVec3 facing;
    /// The way that they are steering. With none it is the way that they face.
    SpVec3 direction;
    SpVec3 velocity;
    /// How far they are crouching below their full height.
    float ducked;
    /// If they are in the air, how far they have risen over the floor that they left.
    float risen;
    bool is_airborne;
} SpApproach;

/// Where someone is in a vault or a mantle.
typedef struct {
    /// The model's origin. It may be under the obstacle's top, since the legs are tucked up. When a vaulter's vault
    /// has just ended, it is where the feet are.
    SpVec3 root;
    SpVec3 facing;
    /// Where a first-person camera goes.
    SpVec3 eyes;
    /// Where each wrist goes, for the host's IK.
    SpVec3 left_wrist;
    SpVec3 right_wrist;
    /// How much each wrist is there, from 0 to 1.
    float left_weight;
    float right_weight;
    /// When a vaulter's vault has just ended, the velocity to go on with.
    SpVec3 velocity;
    /// Whether a vault or a mantle is under way.
    bool is_vaulting;
    bool is_mantle;
    /// Whether a vaulter's vault has ended in this step.
    bool has_ended;
    /// Whether it ended early, because something got in the way or the obstacle went.
    bool was_blocked;
} SpVaultPose;

/// Makes a vaulter. `size` is that of the callbacks.
///
/// You own it, and end it with `sp_vaulter_destroy`. Any thread.
SpResult sp_vaulter_create(SpContext context,
                           const SpVaultDef *def,
                           const SpCallbacks *callbacks,
                           size_t size,
                           SpVaulter *vaulter);

/// Looks for a way over whatever is ahead, or else onto it, and begins it. `refusal` says why there is none, which is
/// no error. It is an error while a vault is under way. The vaulter's thread.
SpResult sp_vaulter_try(SpVaulter vaulter, const SpApproach *approach, size_t size, SpRefusal *refusal);

/// Moves a vault on by some seconds, from 0 to 1. With none under way, the pose is all zero. The vaulter's thread.
SpResult sp_vaulter_step(SpVaulter vaulter, float seconds, SpVaultPose *pose, size_t size);

/// Drops any vault that is under way, as when the player dies or is teleported. The vaulter's thread.
SpResult sp_vaulter_cancel(SpVaulter vaulter);

/// Ends a vaulter. Any thread.
SpResult sp_vaulter_destroy(SpVaulter vaulter);

// =====================================================================================================================
// Players
//
// A player walks, runs, crouches, jumps, swims, climbs, vaults and mantles, rides lifts, and sets off the level's things.
// Players do not block each other.

/// What holds a player up.
typedef enum {
    SP_STANCE_GROUNDED,
    /// A slope that is too steep.
    SP_STANCE_SLIDING,
    SP_STANCE_AIRBORNE,
    SP_STANCE_SWIMMING,
    /// A ladder.
    SP_STANCE_CLIMBING,
    /// A vault or a mantle.
    SP_STANCE_VAULTING,
} SpStance;

/// What a player is asked to do. Zero it, and set what you need.
typedef struct {
    /// Which way to go, in the world. A length of 1 is full speed, and its upward part is ignored.
    SpVec3 walk;
    /// Which way to face, as in first person. With none they turn to where they are going.
    SpVec3 face;
    /// Which way their camera looks, which a stalking crawler avoids. With none it is the way that they face.
    SpVec3 look;
    /// Where a shot begins.
    SpVec3 shot_from;
    /// Unless it is zero, a shot goes this way in the next step, and sets off the first thing that it hits if that is
    /// shootable.
    SpVec3 shot_direction;
    /// The index of the monster that they fight.
    uint32_t monster;
    /// Whether they defeat that monster in the next step, if it is awake.
    bool fights;
    /// Held.
    bool run;
    /// Held. A swimmer dives.
    bool crouch;
    /// Held: each press is one jump or vault, even if it comes and goes between two steps. A swimmer rises.
    bool jump;
} SpPlayerInput;

/// Where a player is.
typedef struct {
    /// The body that they stand on, or zero.
    SpBody ground_body;
    /// The level's thing that they stand on, or `SP_NONE`.
    uint32_t ground_thing;
    /// The origin of their model.
    SpVec3 feet;
    SpVec3 facing;
    /// Where a first-person camera goes.
    SpVec3 eyes;
    /// Their own velocity, without that of what carries them.
    SpVec3 velocity;
    /// Their height now, which is less while they crouch.
    float height;
    /// The depth of any water over their feet.
    float water_depth;
    /// The sum of the radians that floors have turned them about the up axis. Turn the camera as this changes.
    float turned;
    SpStance stance;
    /// Whether a ladder is within their reach.
    bool is_at_ladder;
} SpPlayerState;

/// Adds a player to a world. They find the floor in their first step.
///
/// The world owns them, and `sp_player_destroy` ends them sooner. The world's thread.
SpResult sp_player_create(SpWorld world, const SpPlayerDef *def, SpPlayer *player);

/// Changes what a player can do, as for a power-up. They stay where they are, and a vault that was tuned goes back to
/// the def's. The world's thread.
SpResult sp_player_set_def(SpPlayer player, const SpPlayerDef *def);

/// Tunes a player's vault and mantle. The world's thread.
SpResult sp_player_set_vault(SpPlayer player, const SpVaultDef *def);

/// Sets what a player does from the next step on. A shot or a fight happens once. The world's thread.
SpResult sp_player_set_input(SpPlayer player, const SpPlayerInput *input, size_t size);

/// Gives where a player is to be drawn. `share` is how much of the time from the last step to the next has gone, from
/// 0 to 1, and blends the last two steps. With 1 it is exactly where the last step left them. The world's thread.
SpResult sp_player_get_state(SpPlayer player, float share, SpPlayerState *state, size_t size);

/// Gives a player's pose in a vault, blended in the same way. It is all zero when they are in none.
///
/// The world's thread.
SpResult sp_player_get_vault_pose(SpPlayer player, float share, SpVaultPose *pose, size_t size);

/// Puts a player somewhere else, at rest. With no facing they keep the one that they have. The world's thread.
SpResult sp_player_place(SpPlayer player, SpVec3 feet, SpVec3 facing);

/// Throws a player at a velocity, as a jump pad or a blast does. The world's thread.
SpResult sp_player_launch(SpPlayer player, SpVec3 velocity);

/// Gives how many of an item a player has. A key goes by its name, and a pickup by its class. The world's thread.
SpResult sp_player_get_item(SpPlayer player, const char *item, uint32_t *amount);

/// Sets how many of an item a player has. The world's thread.
SpResult sp_player_set_item(SpPlayer player, const char *item, uint32_t amount);

/// Takes a player out of their world. The world's thread.
SpResult sp_player_destroy(SpPlayer player);

// =====================================================================================================================
// What a crawler is like

/// The size, gait and temper of a crawler, and where it is let go.
typedef struct {
    /// Set by `sp_crawler_def_init`.
    size_t size;
    /// Decides where it roams.
    uint64_t seed;
    /// A point on a floor, by any surface, or in the air.
    SpVec3 position;
    /// Two opposite corners of a box that it finds its way inside. While they are equal, it goes anywhere.
    SpVec3 territory_min;
    SpVec3 territory_max;
    /// Multiplies its body, legs, stride, leap and pounce, and leaves its speeds and senses alone. At 1 its ball is
    /// 0.8 m wide and its legs span 2 m. From 0.05 to 25.
    float scale;
    /// 0.01 to 50 m/s, as `chase_speed` and `stalk_speed` are.
    float roam_speed;
    /// When it chases, is lured or flees.
    float chase_speed;
    /// How quickly its speed follows its wish, 1 to 100 a second.
    float agility;
    /// How quickly it turns, 1 to 100 a second.
    float turn_rate;
    /// How it falls with nothing in reach, 0 to 200 m/s/s.
    float gravity;
    /// The chance that it stops for a moment at each crumb while it roams, 0 to 1.
    float hesitation;
    /// Seconds that a slow step takes, 0.02 to 2.
    float step_time;
    /// 0 to 1,000 m.
    float sight_range;
    /// Radians from the middle of its cone of sight to the edge, 0.01 to 1.5.
    float sight_angle;
    /// Seconds that prey must be out of sight to be lost, 0 to 60.
    float memory;
    /// Seconds that it searches where it lost its prey, 0 to 600.
    float search_time;
    /// How far off its prey is when its closeness falls to zero, 0.1 to 1,000 m.
    float closeness_range;
    /// Lower it to give the player longer to notice.
    float stalk_speed;
    /// Watched from farther than this, it freezes. Watched from nearer, it charges.
    float stalk_freeze_distance;
    /// Radians from the middle of a player's view within which it counts as watched, 0 to 3.
    float stalk_watch_angle;
    /// Seconds of being stared at after which it charges anyway, 0 to 3,600.
    float stalk_patience;
    /// How much it prefers ceilings and cover, 0 to 20. At 0 it takes the shortest way.
    float stalk_stealth;
    /// Seconds that prey must be out of sight to be lost while it stalks, 0 to 60.
    float stalk_memory;
    /// Its longest leap between surfaces. Lower it to keep a place beyond a gap safe.
    float leap_range;
    /// 0.1 to 100 m/s, as `pounce_speed` is.
    float leap_speed;
    /// Seconds that it crouches before a leap, 0 to 10.
    float leap_crouch_time;
    /// Its longest pounce.
    float pounce_range;
    /// Seconds that it rears before a pounce, 0 to 10. Its aim is fixed meanwhile, so more is easier to dodge.
    float pounce_rear_time;
    float pounce_speed;
    /// Seconds that it lies still after a miss, 0 to 60.
    float pounce_recovery_time;
    /// Multiplies the range of every noise, 0 to 100.
    float hearing_keenness;
    /// The share of a noise's range that is left behind a wall, 0 to 1.
    float hearing_through_walls;
    /// Seconds that it listens before it goes to look, 0 to 10.
    float hearing_listen_time;
    /// Whether it creeps up on prey that is far off. If not, it takes the shortest way.
    bool stalks;
    bool leaps;
    /// If not, it runs up and touches its prey.
    bool pounces;
    bool hears;
} SpCrawlerDef;

/// One leg. Its places are measured from the crawler's centre, in the context's unit, with x to the crawler's right,
/// y away from its surface and z forward, whatever the context's axes are.
typedef struct {
    /// Where it joins the body.
    SpVec3 hip;
    /// Where its foot rests. Only x and z count.
    SpVec3 foot;
    /// From hip to foot when it is straight.
    float length;
} SpLeg;

/// Fills a def with the built-in creature, at the origin. Any thread.
SpResult sp_crawler_def_init(SpContext context, SpCrawlerDef *def, size_t size);

// =====================================================================================================================
// Crawlers
//
// A crawler roams over floors, walls and ceilings, and hunts the world's players. `sp_world_step` moves them all, and
// `sp_world_get_crawlers` reads them all. The host draws a body at each one's centre, and bends its legs to its feet.

/// What a crawler is about.
typedef enum {
    SP_MOOD_ROAM,
    /// Going where it was lured.
    SP_MOOD_LURED,
    /// After prey that it sees.
    SP_MOOD_CHASE,
    /// Going to where it last saw its prey.
    SP_MOOD_TRACK,
    /// Casting about there.
    SP_MOOD_SEARCH,
    /// Leaving a place that it was driven from.
    SP_MOOD_FLEE,
    /// Going to where it heard a noise.
    SP_MOOD_INVESTIGATE,
} SpMood;

/// What a crawler's body is doing, to choose a pose or a sound by.
typedef enum {
    SP_POSTURE_CRAWL,
    /// It creeps low.
    SP_POSTURE_STALK,
    /// It lies flat and still, because it is watched.
    SP_POSTURE_FREEZE,
    /// It stands tall, and turns to a noise.
    SP_POSTURE_LISTEN,
    /// It gathers itself for a leap.
    SP_POSTURE_CROUCH,
    SP_POSTURE_LEAP,
    /// It stands on its hind legs, and is about to pounce.
    SP_POSTURE_REAR,
    SP_POSTURE_POUNCE,
    /// It lies sprawled after a miss.
    SP_POSTURE_RECOVER,
} SpPosture;

/// A crawler as it is now.
typedef struct {
    SpCrawler crawler;
    /// Where its body is drawn, which its posture lifts or lowers.
    SpVec3 position;
    /// The way that its body faces. With `up`, it gives the body's rotation.
    SpVec3 forward;
    /// Away from its surface.
    SpVec3 up;
    /// Over the surface that it rides.
    SpVec3 velocity;
    /// The tip of its cone of sight.
    SpVec3 eye;
    /// Along the middle of that cone.
    SpVec3 sight;
    /// From 0 with no prey in range to 1 when they touch, whatever walls lie between. Use it for music or a heartbeat.
    float closeness;
    SpMood mood;
    SpPosture posture;
    bool sees_prey;
    /// Whether it has nothing in reach.
    bool is_falling;
} SpCrawlerState;

/// The end of one of a crawler's legs.
typedef struct {
    /// Where its leg joins the body.
    SpVec3 hip;
    SpVec3 position;
    /// Out of the surface that it stands on, or is making for.
    SpVec3 normal;
    /// Whether it bears weight.
    bool is_planted;
} SpFoot;

/// Lets a crawler go in a world. It is an error if it does not fit there.
///
/// The world owns it, and `sp_crawler_destroy` ends it sooner. The world's thread.
SpResult sp_crawler_create(SpWorld world, const SpCrawlerDef *def, SpCrawler *crawler);

/// Gives a crawler the legs of your own model, up to 64 of them, in place of the built-in five. The world's thread.
SpResult sp_crawler_set_legs(SpCrawler crawler, const SpLeg *legs, size_t leg_count);

/// Sends a crawler to a point, to search there. It does not leave a chase or a flight for that. The world's thread.
SpResult sp_crawler_lure(SpCrawler crawler, SpVec3 point);

/// Keeps a crawler a radius from a point for up to an hour, as a flare does. If it is nearer, it flees.
///
/// The world's thread.
SpResult sp_crawler_drive_away(SpCrawler crawler, SpVec3 point, float radius, float seconds);

/// Lets a crawler go again somewhere else, in the same mood. It is an error if it does not fit there.
///
/// The world's thread.
SpResult sp_crawler_place(SpCrawler crawler, SpVec3 position);

/// Reports a noise that carries so far through open air. Each crawler that hears it goes to look.
///
/// The world's thread.
SpResult sp_world_make_noise(SpWorld world, SpVec3 position, float range);

/// The world's thread.
SpResult sp_crawler_get_state(SpCrawler crawler, SpCrawlerState *state, size_t size);

/// Copies out the state of every crawler, in the order that they were made. The world's thread.
SpResult sp_world_get_crawlers(SpWorld world, SpCrawlerState *states, size_t item_size, size_t capacity, size_t *count);

/// Copies out a foot for each of a crawler's legs. There are none until its first step. The world's thread.
SpResult sp_crawler_get_feet(SpCrawler crawler, SpFoot *feet, size_t item_size, size_t capacity, size_t *count);

/// Takes a crawler out of its world. The world's thread.
SpResult sp_crawler_destroy(SpCrawler crawler);

// =====================================================================================================================
// Gaze
//
// A gaze notices when the world's camera looks at something, and when it has done so for long enough to show intent.
// Nothing is noticed until the camera has been set.

/// The player's camera.
typedef struct {
    SpVec3 position;
    SpVec3 forward;
    /// Towards the top of the screen.
    SpVec3 up;
    /// Radians from the bottom of the screen to the top.
    float field_of_view;
    /// The screen's width over its height.
    float aspect;
} SpCamera;

/// Something to look at, and what counts as looking at it.
typedef struct {
    /// Set by `sp_gaze_def_init`.
    size_t size;
    /// The target's own body, which does not hide it, or zero.
    SpBody body;
    /// The level's thing that it is, which does not hide it either, or `SP_NONE`.
    uint32_t thing;
    SpTransform transform;
    /// The sides of the box around the target. The target is the egg that fills that box.
    SpVec3 extent;
    /// How far from the middle of the screen some of it must be: 0 is the middle, and 1 the left and right edges.
    float half_width;
    /// The same, where 1 is the top and bottom edges.
    float half_height;
    /// How near it must be.
    float range;
    /// Seconds of looking that show intent, 0 to 600.
    float dwell;
} SpGazeDef;

/// Says where the camera is. Call it before each step. The world's thread.
SpResult sp_world_set_camera(SpWorld world, const SpCamera *camera, size_t size);

/// Fills a def with its defaults: a ball half a metre wide, at the origin. Any thread.
SpResult sp_gaze_def_init(SpContext context, SpGazeDef *def, size_t size);

/// Adds a gaze to a world.
///
/// The world owns it, and `sp_gaze_destroy` ends it sooner. The world's thread.
SpResult sp_gaze_create(SpWorld world, const SpGazeDef *def, SpGaze *gaze);

/// Moves a gaze's target. The world's thread.
SpResult sp_gaze_place(SpGaze gaze, const SpTransform *transform);

/// Turns a gaze off, which ends any look at it, or on again. The world's thread.
SpResult sp_gaze_set_enabled(SpGaze gaze, bool is_enabled);

/// Gives how much of the dwell has gone, from 0 to 1, to draw a ring by. The world's thread.
SpResult sp_gaze_get_progress(SpGaze gaze, float *progress);

/// Takes a gaze out of its world. The world's thread.
SpResult sp_gaze_destroy(SpGaze gaze);

// =====================================================================================================================
// Assemblies
//
// An assembly scatters a model's loose parts beside it. The player picks a part and then a slot, the model turns to face
// the part, and the part flies there by a way that misses the model. A slot has the index of the part that was modelled
// in it, and parts that are alike fit each other's slots. The host finds what the pointer is on, and draws the parts.

/// Where a model stands, and the feel of a part's flight.
typedef struct {
    /// Set by `sp_assembly_def_init`.
    size_t size;
    /// Decides where the parts lie.
    uint64_t seed;
    /// The middle of the turntable, level with the bench that the parts lie on. Its scale is not used.
    SpTransform base;
    /// How quickly a spin dies away, 0.1 to 100 a second.
    float friction;
    /// Radians that a slot may face away from its part before the model turns to it, 0 to pi.
    float turn_angle;
    /// Seconds that that turn takes, 0.01 to 10.
    float turn_time;
    /// Seconds that a flight takes, 0.01 to 10.
    float flight_time;
    /// Seconds into the flight at which its sound is due.
    float sound_delay;
} SpAssemblyDef;

/// One loose part.
typedef struct {
    /// Its geometry, in its own frame.
    SpShape shape;
    /// Parts are alike if their shapes are and this is too. Use a hash of the material, or zero.
    uint64_t look;
    /// Where it is in the finished model, measured from the base.
    SpTransform slot;
} SpPart;

/// A part as it is now.
typedef struct {
    /// Where to draw it, in the world. Keep the scale that its slot has.
    SpTransform transform;
    /// Where the slot with its index is now, in the world.
    SpTransform slot_transform;
    /// The slot that it is in, or `SP_NONE` while it is loose.
    uint32_t slot;
    /// Whether it is selected, or on its way.
    bool is_selected;
    /// Whether the scatter found no room for it, so that it lies across another.
    bool is_crowded;
} SpPartState;

/// Fills a def with its defaults. Any thread.
SpResult sp_assembly_def_init(SpAssemblyDef *def, size_t size);

/// Adds an assembly to a world, with its parts scattered to each side of it. `body` is what is not loose, in the base's
/// frame, and may be zero.
///
/// The world owns it, and `sp_assembly_destroy` ends it sooner. The world's thread.
SpResult sp_assembly_create(SpWorld world,
                            const SpAssemblyDef *def,
                            SpShape body,
                            const SpPart *parts,
                            size_t item_size,
                            size_t part_count,
                            SpAssembly *assembly);

/// Selects a loose part in the next step, as a click on it would, or lets go of it if it is selected. It does nothing
/// while another is on its way. The world's thread.
SpResult sp_assembly_pick_part(SpAssembly assembly, uint32_t part);

/// Sends the selected part to an empty slot in the next step, if it fits there. The world's thread.
SpResult sp_assembly_pick_slot(SpAssembly assembly, uint32_t slot);

/// Turns the model about the up axis at so many radians a second, until this is set to zero. The world's thread.
SpResult sp_assembly_set_spin(SpAssembly assembly, float spin);

/// Gives where to draw what is not loose: the base, as it is turned now. The world's thread.
SpResult sp_assembly_get_transform(SpAssembly assembly, SpTransform *transform);

/// Copies out the state of every part. The world's thread.
SpResult sp_assembly_get_parts(SpAssembly assembly,
                               SpPartState *states,
                               size_t item_size,
                               size_t capacity,
                               size_t *count);

/// Takes an assembly out of its world. The world's thread.
SpResult sp_assembly_destroy(SpAssembly assembly);

// =====================================================================================================================
// Events
//
// Each step of a world leaves a list of what happened, which lasts until the next. Pass over any kind that you do not
// know, since a later release may add more.

/// What happened. Each comment names the fields of the event that go with it.
typedef enum {
    /// `thing` was opened, pressed, entered, taken, read or defeated, by `player` unless a signal or a script did it.
    SP_EVENT_KIND_SET_OFF,
    /// `player` came to `thing` without its key.
    SP_EVENT_KIND_LOCKED,
    /// `thing` was fired by the thing `index`.
    SP_EVENT_KIND_FIRED,
    /// `thing` was removed by the thing `index`.
    SP_EVENT_KIND_REMOVED,
    /// The door, lift or train `thing` left a stop.
    SP_EVENT_KIND_DEPARTED,
    /// It came to rest at the stop `index`.
    SP_EVENT_KIND_STOPPED,
    /// The jump pad `thing` threw `player` at the velocity `vector`.
    SP_EVENT_KIND_THREW,
    /// `thing` did `player` the damage `amount` in this step.
    SP_EVENT_KIND_HURT,
    /// `thing` burnt or crushed `player`. What comes of that is up to the game.
    SP_EVENT_KIND_KILLED,
    /// `player` jumped.
    SP_EVENT_KIND_JUMPED,
    /// `player` landed at the speed `amount`.
    SP_EVENT_KIND_LANDED,
    /// `player` was sent to `position`, facing along `vector`. Turn the camera to match.
    SP_EVENT_KIND_TELEPORTED,
    /// `thing` or `body` began to crush `player`.
    SP_EVENT_KIND_CRUSHED,
    /// `player` ran into `body`, closing on it at the velocity `vector`.
    SP_EVENT_KIND_SHOVED,
    /// `player` began to vault over `thing`, `body` or the level, with a hand at `position`.
    SP_EVENT_KIND_VAULT_BEGAN,
    /// The same for a mantle.
    SP_EVENT_KIND_MANTLE_BEGAN,
    /// `player` jumped and did not vault, for the reason `refusal`.
    SP_EVENT_KIND_VAULT_REFUSED,
    /// `player` came out of a vault or a mantle, at the velocity `vector`.
    SP_EVENT_KIND_VAULT_ENDED,
    /// The same, where something cut it short.
    SP_EVENT_KIND_VAULT_BLOCKED,
    /// `crawler` began to chase `player`.
    SP_EVENT_KIND_CRAWLER_SPOTTED,
    /// It lost sight of `player`, or was driven off.
    SP_EVENT_KIND_CRAWLER_LOST,
    /// It began to creep up on `player`.
    SP_EVENT_KIND_CRAWLER_STALKED,
    /// It stopped dead, because it is watched.
    SP_EVENT_KIND_CRAWLER_FROZE,
    /// It gave up its stalk, and comes at `player` by the shortest way.
    SP_EVENT_KIND_CRAWLER_CHARGED,
    /// It took aim at `player`. A catch or a miss follows.
    SP_EVENT_KIND_CRAWLER_REARED,
    /// It sprang at `player`.
    SP_EVENT_KIND_CRAWLER_POUNCED,
    /// Its pounce failed, or was called off.
    SP_EVENT_KIND_CRAWLER_MISSED,
    /// It touched `player`. That happens again only once they have parted.
    SP_EVENT_KIND_CRAWLER_CAUGHT,
    /// It heard a noise, and goes to look.
    SP_EVENT_KIND_CRAWLER_HEARD,
    /// It got to where it was lured.
    SP_EVENT_KIND_CRAWLER_ARRIVED,
    /// No way leads to where it was lured, and it has gone as near as it can.
    SP_EVENT_KIND_CRAWLER_NO_WAY,
    /// It took off for another surface.
    SP_EVENT_KIND_CRAWLER_LEAPT,
    /// It took hold at the end of a leap.
    SP_EVENT_KIND_CRAWLER_LANDED,
    /// It had nothing in reach, and fell.
    SP_EVENT_KIND_CRAWLER_FELL,
    /// It took hold again.
    SP_EVENT_KIND_CRAWLER_GRIPPED,
    /// One of its feet came down.
    SP_EVENT_KIND_CRAWLER_FOOTFALL,
    /// The camera came to `gaze`.
    SP_EVENT_KIND_GAZE_BEGAN,
    /// It stayed for the whole dwell. That happens again only once it has left.
    SP_EVENT_KIND_GAZE_DWELT,
    /// It left, or the gaze was turned off.
    SP_EVENT_KIND_GAZE_ENDED,
    /// `part` of `assembly` was selected.
    SP_EVENT_KIND_PART_SELECTED,
    /// It no longer is.
    SP_EVENT_KIND_PART_DESELECTED,
    /// It does not fit the slot `index`.
    SP_EVENT_KIND_PART_REFUSED,
    /// It is time for the sound of its flight.
    SP_EVENT_KIND_PART_SOUND,
    /// It is in the slot `index`.
    SP_EVENT_KIND_PART_PLACED,
    /// Every part of `assembly` is in a slot.
    SP_EVENT_KIND_ASSEMBLY_FINISHED,
} SpEventKind;

/// Something that happened. A handle that its kind does not use is zero, and an index is `SP_NONE`.
typedef struct {
    SpPlayer player;
    SpCrawler crawler;
    SpBody body;
    SpGaze gaze;
    SpAssembly assembly;
    SpEventKind kind;
    uint32_t thing;
    uint32_t part;
    uint32_t index;
    SpRefusal refusal;
    float amount;
    /// Where the thing, the player's feet or the crawler is, unless its kind says otherwise: a place for its sound.
    SpVec3 position;
    SpVec3 vector;
} SpEvent;

/// Copies out what happened in the last step. The world's thread.
SpResult sp_world_get_events(SpWorld world, SpEvent *events, size_t item_size, size_t capacity, size_t *count);

// =====================================================================================================================
// The audit
//
// An audit finds the route through a level, has a bot play it, follows the ammo along it, and lists what a designer
// should look at. It never changes. Its texts give lengths in metres with Y up, as the `setpiece` command does.

/// The bot plays at this many steps a second.
#define SP_BOT_STEPS_PER_SECOND 64

/// The sorts of finding.
typedef enum {
    /// A kind that this header has no name for.
    SP_FINDING_KIND_OTHER,
    /// A long way with a weapon and no supply for it.
    SP_FINDING_KIND_DRY_SPELL,
    /// Monsters that there is no ammo for.
    SP_FINDING_KIND_STARVED,
    /// A large fight with no ammo near it or after it.
    SP_FINDING_KIND_NO_RESUPPLY,
    /// A thing that no way leads to.
    SP_FINDING_KIND_UNREACHABLE,
    /// A way to be unable to finish.
    SP_FINDING_KIND_SOFT_LOCK,
    /// A node that an engine will warp.
    SP_FINDING_KIND_SHEAR,
    /// A route that the bot could not finish.
    SP_FINDING_KIND_UNPLAYED,
    /// A place from which the player can neither finish nor die.
    SP_FINDING_KIND_TRAP,
    /// A target that matches nothing, a door that nothing opens, or a key that opens nothing.
    SP_FINDING_KIND_WIRING,
} SpFindingKind;

/// The verdict on a level.
typedef struct {
    /// What was skipped or guessed, one to a line. The audit owns the text.
    const char *warnings;
    /// Where the bot's feet began.
    SpVec3 start;
    float route_length;
    /// How many steps the bot played. It is zero when there was no route to play.
    uint32_t step_count;
    uint32_t pickup_count;
    uint32_t reachable_pickup_count;
    /// Whether a route leads to an exit.
    bool is_completable;
    /// Whether the bot got from the start to an exit with a player's inputs alone.
    bool was_played;
} SpAuditInfo;

/// Something that a designer should look at. The audit owns the texts.
typedef struct {
    /// What is wrong, in words.
    const char *message;
    /// The ammo, class, key or node that it concerns.
    const char *about;
    /// The things and meshes that it comes of, one to a line, each with its line or its node's path.
    const char *causes;
    SpFindingKind kind;
    SpVec3 position;
    /// Whether the rules list it as accepted.
    bool is_accepted;
} SpFinding;

/// Audits a level by the rules that it was read with, on every core.
///
/// You own the audit, and end it with `sp_audit_destroy`. Any thread.
SpResult sp_audit_run(SpLevel level, SpAudit *audit);

/// Any thread.
SpResult sp_audit_get_info(SpAudit audit, SpAuditInfo *info, size_t size);

/// Copies out the findings, in the order that the route meets them. Any thread.
SpResult sp_audit_get_findings(SpAudit audit, SpFinding *findings, size_t item_size, size_t capacity, size_t *count);

/// Copies out the corners of the route, at the feet. Where no exit can be reached, it is the way to every pickup.
///
/// Any thread.
SpResult sp_audit_get_route(SpAudit audit, SpVec3 *points, size_t capacity, size_t *count);

/// Gives what the bot did in one of its steps, to play the route again with the level's own player. `feet` is where
/// that player is now: if it is off the bot's track, the input leans back towards it. Any thread.
SpResult sp_audit_get_input(SpAudit audit, uint32_t step, SpVec3 feet, SpPlayerInput *input, size_t size);

/// Writes an HTML page with the map, the route, a chart of the ammo, and the findings. It replaces any file that is
/// at the path. Any thread.
SpResult sp_audit_write_report(SpAudit audit, const char *path);

/// Ends an audit. Any thread.
SpResult sp_audit_destroy(SpAudit audit);

#ifdef __cplusplus
}
#endif

#endif
