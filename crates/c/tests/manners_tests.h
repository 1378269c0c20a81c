// Errors, handles, arrays, and programs that were built with another header.

#include "stage.h"

static void an_error_names_the_call_the_field_and_its_range_in_the_host_s_unit(void) {
    SpPlayerDef def = player_def(ZERO);
    SpPlayer player;
    char expected[100];
    def.jump_height = -1;
    snprintf(expected, sizeof expected, "sp_player_create: `jump_height` is -1, and must be from 0 to %g", metres(50));
    FAILS(sp_player_create(world, &def, &player), BAD_ARGUMENT, expected);
    def = player_def(vec(0, NAN, 0));
    FAILS(sp_player_create(world, &def, &player), BAD_ARGUMENT, "`feet` is (0, NaN, 0)");
    FAILS(sp_player_create(world, NULL, &player), NULL_POINTER, "`def` is null");
    memset(&def, 0, sizeof def);
    FAILS(sp_player_create(world, &def, &player), BAD_ARGUMENT, "`_init`");
    FAILS(sp_world_step(world, NAN), BAD_ARGUMENT, "`seconds` is NaN");
    FAILS(sp_world_set_off_thing(world, 3), BAD_ARGUMENT, "`thing` is 3, and there are only 0");

    SpLevel level;
    const char obj[] = "v 0 0 0\nf 1 2 3\n";
    FAILS(sp_level_read(context, "no such level.glb", NULL, &level), BAD_DATA, "no such level.glb");
    FAILS(sp_level_read_bytes(context, "torn.obj", (const uint8_t *)obj, strlen(obj), NULL, &level), BAD_DATA, "line 2");
}

static void a_stale_handle_never_names_another_object(void) {
    const SpPlayer first = add_player(player_def(ZERO));
    OK(sp_player_destroy(first));
    const SpPlayer second = add_player(player_def(ZERO));
    FAILS(sp_player_launch(first, ZERO), BAD_HANDLE, "the player's handle");
    FAILS(sp_body_destroy((SpBody){second.id}), BAD_HANDLE, "the body's handle");
    FAILS(sp_level_destroy((SpLevel){world.id}), BAD_HANDLE, "the level's handle");
    FAILS(sp_world_destroy((SpWorld){second.id}), BAD_HANDLE, "the world's handle");
    OK(sp_player_launch(second, ZERO));

    OK(sp_world_destroy(world));
    OK(sp_world_create(context, NO_LEVEL, NULL, &world));
    add_player(player_def(ZERO));
    add_player(player_def(ZERO));
    FAILS(sp_player_launch(second, ZERO), BAD_HANDLE, "destroyed");
    FAILS(sp_player_launch((SpPlayer){0}, ZERO), BAD_HANDLE, "zero");
}

// An older header's struct is the first part of today's.
static void an_older_program_s_shorter_structs_still_work(void) {
    add_floor();
    const size_t old_def_size = offsetof(SpPlayerDef, height) + sizeof(float);
    SpPlayerDef def;
    memset(&def, 0xFF, sizeof def);
    OK(sp_player_def_init(context, &def, old_def_size));
    CHECK(def.size == old_def_size && isnan(def.crouch_height));
    def.height = metres(2.5f);
    const SpPlayer player = add_player(def);
    NEAR(state_of(player).height, metres(2.5f), 0.001f);

    SpPlayerState state;
    memset(&state, 0xFF, sizeof state);
    OK(sp_player_get_state(player, 1, &state, offsetof(SpPlayerState, facing)));
    CHECK(state.feet.x == 0 && isnan(state.facing.x));

    // An array of them is packed by the old size.
    const SpPlayer other = add_player(player_def(point(3, 0, 0)));
    run_for(0.1f);
    drive(player, (SpPlayerInput){.jump = true});
    drive(other, (SpPlayerInput){.jump = true});
    run_for(STEP);
    SpPlayer old_events[3] = {{0}};
    size_t count;
    OK(sp_world_get_events(world, (SpEvent *)old_events, sizeof *old_events, COUNT(old_events), &count));
    CHECK(count == 2 && old_events[0].id == player.id && old_events[1].id == other.id && old_events[2].id == 0);
    FAILS(sp_world_get_events(world, (SpEvent *)old_events, sizeof *old_events, 1, &count), TOO_SMALL, "there are 2");
    FAILS(sp_player_get_state(player, 1, &state, sizeof state + 8), BAD_ARGUMENT, "newer");
}
