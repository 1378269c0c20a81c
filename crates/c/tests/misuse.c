// Makes calls in a random order, with arguments that are often wrong. None may crash, leak or report a fault of the
// library's own, and each that fails must say which call it was.
//
// Usage: misuse SEED CALLS. It fails too if some call never worked, since that would prove nothing of it.

#include "harness.h"

enum Sort { CONTEXT, SHAPE, SCENE, LEVEL, MAP, FOG, AUDIT, WORLD, BODY, PLAYER, CRAWLER, GAZE, ASSEMBLY, VAULTER, SORTS };

// How many handles of each sort are remembered, live or stale.
#define SLOTS 3
#define MOST_KINDS_OF_CALL 160

static uint64_t dice;
static uint64_t handles[SORTS][SLOTS];

static uint32_t roll(uint32_t sides) {
    dice = dice * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(dice >> 33) % sides;
}

static bool is_wrong(void) { return roll(16) == 0; }

static float wrong_number(void) {
    const float numbers[] = {NAN, INFINITY, -INFINITY, 0, -1, 1e-30f, 1e30f, 9e5f, -9e5f};
    return numbers[roll(COUNT(numbers))];
}

static float number(float least, float most) {
    return is_wrong() ? wrong_number() : least + (most - least) * (float)roll(1001) / 1000;
}

static SpVec3 any_point(void) {
    SpVec3 position = {(float)roll(80) / 10, (float)roll(20) / 10, (float)roll(80) / 10};
    if (is_wrong()) {
        position.y = wrong_number();
    }
    return position;
}

static SpVec3 any_way(void) { return minus(any_point(), vec(4, 1, 4)); }
static SpCapsule any_capsule(void) { return (SpCapsule){any_point(), any_point(), number(0, 1)}; }
static uint32_t any_index(void) { return is_wrong() ? SP_NONE - roll(2) : roll(4); }

static SpTransform any_transform(void) {
    return (SpTransform){any_point(), {0, number(-1, 1), 0, 1}, {1, number(0.5f, 2), 1}};
}

static const char *any_text(void) {
    const char *texts[] = {"red", "Gate", "", "\xff\xfe", "<b>%s</b>\n", NULL};
    return texts[roll(COUNT(texts))];
}

static uint64_t any_id(enum Sort sort) {
    if (!is_wrong()) {
        return handles[sort][roll(SLOTS)];
    }
    const uint64_t ids[] = {0, UINT64_MAX, dice, handles[roll(SORTS)][roll(SLOTS)], handles[sort][0] + 1};
    return ids[roll(COUNT(ids))];
}

#define ANY(Type, sort) ((Type){any_id(sort)})
#define MAYBE(pointer) (is_wrong() ? NULL : (pointer))
// A size that is wrong, but never more than the memory that is there: `room` is larger than any struct.
#define SIZE(Type) (is_wrong() ? roll(sizeof(Type) + 9) : sizeof(Type))

// Room for whatever a call fills in, and for a def that says it is larger than it is.
static union {
    uint64_t id;
    uint8_t bytes[1 << 20];
} room;
static size_t count;
#define OUT MAYBE((void *)&room)
#define ARRAY OUT, (is_wrong() ? roll(2) : 2000), MAYBE(&count)
#define SIZED_ARRAY(Type) OUT, SIZE(Type), (is_wrong() ? roll(2) : 2000), MAYBE(&count)

static struct {
    const char *name;
    int successes;
} tally[MOST_KINDS_OF_CALL];

static bool record(const char *name, SpResult result) {
    size_t index = 0;
    while (tally[index].name != NULL && strcmp(tally[index].name, name) != 0) {
        index++;
    }
    tally[index].name = name;
    tally[index].successes += result == SP_RESULT_OK;
    CHECK(result != SP_RESULT_INTERNAL && result != SP_RESULT_BUSY);
    CHECK(result == SP_RESULT_OK || strncmp(sp_last_error(), name, strlen(name)) == 0);
    return result == SP_RESULT_OK;
}

#define CALL(function, ...) record(#function, function(__VA_ARGS__))

