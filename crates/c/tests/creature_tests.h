// The crawler, gaze, and the assembly.

#include "stage.h"

static SpCrawler add_crawler(SpVec3 position, uint64_t seed) {
    SpCrawlerDef def;
    SpCrawler crawler;
    OK(sp_crawler_def_init(context, &def, sizeof def));
    def.position = position;
    def.seed = seed;
    OK(sp_crawler_create(world, &def, &crawler));
    return crawler;
}

static void a_lured_crawler_climbs_a_wall_with_its_feet_on_it(void) {
    add_floor();
    add_wall(8, 1);
    const SpCrawler crawler = add_crawler(point(0, 0, 5), 1);
    OK(sp_crawler_lure(crawler, point(0, 4, -1)));
    CHECK(run_until(SP_EVENT_KIND_CRAWLER_ARRIVED, 20) && found.crawler.id == crawler.id);

    SpCrawlerState state;
    SpFoot feet[8];
    size_t count, planted = 0;
    OK(sp_crawler_get_state(crawler, &state, sizeof state));
    NEAR_POINT(state.position, point(0, 4, -0.4f), 1.5f);
    CHECK(dot(state.up, way(0, 0, 1)) > 0.9f && fabsf(dot(state.up, state.forward)) < 0.001f);
    OK(sp_crawler_get_feet(crawler, feet, sizeof *feet, COUNT(feet), &count));
    CHECK(count == 5);
    for (size_t index = 0; index < count; index++) {
        if (feet[index].is_planted) {
            NEAR(dot(feet[index].position, way(0, 0, 1)), metres(-1), 0.02f);
            planted++;
        }
    }
    CHECK(planted >= 2);
}

static void a_crawler_s_own_legs_are_measured_right_up_and_forward(void) {
    add_floor();
    const SpCrawler crawler = add_crawler(ZERO, 1);
    const SpLeg leg = {times(vec(0.3f, 0.1f, 0.2f), metres(1)), times(vec(0.8f, 0, 0.5f), metres(1)), metres(1.5f)};
    OK(sp_crawler_set_legs(crawler, &leg, 1));
    run_for(STEP);

    SpCrawlerState state;
    SpFoot foot;
    size_t count;
    OK(sp_crawler_get_state(crawler, &state, sizeof state));
    OK(sp_crawler_get_feet(crawler, &foot, sizeof foot, 1, &count));
    const SpVec3 hip = minus(foot.hip, state.position);
    const SpVec3 right = frame.is_left_handed ? cross(state.up, state.forward) : cross(state.forward, state.up);
    NEAR_POINT(vec(dot(hip, right), dot(hip, state.up), dot(hip, state.forward)), leg.hip, 0.001f);
}

static void many_crawlers_hear_a_noise_and_one_catches_the_player(void) {
    add_floor();
    const SpPlayer player = add_player(player_def(ZERO));
    SpCrawler crawlers[6];
    for (size_t index = 0; index < COUNT(crawlers); index++) {
        crawlers[index] = add_crawler(point(12, 0, 3 * (float)index - 8), index);
    }
    OK(sp_world_lay_crumbs(world));
    OK(sp_world_make_noise(world, ZERO, metres(30)));
    CHECK(run_until(SP_EVENT_KIND_CRAWLER_HEARD, STEP));

    SpCrawlerState states[COUNT(crawlers)];
    size_t count;
    OK(sp_world_get_crawlers(world, states, sizeof *states, COUNT(states), &count));
    CHECK(count == COUNT(crawlers));
    for (size_t index = 0; index < count; index++) {
        CHECK(states[index].crawler.id == crawlers[index].id && states[index].mood != SP_MOOD_ROAM);
    }
    CHECK(run_until(SP_EVENT_KIND_CRAWLER_CAUGHT, 30) && found.player.id == player.id);
    NEAR_POINT(found.position, point(0, 0.9f, 0), 2);
}

