// Plays the inputs that the Rust twin recorded, in each frame, and checks that they end in the twin's state.
//
// Usage: replay LEVEL RECORDING [--bench]. With --bench it prints the nanoseconds that one step takes.

#include <time.h>

#include "harness.h"

// How often the benchmark plays the level. The fastest run counts.
#define RUNS 40
// A whole run may end this many metres from the twin's, since another unit rounds each length differently.
#define RESCALED_TOLERANCE 0.001f

static FILE *recording;

static float read_number(void) {
    float number;
    CHECK(fscanf(recording, "%f", &number) == 1);
    return number;
}

static SpVec3 read_way(void) {
    const float x = read_number(), y = read_number(), z = read_number();
    return way(x, y, z);
}

static SpVec3 read_point(void) { return times(read_way(), frame.units_per_metre); }

static SpPlayerInput *read_inputs(size_t count) {
    SpPlayerInput *inputs = calloc(count, sizeof *inputs);
    for (SpPlayerInput *input = inputs; input < inputs + count; input++) {
        input->walk = read_way();
        input->face = read_way();
        input->shot_from = read_point();
        input->shot_direction = read_way();
        input->monster = (uint32_t)read_number();
        input->fights = read_number() != 0;
        input->run = read_number() != 0;
        input->crouch = read_number() != 0;
        input->jump = read_number() != 0;
    }
    return inputs;
}

static void check_end(SpWorld world, SpPlayer player) {
    const float tolerance = frame.units_per_metre == 100 ? RESCALED_TOLERANCE : 0;
    SpPlayerState state;
    OK(sp_player_get_state(player, 1, &state, sizeof state));
    NEAR_POINT(state.feet, read_point(), tolerance);
    NEAR_POINT(state.velocity, read_point(), tolerance);

    SpThingState things[256];
    size_t count;
    OK(sp_world_get_things(world, things, sizeof *things, COUNT(things), &count));
    CHECK(count == (size_t)read_number());
    for (size_t index = 0; index < count; index++) {
        NEAR_POINT(things[index].offset.position, read_point(), tolerance);
        CHECK(things[index].times_set_off == (uint32_t)read_number());
        CHECK(things[index].is_gone == (read_number() != 0));
    }
    for (int left = (int)read_number(); left > 0; left--) {
        char name[64];
        uint32_t amount;
        CHECK(fscanf(recording, "%63s", name) == 1);
        OK(sp_player_get_item(player, name, &amount));
        CHECK(amount == (uint32_t)read_number());
    }
}

// Plays as a game does, reading the events and the player after each step. It gives the seconds that that took.
static double play(SpWorld world, SpPlayer player, const SpPlayerInput *inputs, size_t step_count) {
    const clock_t start = clock();
    for (size_t step = 0; step < step_count; step++) {
        SpEvent events[64];
        SpPlayerState state;
        size_t count;
        OK(sp_player_set_input(player, &inputs[step], sizeof *inputs));
        OK(sp_world_step(world, STEP));
        OK(sp_world_get_events(world, events, sizeof *events, COUNT(events), &count));
        OK(sp_player_get_state(player, 1, &state, sizeof state));
    }
    return (double)(clock() - start) / CLOCKS_PER_SEC;
}

// Plays the recording some times in the current frame, and gives the seconds in a step of the fastest run.
static double replay(const char *level_path, int runs) {
    SpLevel level;
    SpPlayerDef def;
    OK(sp_level_read(context, level_path, NULL, &level));
    OK(sp_level_get_player_def(level, &def, sizeof def));
    rewind(recording);
    def.feet = read_point();
    const size_t step_count = (size_t)read_number();
    SpPlayerInput *inputs = read_inputs(step_count);

    double fastest = HUGE_VAL;
    for (int run = 0; run < runs; run++) {
        SpWorld world;
        SpPlayer player;
        OK(sp_world_create(context, level, NULL, &world));
        OK(sp_player_create(world, &def, &player));
        fastest = fmin(fastest, play(world, player, inputs, step_count));
        if (run == 0) {
            check_end(world, player);
        }
        OK(sp_world_destroy(world));
    }
    free(inputs);
    OK(sp_level_destroy(level));
    OK(sp_context_destroy(context));
    return fastest / (double)step_count;
}

int main(int argc, char **argv) {
    if (argc < 3 || (recording = fopen(argv[2], "r")) == NULL) {
        fprintf(stderr, "usage: replay LEVEL RECORDING [--bench]\n");
        return 2;
    }
    if (argc > 3) {
        enter_frame(FRAMES[1]);
        printf("%.0f\n", replay(argv[1], RUNS) * 1e9);
    } else {
        for (size_t index = 0; index < COUNT(FRAMES); index++) {
            enter_frame(FRAMES[index]);
            replay(argv[1], 1);
            printf("The replay ends as Rust's does, in %s's frame.\n", frame.name);
        }
    }
    fclose(recording);
    return 0;
}
