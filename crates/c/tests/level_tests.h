// Levels, maps, fog, the audit, and a level's logic.

#include "stage.h"

enum { KEY_THING = 1, DOOR_THING = 2 };

// A corridor 30 m long and 4 m wide along +X. A locked door at x = 15 slides 5 m along +Z, and the exit is beyond it.
static SpScene corridor(float key_x) {
    const SpVec3 slide = point(0, 0, 5);
    char door[200];
    SpScene scene;
    snprintf(door, sizeof door, "{\"setpiece\": \"door\", \"key\": \"red\", \"move\": [%g, %g, %g], \"speed\": %g}",
             slide.x, slide.y, slide.z, metres(2.5f));
    OK(sp_scene_create(context, &scene));
    add_node(scene, "Floor", NULL, box(30, 1, 4), point(15, -0.5f, 0));
    add_node(scene, "Start", "{\"setpiece\": \"start\"}", NO_SHAPE, point(2, 0, 0));
    add_node(scene, "red", "{\"setpiece\": \"key\"}", NO_SHAPE, point(key_x, 0, 1));
    add_node(scene, "Gate", door, box(0.4f, 6, 6), point(15, 3, 0));
    add_node(scene, "Exit", "{\"setpiece\": \"exit\"}", NO_SHAPE, point(28, 0, 0));
    return scene;
}

static SpThingState thing_state(uint32_t thing) {
    SpThingState states[8];
    size_t count;
    OK(sp_world_get_things(world, states, sizeof *states, COUNT(states), &count));
    CHECK(thing < count);
    return states[thing];
}

static bool shows(SpFog fog, SpMarkerKind kind) {
    SpMarker markers[8];
    size_t count;
    OK(sp_fog_follow_world(fog, world));
    OK(sp_fog_get_markers(fog, markers, sizeof *markers, COUNT(markers), &count));
    for (size_t index = 0; index < count; index++) {
        if (markers[index].kind == kind) {
            return true;
        }
    }
    return false;
}

static SpFog fog_of(SpLevel level, const SpFogDef *def) {
    SpMap map;
    SpFog fog;
    OK(sp_map_bake(level, &map));
    OK(sp_fog_create(map, def, &fog));
    OK(sp_map_destroy(map));
    OK(sp_level_destroy(level));
    return fog;
}

static SpSeen seen_at(SpFog fog, SpVec3 position) {
    SpSeen seen;
    OK(sp_fog_seen_at(fog, position, &seen));
    return seen;
}

static void a_file_is_placed_as_the_header_says(void) {
    const char obj[] = "v 1 2 3\nv 1 2 13\nv 7 2 13\nv 7 2 3\nf 1 2 3 4\n";
    SpLevel level;
    SpLevelInfo info;
    SpVec3 corners[6];
    size_t count;
    OK(sp_level_read_bytes(context, "floor.obj", (const uint8_t *)obj, strlen(obj), NULL, &level));
    OK(sp_level_get_info(level, &info, sizeof info));
    NEAR_POINT(times(plus(info.min, info.max), 0.5f), point(4, 2, 8), 0.001f);
    NEAR_POINT(minus(info.max, info.min), sides(6, 0, 10), 0.001f);
    OK(sp_level_get_triangles(level, SP_NONE, corners, COUNT(corners), &count));
    CHECK(count == 6 && dot(cross(minus(corners[1], corners[0]), minus(corners[2], corners[0])), up()) > 0);
    OK(sp_level_destroy(level));
}

static void a_map_has_the_floor_s_area_and_faces_up(void) {
    // One of the two orders faces up by the cross product, which is the one that is floor.
    SpVec3 corners[] = {point(0, 0, 0), point(0, 0, 20), point(20, 0, 0)};
    const bool faces_up = dot(cross(minus(corners[1], corners[0]), minus(corners[2], corners[0])), up()) > 0;
    const uint32_t indices[] = {0, faces_up ? 1 : 2, faces_up ? 2 : 1};
    SpShape shape;
    SpScene scene;
    SpMap baked, map;
    SpMapInfo info;
    OK(sp_shape_create_mesh(context, corners, 3, indices, 3, &shape));
    OK(sp_scene_create(context, &scene));
    add_node(scene, "Floor", NULL, shape, ZERO);
    const SpLevel level = play_scene(scene);
    OK(sp_map_bake(level, &baked));

    static uint8_t bytes[1 << 16];
    size_t count;
    OK(sp_map_save(baked, bytes, sizeof bytes, &count));
    OK(sp_map_load(context, bytes, count, &map));
    OK(sp_map_get_info(map, &info, sizeof info));
    CHECK(fabsf(info.area / metres(1) / metres(1) - 200) < 20);

    static SpVec3 vertices[4096];
    static uint32_t triangles[16384];
    const SpFog fog = fog_of(level, NULL);
    OK(sp_fog_get_vertices(fog, vertices, COUNT(vertices), &count));
    OK(sp_fog_get_triangles(fog, triangles, COUNT(triangles), &count));
    float area = 0;
    for (const uint32_t *face = triangles; face < triangles + count; face += 3) {
        const SpVec3 first = vertices[face[0]];
        area += dot(cross(minus(vertices[face[1]], first), minus(vertices[face[2]], first)), up()) / 2;
    }
    CHECK(fabsf(area / info.area - 1) < 0.001f);
    OK(sp_fog_destroy(fog));
    OK(sp_map_destroy(map));
    OK(sp_map_destroy(baked));
}

