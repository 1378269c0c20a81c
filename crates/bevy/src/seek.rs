//! Hide-and-seek. Add [`SeekPlugin`], put [`HideAndSeek`] on a doorway, and [`HidingSpot`] on each piece of junk.

use avian3d::prelude::*;
use bevy::prelude::*;
pub use setpiece::seek::{Phase, SeekConfig};
use setpiece::{
    curves::bezier,
    seek::{Event, Seek},
};

use crate::{
    config::{Checker, or_default},
    events::AddEntityMessage,
    interaction::{
        InspectEvent, InteractPlugin, Interactable, Interacted, Outlines, TriggerEvent, TriggerVolume,
    },
    save::{Keep, PlacedByMechanic},
    schedule::{AddInTurn, SetpieceSystems, Turn},
    seat::PerSeat,
    sound::{Sound, SoundPlugin, SoundState},
    theme::Theme,
    viewer::{Sightline, nearest_head},
};

/// Plays each [`HideAndSeek`]. It needs Avian's `PhysicsPlugins`, and brings [`InteractPlugin`] and [`SoundPlugin`].
pub struct SeekPlugin;

/// A game, which begins when a [`Visitor`](crate::interaction::Visitor) enters this entity's [`TriggerVolume`].
#[derive(Component, Debug, Clone, Default, Reflect)]
#[reflect(Component, Default)]
#[require(TriggerVolume, SeekState)]
pub struct HideAndSeek {
    /// Its pace.
    pub config: SeekConfig,
    /// Decides the spots and the timing.
    pub seed: u64,
    /// The entities with a [`HidingSpot`].
    #[entities]
    pub spots: Vec<Entity>,
    /// One [`Inspectable`](crate::interaction::Inspectable) for each round, with no parent. Each is hidden until it is found.
    #[entities]
    pub keepsakes: Vec<Entity>,
    /// Spoken from among the spots, at the start.
    pub greeting: Sound,
    /// What calls from the spot.
    pub lure: Sound,
    /// What a cover sounds like as it slides.
    pub scrape: Sound,
    /// Whether the round, the spot and the timers are written on the screen.
    pub shows_state: bool,
}

/// A cover that slides away from a hiding place. It must have no parent. With a `Collider`, it pushes the player.
#[derive(Component, Debug, Clone, Copy, Reflect)]
#[reflect(Component, Default)]
#[require(Interactable = Interactable::new("Search"), RigidBody::Kinematic, TransformInterpolation, PlacedByMechanic)]
pub struct HidingSpot {
    /// The second, third and last points of the Bézier curve that it slides along, in its own frame.
    pub path: [Vec3; 3],
    /// Where a keepsake lies, in the cover's frame while that is shut.
    pub nook: Vec3,
}

impl Default for HidingSpot {
    /// Towards +Z, and then aside.
    fn default() -> Self {
        Self { path: [vec3(0.0, 0.0, 0.4), vec3(0.6, 0.0, 0.5), vec3(1.1, 0.0, 0.35)], nook: Vec3::ZERO }
    }
}

/// The core's state of a [`HideAndSeek`]: read its `phase`, or `begin` it yourself.
#[derive(Component, Debug, Clone, Default, Deref, DerefMut)]
pub struct SeekState {
    #[deref]
    core: Seek,
    is_seeded: bool,
    /// The sound that lures.
    voice: Option<Entity>,
    nooks: Vec<Vec3>,
}

/// Where a cover is when it is shut.
#[derive(Component)]
struct Shut(Transform);

/// The words that show the state of the game that it names.
#[derive(Component)]
struct Readout(Entity);

/// What happened in the game that each names first.
#[derive(Message, Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum SeekEvent {
    /// The player came in.
    Began(Entity),
    /// This round began, counting from 0.
    Round(Entity, usize),
    /// This spot has the keepsake.
    Found(Entity, Entity),
    /// This spot is empty.
    Empty(Entity, Entity),
    /// The last keepsake has been inspected.
    Over(Entity),
}

crate::events::entity_event!(SeekEvent: Began, Round, Found, Empty, Over);

crate::base::plugin!(SeekPlugin, build);

fn build(app: &mut App) {
    use SetpieceSystems::*;
    app.add_plugins((InteractPlugin, SoundPlugin::default()))
        .add_entity_message::<SeekEvent>()
        .keep::<SeekState, _>("seek", save, restore)
        .add_observer(silence)
        .add_in_turn(Prepare, Turn::Seek, remember)
        .add_in_turn(Puzzles, Turn::Seek, (step, slide))
        .add_in_turn(Attend, Turn::Seek, (listen, put, show, read_out));
}

