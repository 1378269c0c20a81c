// Runs each test in each frame, in a fresh world.

#include "collision_tests.h"
#include "creature_tests.h"
#include "level_tests.h"
#include "manners_tests.h"
#include "player_tests.h"

#define TEST(function) {#function, function}

static const struct {
    const char *name;
    void (*run)(void);
} TESTS[] = {
    TEST(a_ray_meets_each_shape_where_paper_says),
    TEST(a_body_is_scaled_and_turned_in_the_host_s_terms),
    TEST(layers_decide_what_is_met),
    TEST(a_moved_body_carries_its_rider_and_a_placed_one_is_at_rest),
    TEST(a_player_walks_and_jumps_as_their_def_says),
    TEST(a_player_vaults_a_low_wall_with_a_hand_on_it),
    TEST(a_high_wall_is_refused_until_the_player_can_mantle),
    TEST(a_player_tells_of_what_they_run_into),
    TEST(a_vaulter_goes_over_the_host_s_own_wall),
    TEST(a_file_is_placed_as_the_header_says),
    TEST(a_map_has_the_floor_s_area_and_faces_up),
    TEST(fog_lifts_by_its_radii_and_is_saved),
    TEST(the_audit_finds_the_route_or_the_key_behind_its_door),
    TEST(a_key_opens_its_door_and_the_markers_follow),
    TEST(a_hinged_door_turns_the_way_that_the_host_s_rotations_do),
    TEST(a_player_whom_the_host_moves_is_told_of_a_teleport),
    TEST(a_saved_world_goes_on_as_it_would_have),
    TEST(the_first_version_of_a_save_still_opens),
    TEST(a_lured_crawler_climbs_a_wall_with_its_feet_on_it),
    TEST(a_crawler_s_own_legs_are_measured_right_up_and_forward),
    TEST(many_crawlers_hear_a_noise_and_one_catches_the_player),
    TEST(a_gaze_dwells_until_a_wall_hides_its_target),
    TEST(a_part_lies_on_the_bench_and_flies_to_a_slot_that_it_fits),
    TEST(an_error_names_the_call_the_field_and_its_range_in_the_host_s_unit),
    TEST(a_stale_handle_never_names_another_object),
    TEST(an_older_program_s_shorter_structs_still_work),
};

int main(void) {
    for (size_t test = 0; test < COUNT(TESTS); test++) {
        for (size_t index = 0; index < COUNT(FRAMES); index++) {
            enter_frame(FRAMES[index]);
            OK(sp_world_create(context, NO_LEVEL, NULL, &world));
            TESTS[test].run();
            OK(sp_world_destroy(world));
            OK(sp_context_destroy(context));
        }
        printf("%s ... ok\n", TESTS[test].name);
    }
    return 0;
}