static void destroy(enum Sort sort, uint64_t id) {
    switch (sort) {
        case CONTEXT: CALL(sp_context_destroy, (SpContext){id}); break;
        case SHAPE: CALL(sp_shape_destroy, (SpShape){id}); break;
        case SCENE: CALL(sp_scene_destroy, (SpScene){id}); break;
        case LEVEL: CALL(sp_level_destroy, (SpLevel){id}); break;
        case MAP: CALL(sp_map_destroy, (SpMap){id}); break;
        case FOG: CALL(sp_fog_destroy, (SpFog){id}); break;
        case AUDIT: CALL(sp_audit_destroy, (SpAudit){id}); break;
        case WORLD: CALL(sp_world_destroy, (SpWorld){id}); break;
        case BODY: CALL(sp_body_destroy, (SpBody){id}); break;
        case PLAYER: CALL(sp_player_destroy, (SpPlayer){id}); break;
        case CRAWLER: CALL(sp_crawler_destroy, (SpCrawler){id}); break;
        case GAZE: CALL(sp_gaze_destroy, (SpGaze){id}); break;
        case ASSEMBLY: CALL(sp_assembly_destroy, (SpAssembly){id}); break;
        default: CALL(sp_vaulter_destroy, (SpVaulter){id}); break;
    }
}

// Keeps the handle that a call has just made, in place of an older one.
static void keep(enum Sort sort, bool was_made) {
    if (was_made) {
        uint64_t *slot = &handles[sort][roll(SLOTS)];
        destroy(sort, *slot);
        *slot = room.id;
    }
}

// Defs are passed from here, where a wrong size still has memory behind it.
static union {
    size_t size;
    uint8_t bytes[1024];
    SpContextDef context;
    SpPlayerDef player;
    SpVaultDef vault;
    SpNodeDef node;
    SpLevelDef level;
    SpFogDef fog;
    SpWorldDef world;
    SpBodyDef body;
    SpCrawlerDef crawler;
    SpGazeDef gaze;
    SpAssemblyDef assembly;
} def;

// Passes the def, and sometimes spoils one of its fields first. Its pointers, in its first bytes, are left alone.
static void *spoilt(size_t first_number) {
    if (roll(3) == 0 && def.size > first_number && def.size <= sizeof def) {
        const float wrong = wrong_number();
        memcpy(def.bytes + first_number + roll((uint32_t)(def.size - first_number) / 4) * 4, &wrong, sizeof wrong);
    }
    return MAYBE(&def);
}

#define DEF spoilt(sizeof(size_t))
#define INIT(function, Type) (memset(&def, 0, sizeof def), CALL(function, (Type *)&def, SIZE(Type)))
#define INIT_IN(function, Type) (memset(&def, 0, sizeof def), CALL(function, ANY(SpContext, CONTEXT), (Type *)&def, SIZE(Type)))

// Saves and files that some call made, for another to load, whole or damaged.
static struct {
    uint8_t bytes[1 << 16];
    size_t size;
} saves[SORTS];

static size_t damaged_size(enum Sort sort) {
    if (saves[sort].size > sizeof saves[sort].bytes) {
        saves[sort].size = sizeof saves[sort].bytes;
    }
    if (saves[sort].size > 0 && roll(4) == 0) {
        saves[sort].bytes[roll((uint32_t)saves[sort].size)] = (uint8_t)"0159-e\"{"[roll(8)];
    }
    return is_wrong() ? saves[sort].size / 2 : saves[sort].size;
}

#define SAVE(sort) MAYBE(saves[sort].bytes), sizeof saves[sort].bytes, &saves[sort].size
#define LOAD(sort) MAYBE(saves[sort].bytes), damaged_size(sort)

static void make_shape(void) {
    const SpContext owner = ANY(SpContext, CONTEXT);
    const SpVec3 points[] = {any_point(), any_point(), any_point(), any_point()};
    const uint32_t indices[] = {any_index(), 1, 2, 0, 2, 3};
    switch (roll(6)) {
        case 0: keep(SHAPE, CALL(sp_shape_create_box, owner, any_point(), OUT)); break;
        case 1: keep(SHAPE, CALL(sp_shape_create_ball, owner, number(0.1f, 1), OUT)); break;
        case 2: keep(SHAPE, CALL(sp_shape_create_capsule, owner, number(0.1f, 1), number(0, 2), OUT)); break;
        case 3: keep(SHAPE, CALL(sp_shape_create_cylinder, owner, number(0.1f, 1), number(0, 2), OUT)); break;
        case 4: keep(SHAPE, CALL(sp_shape_create_hull, owner, MAYBE(points), is_wrong() ? SIZE_MAX : roll(5), OUT)); break;
        default: keep(SHAPE, CALL(sp_shape_create_mesh, owner, MAYBE(points), 4, MAYBE(indices), 6 - is_wrong(), OUT));
    }
}