static void fog_lifts_by_its_radii_and_is_saved(void) {
    SpFogDef def;
    SpFogUpdate update;
    OK(sp_fog_def_init(context, &def, sizeof def));
    def.explore_radius = metres(3);
    def.reveal_radius = metres(8);
    const SpFog fog = fog_of(play_scene(corridor(8)), &def);
    uint8_t unexplored[512], explored[512];
    size_t unexplored_size, explored_size;
    OK(sp_fog_save(fog, unexplored, sizeof unexplored, &unexplored_size));

    OK(sp_fog_step(fog, point(2, 0, 0), STEP, &update, sizeof update));
    CHECK(update.has_changed && update.secret == NULL);
    OK(sp_fog_step(fog, point(2, 0, 0), STEP, &update, sizeof update));
    CHECK(!update.has_changed);
    OK(sp_fog_add_marker(fog, "Meet here", SP_MARKER_KIND_OBJECTIVE, point(25, 0, 0)));
    OK(sp_fog_save(fog, explored, sizeof explored, &explored_size));

    OK(sp_fog_load(fog, unexplored, unexplored_size));
    CHECK(seen_at(fog, point(4, 0, 0)) == SP_SEEN_HIDDEN && !shows(fog, SP_MARKER_KIND_OBJECTIVE));
    OK(sp_fog_load(fog, explored, explored_size));
    CHECK(seen_at(fog, point(4, 0, 0)) == SP_SEEN_EXPLORED && shows(fog, SP_MARKER_KIND_OBJECTIVE));
    CHECK(seen_at(fog, point(9, 0, 0)) == SP_SEEN_REVEALED && seen_at(fog, point(11, 0, 0)) == SP_SEEN_HIDDEN);
    OK(sp_fog_finish_marker(fog, "Meet here"));
    CHECK(!shows(fog, SP_MARKER_KIND_OBJECTIVE));
    FAILS(sp_fog_grant_marker(fog, "Nowhere"), BAD_ARGUMENT, "Nowhere");
    OK(sp_fog_destroy(fog));
}

static void the_audit_finds_the_route_or_the_key_behind_its_door(void) {
    for (int is_broken = 0; is_broken <= 1; is_broken++) {
        const SpLevel level = play_scene(corridor(is_broken ? 20 : 8));
        SpAudit audit;
        SpAuditInfo info;
        SpFinding findings[8];
        size_t count;
        OK(sp_audit_run(level, &audit));
        OK(sp_level_destroy(level));
        OK(sp_audit_get_info(audit, &info, sizeof info));
        OK(sp_audit_get_findings(audit, findings, sizeof *findings, COUNT(findings), &count));
        CHECK(info.is_completable == !is_broken && info.was_played == !is_broken);
        if (is_broken) {
            CHECK(count >= 1 && findings[0].kind == SP_FINDING_KIND_SOFT_LOCK && strstr(findings[0].causes, "Gate"));
        } else {
            // From x = 2 to the near side of the exit, which is a cube 2 m wide at x = 28.
            NEAR(info.route_length, metres(25), 1);
            NEAR_POINT(info.start, point(2, 0, 0), 0.2f);
        }
        OK(sp_audit_destroy(audit));
    }
}

static void a_key_opens_its_door_and_the_markers_follow(void) {
    const SpFog fog = fog_of(play_scene(corridor(8)), NULL);
    const SpPlayer player = add_player(player_def(point(12, 0, -1)));
    drive(player, (SpPlayerInput){.walk = way(1, 0, 0)});
    CHECK(!shows(fog, SP_MARKER_KIND_DOOR));
    CHECK(run_until(SP_EVENT_KIND_LOCKED, 3) && found.thing == DOOR_THING && found.player.id == player.id);
    CHECK(shows(fog, SP_MARKER_KIND_DOOR));

    uint32_t keys;
    OK(sp_player_place(player, point(6, 0, 1), ZERO));
    CHECK(run_until(SP_EVENT_KIND_SET_OFF, 2) && found.thing == KEY_THING && thing_state(KEY_THING).is_gone);
    OK(sp_player_get_item(player, "red", &keys));
    CHECK(keys == 1);
    CHECK(run_until(SP_EVENT_KIND_DEPARTED, 5) && found.thing == DOOR_THING && !shows(fog, SP_MARKER_KIND_DOOR));
    CHECK(run_until(SP_EVENT_KIND_STOPPED, 5) && found.index == 1 && fabsf(waited - 5 / 2.5f) < 3 * STEP);
    NEAR_POINT(thing_state(DOOR_THING).offset.position, point(0, 0, 5), 0.001f);
    CHECK(cast_ray(point(10, 1, 5), way(1, 0, 0)).thing == DOOR_THING);
    OK(sp_fog_destroy(fog));
}

