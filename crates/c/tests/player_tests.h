// The player, and the vault over the host's own casts.

#include "stage.h"

static void a_player_walks_and_jumps_as_their_def_says(void) {
    add_floor();
    SpPlayerDef def = player_def(ZERO);
    def.walk_speed = metres(2);
    def.jump_height = metres(1.5f);
    def.gravity = metres(12);
    const SpPlayer player = add_player(def);
    drive(player, (SpPlayerInput){.walk = way(0.6f, 0, -0.8f)});
    run_for(2);
    const SpPlayerState walking = state_of(player);
    CHECK(walking.stance == SP_STANCE_GROUNDED);
    NEAR_POINT(walking.velocity, point(1.2f, 0, -1.6f), 0.01f);
    SAME_WAY(walking.facing, way(0.6f, 0, -0.8f));

    SpPlayerState halfway;
    OK(sp_player_get_state(player, 0.5f, &halfway, sizeof halfway));
    NEAR_POINT(halfway.feet, minus(walking.feet, times(walking.velocity, STEP / 2)), 0.001f);

    // The press comes and goes between two steps.
    drive(player, (SpPlayerInput){.jump = true});
    drive(player, (SpPlayerInput){.jump = false});
    CHECK(run_until(SP_EVENT_KIND_JUMPED, STEP) && found.player.id == player.id);
    run_for(0.5f - STEP);
    NEAR(dot(state_of(player).feet, up()), metres(1.5f), 0.05f);
    CHECK(run_until(SP_EVENT_KIND_LANDED, 1));
    NEAR(found.amount, metres(6), 0.3f);
}

static void a_player_vaults_a_low_wall_with_a_hand_on_it(void) {
    add_floor();
    const SpBody wall = add_wall(1, 0.3f);
    SpPlayerDef def = player_def(point(0, 0, -0.3f));
    def.can_vault = true;
    const SpPlayer player = add_player(def);
    run_for(0.1f);
    drive(player, (SpPlayerInput){.walk = way(0, 0, -1), .jump = true});
    CHECK(run_until(SP_EVENT_KIND_VAULT_BEGAN, 0.1f) && found.body.id == wall.id);
    NEAR(dot(found.position, up()), metres(1), 0.01f);

    SpVaultPose pose = {0};
    while (pose.left_weight + pose.right_weight < 1) {
        run_for(STEP);
        OK(sp_player_get_vault_pose(player, 1, &pose, sizeof pose));
        CHECK(pose.is_vaulting && state_of(player).stance == SP_STANCE_VAULTING);
    }
    // Facing along -Z on paper, the left hand is towards -X.
    const SpVec3 wrist = pose.left_weight > 0 ? pose.left_wrist : pose.right_wrist;
    CHECK((dot(wrist, way(-1, 0, 0)) > 0) == (pose.left_weight > 0));
    NEAR(dot(wrist, up()), metres(1), 0.05f);
    CHECK(run_until(SP_EVENT_KIND_VAULT_ENDED, 2));
    CHECK(dot(state_of(player).feet, way(0, 0, -1)) > metres(1.3f));
}

static void a_high_wall_is_refused_until_the_player_can_mantle(void) {
    add_floor();
    add_wall(2, 3);
    SpPlayerDef def = player_def(point(0, 0, -0.4f));
    def.can_vault = true;
    def.jump_height = metres(0.3f);
    const SpPlayer player = add_player(def);
    run_for(0.1f);
    drive(player, (SpPlayerInput){.jump = true});
    CHECK(run_until(SP_EVENT_KIND_VAULT_REFUSED, 0.1f) && found.refusal == SP_REFUSAL_TOO_HIGH);
    drive(player, (SpPlayerInput){.jump = false});
    run_for(1);

    SpVaultDef vault;
    OK(sp_vault_def_init(context, &vault, sizeof vault));
    vault.mantle = metres(2.2f);
    OK(sp_player_set_vault(player, &vault));
    drive(player, (SpPlayerInput){.jump = true});
    CHECK(run_until(SP_EVENT_KIND_MANTLE_BEGAN, 0.1f) && run_until(SP_EVENT_KIND_VAULT_ENDED, 3));
    NEAR(dot(state_of(player).feet, up()), metres(2), 0.05f);
}

static void a_player_tells_of_what_they_run_into(void) {
    add_floor();
    const SpBody crate = add_body(box(1, 1, 1), at(point(3, 0.5f, 0)), true);
    drive(add_player(player_def(ZERO)), (SpPlayerInput){.walk = way(1, 0, 0)});
    CHECK(run_until(SP_EVENT_KIND_SHOVED, 2) && found.body.id == crate.id);
    CHECK(dot(found.vector, way(1, 0, 0)) > metres(1));
}

// The host's physics is played by the world's casts.
typedef struct Host {
    SpVaulter vaulter;
    SpResult inner_result;
    bool lies;
} Host;

static bool host_cast(void *user, const SpQuery *query, SpQueryHit *hit) {
    Host *host = user;
    SpHit met;
    host->inner_result = sp_vaulter_cancel(host->vaulter);
    OK(sp_world_cast(world, &query->shape, query->direction, query->reach, query->purpose, &met, sizeof met));
    *hit = (SpQueryHit){met.body.id, host->lies ? NAN : met.distance, met.point, met.normal, met.velocity};
    return met.is_hit;
}

static bool host_overlaps(void *user, const SpQuery *query) {
    SpHit met;
    (void)user;
    OK(sp_world_nearest(world, &query->shape, 0, query->purpose, &met, sizeof met));
    return met.is_hit && met.body.id != query->ignored_surface;
}

static void a_vaulter_goes_over_the_host_s_own_wall(void) {
    add_floor();
    add_wall(1, 0.3f);
    Host host = {0};
    const SpCallbacks callbacks = {.user = &host, .cast = host_cast, .overlaps = host_overlaps};
    SpVaultDef def;
    OK(sp_vault_def_init(context, &def, sizeof def));
    OK(sp_vaulter_create(context, &def, &callbacks, sizeof callbacks, &host.vaulter));

    SpApproach approach = {.feet = point(0, 0, -0.3f), .direction = way(0, 0, 1)};
    SpRefusal refusal;
    OK(sp_vaulter_try(host.vaulter, &approach, sizeof approach, &refusal));
    CHECK(refusal == SP_REFUSAL_NO_OBSTACLE && host.inner_result == SP_RESULT_BUSY);
    approach.direction = way(0, 0, -1);
    host.lies = true;
    FAILS(sp_vaulter_try(host.vaulter, &approach, sizeof approach, &refusal), BAD_ARGUMENT, "`cast`, `distance` is NaN");
    host.lies = false;
    OK(sp_vaulter_try(host.vaulter, &approach, sizeof approach, &refusal));
    CHECK(refusal == SP_REFUSAL_NONE);
    FAILS(sp_vaulter_try(host.vaulter, &approach, sizeof approach, &refusal), BAD_ARGUMENT, "under way");

    SpVaultPose pose = {0};
    while (!pose.has_ended) {
        OK(sp_vaulter_step(host.vaulter, STEP, &pose, sizeof pose));
        CHECK(pose.is_vaulting != pose.has_ended);
    }
    CHECK(!pose.was_blocked && dot(pose.root, way(0, 0, -1)) > metres(1.3f + 0.3f));
    NEAR(dot(pose.root, up()), 0, 0.02f);
    OK(sp_vaulter_destroy(host.vaulter));
}