static void add_node(void) {
    const char *properties[] = {
        NULL, "{\"setpiece\": \"start\"}", "{\"setpiece\": \"exit\"}", "{\"setpiece\": \"key\"}",
        "{\"setpiece\": \"door\", \"key\": \"red\"}", "{\"setpiece\": \"lift\", \"move\": [0, 2, 0], \"speed\": 1e300}",
        "{\"setpiece\": \"door\", \"move\": \"up\"}", "{\"setpiece\": 7}", "[]", "{",
    };
    if (INIT(sp_node_def_init, SpNodeDef) && def.size == sizeof(SpNodeDef)) {
        def.node.name = any_text();
        def.node.properties = properties[roll(COUNT(properties))];
        def.node.transform = any_transform();
        def.node.parent = roll(2) ? SP_NONE : any_index();
    }
    CALL(sp_scene_add_node, ANY(SpScene, SCENE), spoilt(offsetof(SpNodeDef, transform)), ANY(SpShape, SHAPE), OUT);
}

static void make_level(void) {
    static SpVec3 start;
    start = any_point();
    if (INIT(sp_level_def_init, SpLevelDef) && is_wrong()) {
        def.level.rules_text = any_text();
        def.level.starts = MAYBE(&start);
        def.level.start_count = 1;
    }
    // Another unit would make a level that is right, and so large that its bake takes seconds.
    const SpLevelDef *given = spoilt(offsetof(SpLevelDef, skill));
    const SpContext owner = ANY(SpContext, CONTEXT);
    const char obj[] = "v 0 0 0\nv 0 0 8\nv 8 0 8\nv 8 0 0\nf 1 2 3 4\n";
    switch (roll(4)) {
        case 0: keep(LEVEL, CALL(sp_level_from_scene, ANY(SpScene, SCENE), given, OUT)); break;
        case 1:
            keep(LEVEL, CALL(sp_level_read_bytes, owner, is_wrong() ? any_text() : "floor.obj",
                             MAYBE((const uint8_t *)obj), roll(2) ? strlen(obj) : roll(sizeof obj), given, OUT));
            break;
        default: keep(LEVEL, CALL(sp_level_read, owner, is_wrong() ? any_text() : FIXTURES "/cell.map", given, OUT));
    }
}

static void use_level(void) {
    const SpLevel level = ANY(SpLevel, LEVEL);
    const SpMap map = ANY(SpMap, MAP);
    const SpAudit audit = ANY(SpAudit, AUDIT);
    switch (roll(16)) {
        case 0: make_level(); break;
        case 1: CALL(sp_level_get_info, level, OUT, SIZE(SpLevelInfo)); break;
        case 2: CALL(sp_level_get_player_def, level, OUT, SIZE(SpPlayerDef)); break;
        case 3: CALL(sp_level_get_things, level, SIZED_ARRAY(SpThing)); break;
        case 4: CALL(sp_level_get_triangles, level, any_index(), ARRAY); break;
        case 5: keep(MAP, CALL(sp_map_bake, level, OUT)); break;
        case 6: CALL(sp_map_save, map, SAVE(MAP)); break;
        case 7: keep(MAP, CALL(sp_map_load, ANY(SpContext, CONTEXT), LOAD(MAP), OUT)); break;
        case 8: CALL(sp_map_get_info, map, OUT, SIZE(SpMapInfo)); break;
        case 9: CALL(sp_map_get_storeys, map, ARRAY); break;
        case 10: keep(AUDIT, CALL(sp_audit_run, level, OUT)); break;
        case 11: CALL(sp_audit_get_info, audit, OUT, SIZE(SpAuditInfo)); break;
        case 12: CALL(sp_audit_get_findings, audit, SIZED_ARRAY(SpFinding)); break;
        case 13: CALL(sp_audit_get_route, audit, ARRAY); break;
        case 14: CALL(sp_audit_get_input, audit, any_index(), any_point(), OUT, SIZE(SpPlayerInput)); break;
        default: CALL(sp_audit_write_report, audit, MAYBE(is_wrong() ? "." : "report.html"));
    }
}