static void a_gaze_dwells_until_a_wall_hides_its_target(void) {
    SpGazeDef def;
    SpGaze gaze;
    OK(sp_gaze_def_init(context, &def, sizeof def));
    def.transform = at(point(0, 1, -5));
    def.body = add_body(box(0.5f, 0.5f, 0.5f), def.transform, false);
    def.dwell = 1;
    OK(sp_gaze_create(world, &def, &gaze));

    SpCamera camera = {point(0, 1, 0), way(1, 0, -1), up(), 1, 1.5f};
    OK(sp_world_set_camera(world, &camera, sizeof camera));
    CHECK(!run_until(SP_EVENT_KIND_GAZE_BEGAN, 0.5f));
    camera.forward = way(0, 0, -1);
    OK(sp_world_set_camera(world, &camera, sizeof camera));
    CHECK(run_until(SP_EVENT_KIND_GAZE_BEGAN, STEP) && found.gaze.id == gaze.id);
    CHECK(run_until(SP_EVENT_KIND_GAZE_DWELT, 2) && fabsf(waited - 1) <= STEP);
    add_wall(3, 0.2f);
    CHECK(run_until(SP_EVENT_KIND_GAZE_ENDED, STEP));
}

static void a_part_lies_on_the_bench_and_flies_to_a_slot_that_it_fits(void) {
    const SpShape body = box(0.4f, 0.4f, 0.4f), peg = box(0.1f, 0.3f, 0.1f), lid = box(0.3f, 0.05f, 0.3f);
    const SpPart parts[] = {
        {peg, 0, at(point(0.3f, 0.15f, 0))},
        {peg, 0, at(point(-0.3f, 0.15f, 0))},
        {lid, 0, at(point(0, 0.225f, 0))},
    };
    const float half_thicknesses[] = {0.05f, 0.05f, 0.025f};
    SpAssemblyDef def;
    SpAssembly assembly;
    SpPartState states[COUNT(parts)];
    size_t count;
    OK(sp_assembly_def_init(&def, sizeof def));
    def.base = at(point(5, 1, 2));
    OK(sp_assembly_create(world, &def, body, parts, sizeof *parts, COUNT(parts), &assembly));
    OK(sp_assembly_get_parts(assembly, states, sizeof *states, COUNT(states), &count));
    for (size_t index = 0; index < COUNT(parts); index++) {
        NEAR(dot(states[index].transform.position, up()), metres(1 + half_thicknesses[index]), 0.001f);
        CHECK(distance(states[index].transform.position, def.base.position) > metres(0.35f));
        CHECK(states[index].slot == SP_NONE && !states[index].is_crowded);
    }

    OK(sp_assembly_pick_part(assembly, 0));
    OK(sp_assembly_pick_slot(assembly, 2));
    CHECK(run_until(SP_EVENT_KIND_PART_REFUSED, STEP) && found.part == 0 && found.index == 2);
    OK(sp_assembly_pick_slot(assembly, 1));
    CHECK(run_until(SP_EVENT_KIND_PART_PLACED, 5) && found.part == 0 && found.index == 1);

    SpTransform before, after;
    OK(sp_assembly_get_transform(assembly, &before));
    OK(sp_assembly_set_spin(assembly, 0.5f));
    run_for(1);
    OK(sp_assembly_get_transform(assembly, &after));
    const SpVec3 slot = parts[1].slot.position;
    NEAR_POINT(turned(after.rotation, slot), turned(turn_about(up(), 0.5f), turned(before.rotation, slot)), 0.001f);
    OK(sp_assembly_get_parts(assembly, states, sizeof *states, COUNT(states), &count));
    NEAR_POINT(states[0].transform.position, plus(def.base.position, turned(after.rotation, slot)), 0.001f);
    OK(sp_shape_destroy(body));
    OK(sp_shape_destroy(peg));
    OK(sp_shape_destroy(lid));
}