fn save(entity: EntityRef) -> Option<Seek> {
    Some(entity.get::<SeekState>().filter(|state| state.is_seeded)?.core.clone())
}

fn restore(mut entity: EntityWorldMut, core: Seek) {
    if let Some(mut state) = entity.get_mut::<SeekState>() {
        state.core = core;
        state.is_seeded = true;
    }
}

fn silence(removed: On<Remove, SeekState>, games: Query<&SeekState>, mut commands: Commands) {
    if let Some(voice) = games.get(removed.entity).ok().and_then(|state| state.voice) {
        commands.entity(voice).try_despawn();
    }
}

fn remember(
    (new, spots): (
        Query<(Entity, &Transform), (With<HidingSpot>, Without<Shut>)>,
        Query<(&HidingSpot, &Shut)>,
    ),
    mut games: Query<(&HideAndSeek, &mut SeekState)>,
    mut commands: Commands,
) {
    new.iter().for_each(|(entity, place)| _ = commands.entity(entity).try_insert(Shut(*place)));
    for (game, mut state) in &mut games {
        if !state.is_seeded {
            (state.core, state.is_seeded) = (Seek::new(game.seed), true);
        }
        state.nooks.clear();
        state.nooks.extend(
            game.spots.iter().map_while(|&spot| spots.get(spot).ok()).map(|(spot, shut)| shut.0 * spot.nook),
        );
    }
}

fn listen(
    mut games: Query<(Entity, &HideAndSeek, &mut SeekState)>,
    (mut crossings, mut uses, mut inspections): (
        MessageReader<TriggerEvent>,
        MessageReader<Interacted>,
        MessageReader<InspectEvent>,
    ),
    mut events: MessageWriter<SeekEvent>,
    mut commands: Commands,
) {
    for crossing in crossings.read() {
        if let &TriggerEvent::Entered(volume, _) = crossing
            && let Ok((entity, game, mut state)) = games.get_mut(volume)
            && state.begin(&or_default(&game.config))
        {
            commands.spawn(
                game.greeting
                    .at(state.nooks.iter().sum::<Vec3>() / state.nooks.len().max(1) as f32 + Vec3::Y),
            );
            events.write(SeekEvent::Began(entity));
        }
    }
    for &Interacted(used) in uses.read() {
        for (_, game, mut state) in &mut games {
            if let Some(spot) = game.spots.iter().position(|&spot| spot == used) {
                state.search(&or_default(&game.config), spot);
            }
        }
    }
    for inspection in inspections.read() {
        for (_, game, mut state) in &mut games {
            let round =
                game.keepsakes.iter().position(|&keepsake| InspectEvent::Inspected(keepsake) == *inspection);
            if let Some(round) = round {
                state.inspected(&or_default(&game.config), round);
            }
        }
    }
}

fn step(
    mut games: Query<(Entity, &HideAndSeek, &mut SeekState)>,
    mut voices: Query<(&mut Sound, &mut SoundState, &mut Transform)>,
    (sightlines, time, mut outlines): (PerSeat<Sightline>, Res<Time>, ResMut<Outlines>),
    mut checker: Checker,
    mut events: MessageWriter<SeekEvent>,
    mut commands: Commands,
) {
    for (entity, game, state) in &mut games {
        let SeekState { core, voice, nooks, .. } = state.into_inner();
        if nooks.len() < game.spots.len() {
            continue;
        }
        voice.take_if(|voice| !voices.contains(*voice));
        let voice = *voice
            .get_or_insert_with(|| commands.spawn((game.lure.clone(), SoundState::stopped(game.seed))).id());
        let config = checker.valid(entity, &game.config);
        let seeker = nearest_head(&sightlines, nooks.iter().sum::<Vec3>() / nooks.len().max(1) as f32);
        for &event in core.step(&config, nooks, game.keepsakes.len(), seeker, time.delta_secs()) {
            match (event, voices.get_mut(voice)) {
                (Event::Lure(spot, help), Ok((mut sound, mut state, mut place))) => {
                    // It carries farther and is less muffled, and at last the cover is outlined.
                    let own = game.lure.config;
                    (sound.config.near, sound.config.muffling) =
                        ((own.near * (1.0 + 1.5 * help)).min(own.far), own.muffling * (1.0 - help));
                    place.translation = nooks[spot] + Vec3::Y * 0.3;
                    state.restart();
                    outlines.hover(entity, (help > 0.95).then_some(game.spots[spot]));
                }
                (Event::Found(spot), voice) => {
                    voice.into_iter().for_each(|(_, mut state, _)| state.stop());
                    outlines.hover(entity, None);
                    events.write(SeekEvent::Found(entity, game.spots[spot]));
                }
                (Event::Scrape(spot), _) => {
                    _ = commands.spawn((game.scrape.at(Vec3::Y * 0.1), ChildOf(game.spots[spot])))
                }
                (Event::Empty(spot), _) => _ = events.write(SeekEvent::Empty(entity, game.spots[spot])),
                (Event::Round(round), _) => _ = events.write(SeekEvent::Round(entity, round)),
                (Event::Over, _) => _ = events.write(SeekEvent::Over(entity)),
                _ => {}
            }
        }
    }
}

