// A tour of Setpiece. It loads a level, bakes and audits it, walks its route with the fog filling in, and sends a
// crawler after the player.
//
//     cc tour.c -I ../include -L ../lib -lsetpiece -Wl,-rpath,"$PWD/../lib" -o tour
//     ./tour LEVEL

#include <stdio.h>
#include <stdlib.h>

#include <setpiece.h>

#define STEP (1.0f / SP_BOT_STEPS_PER_SECOND)
#define MOST_EVENTS 256

// A game would show the message and carry on. The tour has nothing else to do.
static void check(SpResult result) {
    if (result != SP_RESULT_OK) {
        fprintf(stderr, "error: %s\n", sp_last_error());
        exit(1);
    }
}

typedef struct Game {
    SpContext context;
    SpLevel level;
    SpWorld world;
    SpPlayer player;
    SpFog fog;
    SpThing *things;
    // The fog's mesh. A game would give these two to its renderer.
    SpVec3 *vertices;
    SpFogValue *values;
    size_t vertex_count;
    SpEvent events[MOST_EVENTS];
    size_t event_count;
} Game;

static void *allocate(size_t count, size_t size) {
    void *memory = calloc(count + 1, size);
    if (memory == NULL) {
        fprintf(stderr, "error: out of memory\n");
        exit(1);
    }
    return memory;
}

static void read_level(Game *game, const char *path) {
    size_t count;
    // With no def, a context is in right-handed metres with Y up.
    check(sp_context_create(NULL, &game->context));
    check(sp_level_read(game->context, path, NULL, &game->level));

    // To copy out an array, ask for its count, and then for its items.
    check(sp_level_get_things(game->level, NULL, 0, 0, &count));
    game->things = (SpThing *)allocate(count, sizeof(SpThing));
    check(sp_level_get_things(game->level, game->things, sizeof(SpThing), count, &count));
    printf("%s has %lu things.\n", path, (unsigned long)count);
}

static void bake_map(Game *game) {
    SpMap map;
    SpMapInfo info;
    size_t count;
    check(sp_map_bake(game->level, &map));
    check(sp_map_get_info(map, &info, sizeof info));
    printf("A player can reach %.0f square metres of floor.\n", info.area);

    check(sp_fog_create(map, NULL, &game->fog));
    check(sp_map_destroy(map));
    check(sp_fog_get_vertices(game->fog, NULL, 0, &count));
    game->vertices = (SpVec3 *)allocate(count, sizeof(SpVec3));
    game->values = (SpFogValue *)allocate(count, sizeof(SpFogValue));
    check(sp_fog_get_vertices(game->fog, game->vertices, count, &game->vertex_count));
}

static void print_findings(SpAudit audit) {
    SpFinding *findings;
    size_t count, index;
    check(sp_audit_get_findings(audit, NULL, 0, 0, &count));
    findings = (SpFinding *)allocate(count, sizeof(SpFinding));
    check(sp_audit_get_findings(audit, findings, sizeof(SpFinding), count, &count));
    for (index = 0; index < count; index++) {
        printf("  Finding: %s\n", findings[index].message);
    }
    free(findings);
}

static void begin_play(Game *game, SpVec3 start) {
    SpPlayerDef def;
    check(sp_world_create(game->context, game->level, NULL, &game->world));
    check(sp_level_get_player_def(game->level, &def, sizeof def));
    def.feet = start;
    check(sp_player_create(game->world, &def, &game->player));
}

static SpVec3 feet_of_player(const Game *game) {
    SpPlayerState state;
    check(sp_player_get_state(game->player, 1.0f, &state, sizeof state));
    return state.feet;
}

// One fixed step of a game: give the input, step the world, read its events, and let the fog follow.
static void step(Game *game, const SpPlayerInput *input) {
    SpFogUpdate update;
    size_t count;
    check(sp_player_set_input(game->player, input, sizeof *input));
    check(sp_world_step(game->world, STEP));
    check(sp_world_get_events(game->world, game->events, sizeof(SpEvent), MOST_EVENTS, &game->event_count));

    check(sp_fog_step(game->fog, feet_of_player(game), STEP, &update, sizeof update));
    check(sp_fog_follow_world(game->fog, game->world));
    if (update.has_changed) {
        check(sp_fog_get_values(game->fog, game->values, game->vertex_count, &count));
    }
}