static void use_fog(void) {
    const SpFog fog = ANY(SpFog, FOG);
    switch (roll(16)) {
        case 0: INIT_IN(sp_fog_def_init, SpFogDef); keep(FOG, CALL(sp_fog_create, ANY(SpMap, MAP), DEF, OUT)); break;
        case 1: CALL(sp_fog_step, fog, any_point(), number(0, 0.1f), OUT, SIZE(SpFogUpdate)); break;
        case 2: CALL(sp_fog_teleport, fog); break;
        case 3: CALL(sp_fog_seen_at, fog, any_point(), OUT); break;
        case 4: CALL(sp_fog_get_vertices, fog, ARRAY); break;
        case 5: CALL(sp_fog_get_triangles, fog, ARRAY); break;
        case 6: CALL(sp_fog_get_floors, fog, ARRAY); break;
        case 7: CALL(sp_fog_get_outline, fog, ARRAY); break;
        case 8: CALL(sp_fog_get_values, fog, ARRAY); break;
        case 9: CALL(sp_fog_save, fog, SAVE(FOG)); break;
        case 10: CALL(sp_fog_load, fog, LOAD(FOG)); break;
        case 11: CALL(sp_fog_get_markers, fog, SIZED_ARRAY(SpMarker)); break;
        case 12: CALL(sp_fog_add_marker, fog, any_text(), (SpMarkerKind)roll(12), any_point()); break;
        case 13: CALL(sp_fog_grant_marker, fog, any_text()); break;
        case 14: CALL(sp_fog_finish_marker, fog, any_text()); break;
        default: CALL(sp_fog_follow_world, fog, ANY(SpWorld, WORLD));
    }
}

static void use_world(void) {
    const SpWorld world = ANY(SpWorld, WORLD);
    const SpCapsule shape = any_capsule();
    SpCamera camera[2] = {{any_point(), any_way(), any_way(), number(0.5f, 2), number(1, 2)}};
    switch (roll(20)) {
        case 0:
            if (roll(4) == 0) {
                INIT(sp_world_def_init, SpWorldDef);
                keep(WORLD, CALL(sp_world_create, ANY(SpContext, CONTEXT), ANY(SpLevel, LEVEL), DEF, OUT));
            }
            break;
        case 1: CALL(sp_world_get_events, world, SIZED_ARRAY(SpEvent)); break;
        case 2: CALL(sp_world_get_things, world, SIZED_ARRAY(SpThingState)); break;
        case 3: CALL(sp_world_get_crawlers, world, SIZED_ARRAY(SpCrawlerState)); break;
        case 4: CALL(sp_world_set_off_thing, world, any_index()); break;
        case 5: CALL(sp_world_send_thing, world, any_index(), any_index()); break;
        case 6: CALL(sp_world_make_noise, world, any_point(), number(0, 20)); break;
        case 7: CALL(sp_world_set_camera, world, MAYBE(camera), SIZE(SpCamera)); break;
        case 8: CALL(sp_world_cast, world, MAYBE(&shape), any_way(), number(0, 9), (SpPurpose)roll(4), OUT, SIZE(SpHit)); break;
        case 9: CALL(sp_world_nearest, world, MAYBE(&shape), number(0, 9), (SpPurpose)roll(4), OUT, SIZE(SpHit)); break;
        case 10: CALL(sp_world_save, world, SAVE(WORLD)); break;
        case 11: CALL(sp_world_load, world, LOAD(WORLD)); break;
        case 12: CALL(sp_world_lay_crumbs, world); break;
        default: CALL(sp_world_step, world, number(0, 0.05f));
    }
}

