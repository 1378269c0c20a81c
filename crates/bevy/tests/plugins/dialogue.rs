use bevy::prelude::*;
use bevy_setpiece::{
    avian3d::prelude::*,
    character::{Aim, CharacterPlugin},
    dialogue::*,
    save::Snapshot,
    sound::{Sound, SoundPlugin, SoundState},
};

use crate::{
    attention::{player, slab},
    run, tap, wait, words,
};

const PORTER: &str = include_str!("../../assets/porter.yarn");

fn script(app: &mut App, file: &str, source: &str) -> Handle<Script> {
    app.world_mut().add_asset(Script::new(file, source, |_| Handle::default()).unwrap())
}

/// Stands 2 m in front of the player.
pub fn speaker(app: &mut App, name: &'static str, source: &str) -> Entity {
    let script = script(app, "talk.yarn", source);
    let voice = Sound::new([app.world().load_asset("sounds/blip0.ogg")]);
    slab(app, [0.5, 3.6, 0.5], [0.0, 0.0, -2.0])
        .insert((Name::new(name), Speaker { voice, ..Speaker::new(script, "Start") }))
        .id()
}

struct Talk {
    app: App,
    player: Entity,
    speaker: Entity,
}

impl Talk {
    fn new(source: &str) -> Self {
        let mut app = crate::app(
            60,
            (
                PhysicsPlugins::default(),
                CharacterPlugin,
                SoundPlugin { records: true, ..default() },
                DialoguePlugin,
            ),
        );
        let ([player, _], speaker) = (player(&mut app), speaker(&mut app, "Porter", source));
        run::<DialogueEvent>(&mut app, 5);
        Self { app, player, speaker }
    }

    fn own(&self) -> &Conversation {
        self.app.world().get(self.speaker).unwrap()
    }

    /// Presses a key, and waits for the next line to be typed.
    fn press(&mut self, key: KeyCode) -> Vec<DialogueEvent> {
        [tap(&mut self.app, key), run(&mut self.app, 220)].concat()
    }

    fn choices(&self) -> Vec<(&str, bool)> {
        self.own().choices().iter().map(|choice| (&*choice.text, choice.icon.is_some())).collect()
    }

    fn walk_to(&mut self, z: f32) {
        self.app.world_mut().get_mut::<Transform>(self.player).unwrap().translation.z = z;
        run::<DialogueEvent>(&mut self.app, 5);
    }
}

#[test]
fn branches_variables_conditions_and_commands_are_played_by_keys() {
    use KeyCode::*;
    let mut talk = Talk::new(PORTER);
    assert_eq!(tap::<DialogueEvent>(&mut talk.app, KeyE), [DialogueEvent::Began(talk.speaker)]);
    assert!(talk.own().line().1.len() < 4, "the press that began it also hurried it");
    tap::<DialogueEvent>(&mut talk.app, KeyE);
    assert_eq!(
        talk.own().line(),
        ("Porter", "Well, now. Nobody comes up here... not since the child grew tall.")
    );
    run::<DialogueEvent>(&mut talk.app, 20);
    talk.press(KeyE);
    assert_eq!(
        talk.choices(),
        [
            ("Ask about the child", true),
            ("Be kind to him", true),
            ("Ask for the key", true),
            ("Say goodbye", true)
        ]
    );
    talk.press(Digit3);
    assert_eq!(talk.own().line().1, "Keys are for friends.");
    [KeyE, KeyX, KeyX].into_iter().for_each(|key| _ = talk.press(key));
    assert!(words(&mut talk.app).contains(&"Be kind to him".into()));
    [KeyE, KeyE, Digit3].into_iter().for_each(|key| _ = talk.press(key));
    assert_eq!(talk.choices(), [("The cellar", false), ("The front door, please", false)]);
    assert_eq!(
        talk.press(Digit1),
        [
            DialogueEvent::Chose(talk.speaker, "The cellar".into()),
            DialogueEvent::Command(talk.speaker, "give".into(), vec!["cellar".into()])
        ]
    );
    assert_eq!(
        (talk.choices().len(), &talk.app.world().resource::<Variables>()["$kindness"]),
        (3, &Variable::Number(1.0))
    );
    talk.press(Digit3);
    assert_eq!(talk.press(KeyE), [DialogueEvent::Ended(talk.speaker)]);
    talk.press(KeyE);
    assert!(talk.own().line().1.starts_with("Back again?"));
    let world = talk.app.world_mut();
    assert_eq!(world.query::<&SoundState>().iter(world).count(), 3);
}