static void a_hinged_door_turns_the_way_that_the_host_s_rotations_do(void) {
    SpScene scene;
    OK(sp_scene_create(context, &scene));
    add_node(scene, "Hatch", "{\"setpiece\": \"door\", \"turn\": 90, \"wait\": -1}", box(1, 2, 0.1f), ZERO);
    OK(sp_level_destroy(play_scene(scene)));
    OK(sp_world_set_off_thing(world, 0));
    CHECK(run_until(SP_EVENT_KIND_STOPPED, 2));
    const SpVec3 side = way(1, 0, 0);
    SAME_WAY(turned(thing_state(0).offset.rotation, side), turned(turn_about(up(), acosf(0)), side));
}

static void a_player_whom_the_host_moves_is_told_of_a_teleport(void) {
    SpScene scene;
    SpNodeDef pad;
    OK(sp_scene_create(context, &scene));
    add_node(scene, "Portal", "{\"setpiece\": \"teleporter\", \"target\": \"Pad\"}", NO_SHAPE, point(5, 1, 0));
    OK(sp_node_def_init(&pad, sizeof pad));
    pad.name = "Pad";
    pad.transform = at(point(30, 0, 7));
    pad.facing = way(1, 0, 0);
    OK(sp_scene_add_node(scene, &pad, NO_SHAPE, NULL));
    OK(sp_level_destroy(play_scene(scene)));

    SpPlayerDef def = player_def(ZERO);
    def.is_moved_by_host = true;
    const SpPlayer player = add_player(def);
    CHECK(!run_until(SP_EVENT_KIND_TELEPORTED, 1));
    NEAR_POINT(state_of(player).feet, ZERO, 0);
    OK(sp_player_place(player, point(5, 0, 0), ZERO));
    CHECK(run_until(SP_EVENT_KIND_TELEPORTED, STEP));
    NEAR_POINT(found.position, point(30, 0, 7), 0.1f);
    SAME_WAY(found.vector, way(1, 0, 0));
}

static SpPlayer cast_of_corridor(SpCrawler *crawler) {
    SpCrawlerDef def;
    OK(sp_level_destroy(play_scene(corridor(8))));
    OK(sp_crawler_def_init(context, &def, sizeof def));
    def.position = point(25, 0, 0);
    OK(sp_crawler_create(world, &def, crawler));
    return add_player(player_def(point(6, 0, 1)));
}

static void a_saved_world_goes_on_as_it_would_have(void) {
    static uint8_t bytes[1 << 16];
    size_t size;
    SpCrawler crawler;
    SpPlayer player = cast_of_corridor(&crawler);
    drive(player, (SpPlayerInput){.walk = way(1, 0, 0)});
    CHECK(run_until(SP_EVENT_KIND_DEPARTED, 10));
    run_for(0.5f);
    OK(sp_world_save(world, bytes, sizeof bytes, &size));
    run_for(1);
    const SpVec3 feet = state_of(player).feet, door = thing_state(DOOR_THING).offset.position;

    player = cast_of_corridor(&crawler);
    FAILS(sp_world_load(world, bytes, size / 2), BAD_DATA, "damaged");
    OK(sp_world_load(world, bytes, size));
    drive(player, (SpPlayerInput){.walk = way(1, 0, 0)});
    run_for(1);
    NEAR_POINT(state_of(player).feet, feet, 0.001f);
    NEAR_POINT(thing_state(DOOR_THING).offset.position, door, 0.001f);

    OK(sp_crawler_destroy(crawler));
    FAILS(sp_world_load(world, bytes, size), BAD_DATA, "the save has 1 crawlers, and the world has 0");
    const char newer[] = "{\"version\": 2}";
    FAILS(sp_world_load(world, (const uint8_t *)newer, strlen(newer)), BAD_DATA, "version 2");
}

// The fixture was saved with the key taken, the door open, the player put at x = 17, and the crawler beyond them.
static void the_first_version_of_a_save_still_opens(void) {
    static uint8_t bytes[1 << 16];
    FILE *file = fopen(FIXTURES "/world-1.json", "rb");
    CHECK(file != NULL);
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);

    SpCrawler crawler;
    SpCrawlerState state;
    uint32_t keys;
    const SpPlayer player = cast_of_corridor(&crawler);
    OK(sp_world_load(world, bytes, size));
    OK(sp_player_get_item(player, "red", &keys));
    OK(sp_crawler_get_state(crawler, &state, sizeof state));
    CHECK(keys == 1 && thing_state(KEY_THING).is_gone && state.mood == SP_MOOD_LURED);
    NEAR_POINT(thing_state(DOOR_THING).offset.position, point(0, 0, 5), 0.001f);
    NEAR_POINT(state_of(player).feet, point(17, 0, 0), 0.02f);
    CHECK(run_until(SP_EVENT_KIND_CRAWLER_CAUGHT, 20));
}