static void use_body_or_gaze(void) {
    const SpTransform transform = any_transform();
    switch (roll(8)) {
        case 0:
            INIT(sp_body_def_init, SpBodyDef);
            def.body.transform = transform;
            keep(BODY, CALL(sp_body_create, ANY(SpWorld, WORLD), ANY(SpShape, SHAPE), DEF, OUT));
            break;
        case 1: CALL(sp_body_move, ANY(SpBody, BODY), MAYBE(&transform)); break;
        case 2: CALL(sp_body_place, ANY(SpBody, BODY), MAYBE(&transform)); break;
        case 3: CALL(sp_body_set_layers, ANY(SpBody, BODY), any_index()); break;
        case 4:
            INIT_IN(sp_gaze_def_init, SpGazeDef);
            def.gaze.body.id = roll(2) ? any_id(BODY) : 0;
            keep(GAZE, CALL(sp_gaze_create, ANY(SpWorld, WORLD), DEF, OUT));
            break;
        case 5: CALL(sp_gaze_place, ANY(SpGaze, GAZE), MAYBE(&transform)); break;
        case 6: CALL(sp_gaze_set_enabled, ANY(SpGaze, GAZE), roll(2)); break;
        default: CALL(sp_gaze_get_progress, ANY(SpGaze, GAZE), OUT);
    }
}

static void use_player(void) {
    const SpPlayer player = ANY(SpPlayer, PLAYER);
    SpPlayerInput input[2] = {{any_way(), any_way(), any_way(), any_point(), times(any_way(), (float)roll(2)),
                               any_index(), roll(2), roll(2), roll(2), roll(2)}};
    INIT_IN(sp_player_def_init, SpPlayerDef);
    def.player.feet = any_point();
    def.player.can_vault = true;
    def.player.is_moved_by_host = roll(4) == 0;
    switch (roll(10)) {
        case 0: keep(PLAYER, CALL(sp_player_create, ANY(SpWorld, WORLD), DEF, OUT)); break;
        case 1: CALL(sp_player_set_def, player, DEF); break;
        case 2: INIT_IN(sp_vault_def_init, SpVaultDef); CALL(sp_player_set_vault, player, DEF); break;
        case 3: CALL(sp_player_set_input, player, MAYBE(input), SIZE(SpPlayerInput)); break;
        case 4: CALL(sp_player_get_state, player, number(0, 1), OUT, SIZE(SpPlayerState)); break;
        case 5: CALL(sp_player_get_vault_pose, player, number(0, 1), OUT, SIZE(SpVaultPose)); break;
        case 6: CALL(sp_player_place, player, any_point(), any_way()); break;
        case 7: CALL(sp_player_launch, player, any_way()); break;
        case 8: CALL(sp_player_get_item, player, any_text(), OUT); break;
        default: CALL(sp_player_set_item, player, any_text(), any_index());
    }
}

static void use_crawler(void) {
    const SpCrawler crawler = ANY(SpCrawler, CRAWLER);
    const SpLeg legs[] = {{vec(0, 0, 0), any_way(), number(5, 9)}, {vec(0, 0, 0), any_way(), number(5, 9)}};
    switch (roll(7)) {
        case 0:
            INIT_IN(sp_crawler_def_init, SpCrawlerDef);
            def.crawler.position = any_point();
            // Crumbs are laid over all that it can reach, which may be a box that is 900 km long.
            def.crawler.territory_max = vec(9, 9, 9);
            keep(CRAWLER, CALL(sp_crawler_create, ANY(SpWorld, WORLD), spoilt(offsetof(SpCrawlerDef, scale)), OUT));
            break;
        case 1: CALL(sp_crawler_set_legs, crawler, MAYBE(legs), is_wrong() ? SIZE_MAX : roll(3)); break;
        case 2: CALL(sp_crawler_lure, crawler, any_point()); break;
        case 3: CALL(sp_crawler_drive_away, crawler, any_point(), number(0, 5), number(0, 5)); break;
        case 4: CALL(sp_crawler_place, crawler, any_point()); break;
        case 5: CALL(sp_crawler_get_state, crawler, OUT, SIZE(SpCrawlerState)); break;
        default: CALL(sp_crawler_get_feet, crawler, SIZED_ARRAY(SpFoot));
    }
}