#[test]
fn a_choice_is_picked_by_looking_at_it_and_the_panel_stays_on_screen() {
    let mut talk = Talk::new("title: Start\n---\nPorter: Which?\n-> Tea\n-> Cake\n===");
    talk.press(KeyCode::KeyE);
    let mut picked = Vec::new();
    for (yaw, pitch) in
        (0..40_u8).map(|i| (-0.4, 0.1 - f32::from(i) * 0.008)).chain([(1.5, 0.0), (3.1, 0.0), (-1.5, 1.2)])
    {
        talk.app.world_mut().get_mut::<Aim>(talk.player).unwrap().0 =
            bevy_setpiece::character::Look { yaw, pitch };
        run::<DialogueEvent>(&mut talk.app, 3);
        picked.extend(talk.own().picked());
        let world = talk.app.world_mut();
        for (node, place) in
            world.query_filtered::<(&ComputedNode, &UiGlobalTransform), With<Text>>().iter(world)
        {
            assert!([-0.5, 0.5].iter().all(|side| {
                Rect::new(0.0, 0.0, 1280.0, 720.0).contains(place.transform_point2(node.size() * *side))
            }));
        }
    }
    picked.dedup();
    assert_eq!(picked, [0, 1]);
    assert_eq!(talk.press(KeyCode::KeyE)[0], DialogueEvent::Chose(talk.speaker, "Cake".into()));
}

#[test]
fn the_player_can_walk_away_and_come_back_and_a_snapshot_keeps_the_very_letter() {
    let source = "title: Start\n---\n<<declare $n = 0>>\n<<set $n to $n + dice(1000)>>\n<<ring>>\n-> A\n-> B\n    Porter: You rolled {$n}, and then {dice(1000)}, my friend.\n    Porter: Still {$n}.\n===";
    let mut talk = Talk::new(source);
    talk.press(KeyCode::KeyE);
    tap::<DialogueEvent>(&mut talk.app, KeyCode::Digit2);
    run::<DialogueEvent>(&mut talk.app, 15);
    talk.walk_to(9.0);
    let typed = talk.own().line().1.to_owned();
    assert!(
        talk.press(KeyCode::KeyE).is_empty()
            && talk.own().line().1 == typed
            && words(&mut talk.app).is_empty()
            && typed.len() > 5
    );

    let (saved, mut loaded) =
        (serde_json::to_string(&Snapshot::take(talk.app.world_mut()).unwrap()).unwrap(), Talk::new(source));
    serde_json::from_str::<Snapshot>(&saved).unwrap().restore(loaded.app.world_mut()).unwrap();
    assert_eq!((run::<DialogueEvent>(&mut loaded.app, 5), loaded.own().line().1), (vec![], &*typed));
    let [first, second] = [talk, loaded].map(|mut talk| {
        talk.walk_to(0.0);
        [0; 2].map(|_| {
            talk.press(KeyCode::KeyE);
            talk.own().line().1.to_owned()
        })
    });
    assert!(
        first == second && first[0].ends_with("friend.") && first[1].starts_with("Still"),
        "{first:?} {second:?}"
    );
}

#[test]
fn a_speaker_can_be_talked_to_after_a_snapshot_from_before_the_first_word_is_restored() {
    let mut talk = Talk::new("title: Start\n---\nHello.\n===");
    let before = Snapshot::take(talk.app.world_mut()).unwrap();
    for _ in 0..2 {
        assert_eq!(tap::<DialogueEvent>(&mut talk.app, KeyCode::KeyE), [DialogueEvent::Began(talk.speaker)]);
        before.restore(talk.app.world_mut()).unwrap();
        run::<DialogueEvent>(&mut talk.app, 5);
    }
}

#[test]
fn a_name_ends_at_the_first_colon_of_the_plain_text_unless_markup_gives_it() {
    let lines = [
        ("[b]Mae[/b]: Oh, [wave]hello[/wave]!", ("Mae", "Oh, hello!")),
        ("Mae: Half past: 3:30.", ("Mae", "Half past: 3:30.")),
        ("[character name=\"Zoë\"]Zoë:[/character] Hi.", ("Zoë", "Hi.")),
        ("[character name=\"\"/]It is 3:30.", ("", "It is 3:30.")),
    ];
    let body = lines.map(|(source, _)| source).join("\n");
    let mut talk = Talk::new(&format!("title: Start\n---\n{body}\n-> Player: The lake!\n==="));
    for (_, line) in lines {
        talk.press(KeyCode::KeyE);
        assert_eq!(talk.own().line(), line);
    }
    assert_eq!(talk.choices(), [("The lake!", false)]);
}

#[test]
fn a_line_tagged_as_the_last_is_shown_whether_or_not_choices_follow() {
    let body = "One. #lastline\n<<wait 0.5>>\nTwo. #lastline\nThree. #lastline\n<<nod>>\n-> Yes";
    let mut talk = Talk::new(&format!("title: Start\n---\n{body}\n==="));
    for (words, choices) in [("One.", 0), ("Two.", 0), ("Three.", 1)] {
        talk.press(KeyCode::KeyE);
        assert_eq!((talk.own().line().1, talk.choices().len()), (words, choices));
    }
}

