// Shapes, bodies and casts.

#include "stage.h"

static void a_ray_meets_each_shape_where_paper_says(void) {
    const SpVec3 corners[] = {point(0, 2, 0), point(-1, 0, -1), point(1, 0, -1), point(0, 0, 1)};
    const SpVec3 face[] = {point(-1, 0.25f, -1), point(1, 0.25f, -1), point(0, 0.25f, 1)};
    const uint32_t indices[] = {0, 1, 2};
    const float tops[] = {1.5f, 0.5f, 1, 0.75f, 2, 0.25f};
    SpShape shapes[COUNT(tops)] = {box(1, 3, 2)};
    OK(sp_shape_create_ball(context, metres(0.5f), &shapes[1]));
    OK(sp_shape_create_capsule(context, metres(0.3f), metres(2), &shapes[2]));
    OK(sp_shape_create_cylinder(context, metres(0.3f), metres(1.5f), &shapes[3]));
    OK(sp_shape_create_hull(context, corners, COUNT(corners), &shapes[4]));
    OK(sp_shape_create_mesh(context, face, COUNT(face), indices, COUNT(indices), &shapes[5]));
    for (size_t index = 0; index < COUNT(tops); index++) {
        const float x = 5 * (float)index;
        const SpBody body = add_body(shapes[index], at(point(x, 1, 3)), false);
        const SpHit hit = cast_ray(point(x, 10, 3), way(0, -2, 0));
        CHECK(hit.is_hit && hit.body.id == body.id && hit.thing == SP_NONE);
        NEAR(hit.distance, metres(9 - tops[index]), 0.001f);
        NEAR_POINT(hit.point, point(x, 1 + tops[index], 3), 0.001f);
    }
    SAME_WAY(cast_ray(point(0, 1, 10), way(0, 0, -1)).normal, way(0, 0, 1));
    CHECK(!cast_ray(point(2, 10, 3), way(0, -1, 0)).is_hit);
}

// This one is wholly in the host's own numbers, so a rotation that turned the wrong way would show.
static void a_body_is_scaled_and_turned_in_the_host_s_terms(void) {
    const SpVec3 axes[] = {vec(1, 0, 0), vec(0, 1, 0), vec(0, 0, 1)};
    const float half_sides[] = {1, 2, 3};
    const SpTransform transform = {times(vec(3, 4, 5), metres(1)), turn_about(vec(0.6f, 0, 0.8f), 0.7f), {2, 4, 6}};
    add_body(box(1, 1, 1), transform, false);
    for (size_t index = 0; index < COUNT(axes); index++) {
        const SpVec3 outward = turned(transform.rotation, axes[index]);
        const SpHit hit = cast_ray(plus(transform.position, times(outward, metres(10))), times(outward, -1));
        NEAR(hit.distance, metres(10 - half_sides[index]), 0.001f);
        SAME_WAY(hit.normal, outward);
    }
}

static void layers_decide_what_is_met(void) {
    SpWorldDef def;
    OK(sp_world_def_init(&def, sizeof def));
    def.solid_layers = 1 | 2;
    def.opaque_layers = 1;
    OK(sp_world_destroy(world));
    OK(sp_world_create(context, NO_LEVEL, &def, &world));
    const SpBody glass = add_wall(3, 0.2f);
    const SpCapsule ball = {point(0, 1, 0), point(0, 1, 0), metres(0.25f)};
    SpHit hit;
    OK(sp_body_set_layers(glass, 2));
    OK(sp_world_nearest(world, &ball, metres(5), SP_PURPOSE_MOVING, &hit, sizeof hit));
    CHECK(hit.is_hit);
    NEAR(hit.distance, metres(0.75f), 0.001f);
    OK(sp_world_nearest(world, &ball, metres(5), SP_PURPOSE_SEEING, &hit, sizeof hit));
    CHECK(!hit.is_hit);
    OK(sp_body_destroy(glass));
    CHECK(!cast_ray(point(0, 1, 0), way(0, 0, -1)).is_hit);
}

static void a_moved_body_carries_its_rider_and_a_placed_one_is_at_rest(void) {
    const SpBody platform = add_body(box(4, 1, 4), at(point(0, -0.5f, 0)), true);
    const SpPlayer player = add_player(player_def(point(1, 0, 0)));
    run_for(0.25f);
    CHECK(state_of(player).ground_body.id == platform.id);
    const SpVec3 offset = state_of(player).feet;
    SpTransform transform = at(ZERO);
    for (int step = 1; step <= 64; step++) {
        transform.position = point(2 * STEP * (float)step, -0.5f, 0);
        transform.rotation = turn_about(up(), STEP * (float)step);
        OK(sp_body_move(platform, &transform));
        OK(sp_world_step(world, STEP));
    }
    NEAR_POINT(state_of(player).feet, plus(point(2, 0, 0), turned(transform.rotation, offset)), 0.01f);
    CHECK(fabsf(state_of(player).turned - 1) < 0.01f);
    NEAR_POINT(cast_ray(point(2, 5, 0), way(0, -1, 0)).velocity, point(2, 0, 0), 0.01f);

    transform = at(point(20, -0.5f, 0));
    OK(sp_body_place(platform, &transform));
    const SpHit hit = cast_ray(point(20, 5, 0), way(0, -1, 0));
    CHECK(hit.is_hit);
    NEAR_POINT(hit.velocity, ZERO, 0);
}