static double percent_explored(const Game *game) {
    size_t explored = 0, index;
    for (index = 0; index < game->vertex_count; index++) {
        if (game->values[index].explored >= SP_FOG_EDGE) {
            explored++;
        }
    }
    return 100.0 * (double)explored / (double)game->vertex_count;
}

// The audit's bot has left its inputs, so the tour plays those where a game would read a gamepad.
static void walk_route(Game *game, SpAudit audit, uint32_t step_count) {
    uint32_t number;
    size_t index;
    for (number = 0; number < step_count; number++) {
        SpPlayerInput input;
        check(sp_audit_get_input(audit, number, feet_of_player(game), &input, sizeof input));
        step(game, &input);
        for (index = 0; index < game->event_count; index++) {
            const SpEvent *event = &game->events[index];
            if (event->kind == SP_EVENT_KIND_SET_OFF && event->player.id == game->player.id) {
                const char *name = game->things[event->thing].name;
                printf("  %5.1f s  %3.0f%% explored  %s\n", (float)number * STEP, percent_explored(game), name);
            }
        }
    }
}

// Lets a crawler go on some floor that the player has explored, a few metres from them.
static bool release_crawler(Game *game, SpCrawler *crawler) {
    const SpVec3 feet = feet_of_player(game);
    SpCrawlerDef def;
    size_t index;
    check(sp_crawler_def_init(game->context, &def, sizeof def));
    for (index = 0; index < game->vertex_count; index++) {
        const SpVec3 vertex = game->vertices[index];
        const float x = vertex.x - feet.x, y = vertex.y - feet.y, z = vertex.z - feet.z;
        const float distance_squared = x * x + y * y + z * z;
        const bool is_near = distance_squared > 3.0f * 3.0f && distance_squared < 6.0f * 6.0f;
        def.position = vertex;
        if (is_near && game->values[index].explored >= SP_FOG_EDGE &&
            sp_crawler_create(game->world, &def, crawler) == SP_RESULT_OK) {
            return true;
        }
    }
    return false;
}

static void be_hunted(Game *game) {
    static SpPlayerInput stand_still;
    const int minute = 60 * SP_BOT_STEPS_PER_SECOND;
    SpCrawler crawler;
    int number;
    size_t index;
    step(game, &stand_still);
    if (!release_crawler(game, &crawler)) {
        printf("There is no room for a crawler near the player.\n");
        return;
    }
    printf("A crawler is lured to the player.\n");
    check(sp_crawler_lure(crawler, feet_of_player(game)));
    for (number = 0; number < minute; number++) {
        step(game, &stand_still);
        for (index = 0; index < game->event_count; index++) {
            const SpEventKind kind = game->events[index].kind;
            if (kind == SP_EVENT_KIND_CRAWLER_SPOTTED) {
                printf("  %5.1f s  It has seen them.\n", (float)number * STEP);
            } else if (kind == SP_EVENT_KIND_CRAWLER_CAUGHT) {
                printf("  %5.1f s  It has caught them.\n", (float)number * STEP);
                return;
            }
        }
    }
    printf("  It has not caught them in a minute.\n");
}

int main(int argc, char **argv) {
    static Game game;
    SpAudit audit;
    SpAuditInfo verdict;
    if (argc != 2) {
        fprintf(stderr, "usage: tour LEVEL\nLEVEL is a .glb, .gltf, .obj or Quake .map file.\n");
        return 2;
    }
    read_level(&game, argv[1]);
    bake_map(&game);

    check(sp_audit_run(game.level, &audit));
    check(sp_audit_get_info(audit, &verdict, sizeof verdict));
    if (verdict.is_completable) {
        printf("The route to the exit is %.0f metres long.\n", verdict.route_length);
    } else {
        printf("No route leads to an exit.\n");
    }
    print_findings(audit);

    begin_play(&game, verdict.start);
    walk_route(&game, audit, verdict.step_count);
    be_hunted(&game);

    // The player and the crawler end with their world.
    check(sp_world_destroy(game.world));
    check(sp_audit_destroy(audit));
    check(sp_fog_destroy(game.fog));
    check(sp_level_destroy(game.level));
    check(sp_context_destroy(game.context));
    free(game.things);
    free(game.vertices);
    free(game.values);
    return 0;
}