/// Metres from where it should be at which a cover is simply put there, as after a snapshot is restored.
const ASTRAY: f32 = 0.3;

fn wanted(spot: &HidingSpot, shut: &Shut, opening: f32) -> Vec3 {
    shut.0 * bezier([Vec3::ZERO, spot.path[0], spot.path[1], spot.path[2]], opening)
}

fn openings<'a>(games: &'a Query<(&HideAndSeek, &SeekState)>) -> impl Iterator<Item = (Entity, f32)> + 'a {
    games
        .iter()
        .flat_map(|(game, state)| (0..).zip(&game.spots).map(|(index, spot)| (*spot, state.opening(index))))
}

/// A cover is moved by its velocity, so that it pushes.
fn slide(
    games: Query<(&HideAndSeek, &SeekState)>,
    mut covers: Query<(&HidingSpot, &Shut, &Position, &mut LinearVelocity)>,
    time: Res<Time>,
) {
    for (cover, opening) in openings(&games) {
        let Ok((spot, shut, position, mut velocity)) = covers.get_mut(cover) else { continue };
        let gap = wanted(spot, shut, opening) - position.0;
        velocity.set_if_neq(LinearVelocity(if (1e-4..ASTRAY).contains(&gap.length()) {
            gap / time.delta_secs()
        } else {
            Vec3::ZERO
        }));
    }
}

fn put(
    games: Query<(&HideAndSeek, &SeekState)>,
    mut covers: Query<(&HidingSpot, &Shut, &mut Position, &mut Transform)>,
) {
    for (cover, opening) in openings(&games) {
        if let Ok((spot, shut, mut position, mut transform)) = covers.get_mut(cover)
            && let wanted = wanted(spot, shut, opening)
            && wanted.distance(position.0) >= ASTRAY
        {
            (position.0, transform.translation) = (wanted, wanted);
        }
    }
}

fn show(
    games: Query<(&HideAndSeek, &SeekState)>,
    mut covers: Query<&mut Interactable, With<HidingSpot>>,
    mut keepsakes: Query<(&mut Transform, &mut Visibility)>,
) {
    for (game, state) in &games {
        for (index, &spot) in game.spots.iter().enumerate() {
            if let Ok(cover) = covers.get_mut(spot) {
                cover.map_unchanged(|own| &mut own.enabled).set_if_neq(state.can_search(index));
            }
        }
        for (round, &keepsake) in game.keepsakes.iter().enumerate() {
            let Ok((place, mut visibility)) = keepsakes.get_mut(keepsake) else { continue };
            let nook = state.finds().get(round).and_then(|&spot| state.nooks.get(spot));
            visibility.set_if_neq(if nook.is_some() { Visibility::Inherited } else { Visibility::Hidden });
            if let Some(&nook) = nook {
                place.map_unchanged(|own| &mut own.translation).set_if_neq(nook);
            }
        }
    }
}

fn read_out(
    games: Query<(Entity, &HideAndSeek, &SeekState)>,
    mut readouts: Query<(Entity, &Readout, &mut Text)>,
    theme: Res<Theme>,
    mut commands: Commands,
) {
    for (entity, readout, mut text) in &mut readouts {
        let Some((_, game, state)) = games.get(readout.0).ok().filter(|(_, game, _)| game.shows_state) else {
            commands.entity(entity).try_despawn();
            continue;
        };
        let (phase, rounds) = (state.phase(), game.keepsakes.len());
        let round = state.finds().len() + usize::from(!matches!(phase, Phase::Found(_)));
        text.0 = format!("Round {} of {rounds}\n{phase:.1?}", round.min(rounds));
    }
    for (entity, game, _) in &games {
        if game.shows_state && readouts.iter().all(|(_, readout, _)| readout.0 != entity) {
            let margin = UiRect::new(px(12), auto(), px(130), auto());
            let (card, paper, _) = theme.card(Node { margin, ..default() });
            commands.spawn((Readout(entity), theme.words("", 0.7, theme.ink), card, paper));
        }
    }
}