static void use_assembly(void) {
    const SpAssembly assembly = ANY(SpAssembly, ASSEMBLY);
    SpPart parts[3] = {{ANY(SpShape, SHAPE), 0, any_transform()}, {ANY(SpShape, SHAPE), 0, any_transform()}};
    switch (roll(6)) {
        case 0:
            INIT(sp_assembly_def_init, SpAssemblyDef);
            keep(ASSEMBLY, CALL(sp_assembly_create, ANY(SpWorld, WORLD), DEF, ANY(SpShape, SHAPE), MAYBE(parts),
                                SIZE(SpPart), roll(3), OUT));
            break;
        case 1: CALL(sp_assembly_pick_part, assembly, any_index()); break;
        case 2: CALL(sp_assembly_pick_slot, assembly, any_index()); break;
        case 3: CALL(sp_assembly_set_spin, assembly, number(-3, 3)); break;
        case 4: CALL(sp_assembly_get_transform, assembly, OUT); break;
        default: CALL(sp_assembly_get_parts, assembly, SIZED_ARRAY(SpPartState));
    }
}

static bool answer_cast(void *user, const SpQuery *query, SpQueryHit *hit) {
    (void)user;
    *hit = (SpQueryHit){roll(20), number(0, query->reach), any_point(), any_way(), any_way()};
    return roll(2);
}

static bool answer_overlaps(void *user, const SpQuery *query) {
    (void)user;
    (void)query;
    return roll(4) == 0;
}

static void use_vaulter(void) {
    const SpVaulter vaulter = ANY(SpVaulter, VAULTER);
    const SpCallbacks callbacks[2] = {{NULL, MAYBE(answer_cast), MAYBE(answer_overlaps), NULL}};
    const SpApproach approach[2] = {{any_point(), any_way(), any_way(), any_way(), number(0, 1), number(-1, 1), roll(2)}};
    switch (roll(4)) {
        case 0:
            INIT_IN(sp_vault_def_init, SpVaultDef);
            keep(VAULTER, CALL(sp_vaulter_create, ANY(SpContext, CONTEXT), DEF, MAYBE(callbacks), SIZE(SpCallbacks), OUT));
            break;
        case 1: CALL(sp_vaulter_try, vaulter, MAYBE(approach), SIZE(SpApproach), OUT); break;
        case 2: CALL(sp_vaulter_step, vaulter, number(0, 0.1f), OUT, SIZE(SpVaultPose)); break;
        default: CALL(sp_vaulter_cancel, vaulter);
    }
}

static void make_context_or_scene(void) {
    if (roll(2) == 0) {
        INIT(sp_context_def_init, SpContextDef);
        def.context.is_left_handed = is_wrong();
        keep(CONTEXT, CALL(sp_context_create, DEF, OUT));
    } else if (roll(4) == 0) {
        keep(SCENE, CALL(sp_scene_create, ANY(SpContext, CONTEXT), OUT));
    }
}

static void destroy_one(void) {
    const enum Sort sort = (enum Sort)roll(SORTS);
    if (roll(4) == 0) {
        destroy(sort, any_id(sort));
    }
}

int main(int argc, char **argv) {
    void (*const moves[])(void) = {
        make_context_or_scene, make_shape, add_node, use_level, use_fog, use_world, use_world, use_body_or_gaze,
        use_player, use_crawler, use_assembly, use_vaulter, destroy_one,
    };
    if (argc != 3) {
        fprintf(stderr, "usage: misuse SEED CALLS\n");
        return 2;
    }
    frame = FRAMES[0];
    dice = strtoull(argv[1], NULL, 10);
    for (long left = atol(argv[2]); left > 0; left--) {
        moves[roll(COUNT(moves))]();
    }
    for (int sort = 0; sort < SORTS; sort++) {
        for (int slot = 0; slot < SLOTS; slot++) {
            destroy((enum Sort)sort, handles[sort][slot]);
        }
    }
    int status = 0;
    for (size_t index = 0; tally[index].name != NULL; index++) {
        if (tally[index].successes == 0) {
            fprintf(stderr, "%s never worked\n", tally[index].name);
            status = 1;
        }
    }
    printf("Seed %s: %s rounds of misuse did no harm.\n", argv[1], argv[2]);
    return status;
}