#[test]
fn to_stop_counts_as_one_visit_as_the_end_of_the_node_does() {
    for ending in ["", "<<stop>>\nUnsaid.\n", "<<stop >>\nUnsaid.\n"] {
        let body = "<<set $n to visited_count(\"Start\")>>\nSeen {$n}.";
        let mut talk = Talk::new(&format!("title: Start\n---\n{body}\n{ending}==="));
        for words in ["Seen 0.", "", "Seen 1."] {
            talk.press(KeyCode::KeyE);
            assert_eq!(talk.own().line().1, words, "{ending}");
        }
    }
}

#[test]
fn an_error_names_the_file_and_the_line() {
    let script = |body: &str| format!("title: Start\n---\nHello.\n{body}\n===\n");
    for (body, words) in [
        ("<<set $a to 1 +>>", "talk.yarn:4:"),
        ("Fine.\n<<jump Nowhere>>", "talk.yarn:5: there is no node `Nowhere`"),
        ("<<if 1 + true>>\n<<endif>>", "talk.yarn:4:"),
    ] {
        let error = Script::new("talk.yarn", &script(body), |_| Handle::default()).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    let untitled = Script::new("talk.yarn", &script("===\n\ntitle:\n---\nWho?"), |_| Handle::default());
    let error = untitled.unwrap_err().to_string();
    assert!(error.contains("talk.yarn:6:"), "{error}");
    let ring = "<<jump Ring>>\n===\ntitle: Ring\n---\n<<jump Ring>>";
    for (body, words) in [
        (ring, "talk.yarn:3: after this line, the script jumps round"),
        ("Bad [/b] markup.", "talk.yarn:4:"),
        ("{number(\"many\")}", "talk.yarn:3:"),
        (
            "<<if is_raining()>>\nWet.\n<<endif>>",
            "talk.yarn:3: after this line, there is no function `is_raining`",
        ),
        ("-> Shut <<if false>>", "talk.yarn:4:"),
    ] {
        let mut talk = Talk::new(&script(body));
        let events = [
            talk.press(KeyCode::KeyE),
            if talk.own().is_open() { talk.press(KeyCode::KeyE) } else { vec![] },
        ]
        .concat();
        assert!(
            matches!(&events[1], DialogueEvent::Failed(_, reason) if reason.contains(words))
                && !talk.own().is_open(),
            "{events:?}"
        );
    }
}

#[test]
fn a_script_as_people_save_it_is_the_same_and_a_file_loads_with_its_icons() {
    let padded = PORTER.replace('\n', " \n").replace("--- \n", "---\n");
    for source in [
        format!("\u{feff}{}", PORTER.replace('\n', "\r\n")),
        PORTER.replace("    ", "\t"),
        PORTER.trim_end().into(),
        padded,
    ] {
        let mut talk = Talk::new(&source);
        [KeyCode::KeyE, KeyCode::KeyE, KeyCode::Digit3].into_iter().for_each(|key| _ = talk.press(key));
        assert_eq!(talk.own().line(), ("Porter", "Keys are for friends."));
    }
    let mut app = Talk::new(PORTER).app;
    let script: Handle<Script> = app.world().load_asset("porter.yarn");
    wait(&mut app, |world| {
        world.resource::<AssetServer>().is_loaded_with_dependencies(&script).then_some(())
    });
    assert!(app.world().resource::<AssetServer>().get_handle::<Image>("icons/heart.png").is_some());
}

#[test]
fn scripts_count_visits_apart() {
    let source = "title: Start\n---\n<<set $n to visited_count(\"Start\")>>\nSeen {$n}.\n===";
    let mut talk = Talk::new(source);
    for (file, line) in
        [("a.yarn", "Seen 0."), ("a.yarn", "Seen 1."), ("b.yarn", "Seen 0."), ("a.yarn", "Seen 2.")]
    {
        let script = script(&mut talk.app, file, source);
        talk.app.world_mut().get_mut::<Speaker>(talk.speaker).unwrap().script = script;
        talk.press(KeyCode::KeyE);
        assert_eq!(talk.own().line().1, line, "{file}");
        assert_eq!(talk.press(KeyCode::KeyE), [DialogueEvent::Ended(talk.speaker)]);
    }
}

#[test]
fn a_script_calls_the_games_functions_and_sees_what_its_own_command_did() {
    #[derive(Resource, Default)]
    struct Purse(f32);
    let body = "<<if can_pay(5)>>\nRich.\n<<else>>\nPoor.\n<<endif>>\n<<give>>\n\
        <<if can_pay(5) and not can_pay(9)>>\nEnough, {title(\"Sir\")}.\n<<endif>>";
    let mut talk = Talk::new(&format!("title: Start\n---\n{body}\n==="));
    let can_pay = |In(call): In<YarnCall>, purse: Res<Purse>| matches!(call.arguments[..], [Variable::Number(price)] if price <= purse.0);
    talk.app
        .init_resource::<Purse>()
        .add_yarn_function("can_pay", can_pay)
        .add_yarn_function("title", |In(call): In<YarnCall>| format!("{} Robin", call.arguments[0]))
        .add_observer(|event: On<DialogueEvent>, mut purse: ResMut<Purse>| {
            if matches!(event.event(), DialogueEvent::Command(..)) {
                purse.0 += 7.0;
            }
        });
    for line in ["Poor.", "Enough, Sir Robin."] {
        talk.press(KeyCode::KeyE);
        assert_eq!(talk.own().line().1, line);
    }
}

#[test]
fn the_player_leaves_with_their_key_unless_the_speaker_forbids_it() {
    for can_leave in [true, false] {
        let mut talk = Talk::new(PORTER);
        talk.app.world_mut().get_mut::<Speaker>(talk.speaker).unwrap().can_leave = can_leave;
        talk.press(KeyCode::KeyE);
        assert_eq!(words(&mut talk.app).contains(&"Leave".into()), can_leave);
        talk.press(KeyCode::KeyQ);
        assert_eq!(talk.own().is_open(), !can_leave);
    }
}

#[test]
fn yarn_3_is_refused_by_name() {
    for (header, line, fault) in [
        ("", "<<once>>\nHello.\n<<endonce>>", "talk.yarn:4: `<<once>>` is from Yarn 3"),
        ("", "-> Tea <<once>>", "talk.yarn:4: `<<once>>`"),
        ("", "<<detour Shop>>", "talk.yarn:4: `<<detour>>`"),
        ("", "<<enum Food>>", "talk.yarn:4: `<<enum>>`"),
        ("", "=> Halt!", "talk.yarn:4: a line group's `=>`"),
        ("", "<<declare $rich = $gold > 9>>", "talk.yarn:4: a smart variable"),
        ("when: always", "Hello.", "talk.yarn:2: a node group's `when:`"),
    ] {
        let source = format!("title: Start\n{header}\n---\n{line}\n===");
        let error = Script::new("talk.yarn", &source, |_| Handle::default()).unwrap_err().to_string();
        assert!(error.starts_with(fault), "{error}");
    }
}

#[test]
fn a_script_gives_takes_and_counts_items() {
    let body = "<<give coin 5>>\n<<take coin 2>>\n<<give key>>\n<<take key 9>>\n<<give coin many>>\n\
        <<if has(\"coin\") and not has(\"key\")>>\nYou have {count(\"coin\")}.\n<<endif>>";
    let mut app = crate::app(60, (crate::scenes::all_plugins(), YarnInventoryPlugin));
    let [player, _] = player(&mut app);
    let speaker = speaker(&mut app, "Porter", &format!("title: Start\n---\n{body}\n==="));
    crate::idle(&mut app, 5);
    let mut talk = Talk { app, player, speaker };
    talk.press(KeyCode::KeyE);
    assert_eq!(talk.own().line().1, "You have 3.");
}

#[test]
fn a_prompt_that_is_shown_during_a_talk_works() {
    use bevy_setpiece::interaction::{Interactable, Interacted};
    let mut talk = Talk::new(PORTER);
    let door = slab(&mut talk.app, [0.1, 4.0, 1.0], [1.5, 0.0, 0.0]).insert(Interactable::new("Open")).id();
    // This one is as much in view as the speaker is.
    slab(&mut talk.app, [0.1, 0.1, 0.1], [0.05, 1.65, -1.0])
        .insert((Interactable::new("Take"), Visibility::Hidden));
    talk.press(KeyCode::KeyE);
    let world = talk.app.world_mut();
    for mut visibility in world.query_filtered::<&mut Visibility, With<Interactable>>().iter_mut(world) {
        *visibility = Visibility::Inherited;
    }
    run::<DialogueEvent>(&mut talk.app, 20);
    assert!(talk.own().is_shown() && !words(&mut talk.app).contains(&"Take".into()));

    talk.app.world_mut().get_mut::<Aim>(talk.player).unwrap().yaw = -std::f32::consts::FRAC_PI_2;
    run::<DialogueEvent>(&mut talk.app, 20);
    assert!(!talk.own().is_shown() && words(&mut talk.app).contains(&"Open".into()));
    assert_eq!(
        Vec::from_iter(tap::<Interacted>(&mut talk.app, KeyCode::KeyE).iter().map(|used| used.0)),
        [door]
    );
}
