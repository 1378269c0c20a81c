//! Runs the menus, from mouse, keys or gamepad. While one is up, nothing else gets a press.

mod draw;
mod pages;

use bevy::{
    input::mouse::{AccumulatedMouseMotion, AccumulatedMouseScroll},
    prelude::*,
    ui::UiSystems,
    window::WindowFocused,
};
use bevy_setpiece::{
    automap::AutomapDisplay,
    input::{Binding, Devices},
    xr::XrEvent,
};

pub use self::pages::Page;
use self::{draw::Row, pages::Act};
use super::{
    Headset,
    saves::Found,
    settings::{self, Action, Settings},
};

#[derive(Resource, Default)]
pub struct Menu {
    /// The open pages, the innermost last, each with its picked row.
    pages: Vec<(Page, usize)>,
    /// The action that the next key or button is for.
    binding: Option<Action>,
}

impl Menu {
    pub fn page(&self) -> Option<Page> {
        self.pages.last().map(|&(page, _)| page)
    }

    pub fn is_open(&self) -> bool {
        !self.pages.is_empty()
    }

    pub fn is_at_title(&self) -> bool {
        matches!(self.pages.first(), Some((Page::Title, _)))
    }

    pub fn pauses(&self) -> bool {
        matches!(self.pages.first(), Some((Page::Pause, _)))
    }

    pub fn open(&mut self, page: Page) {
        self.pages.push((page, 0));
    }
}

#[derive(Clone, Copy)]
enum Press {
    Key(KeyCode),
    Button(GamepadButton),
    Back,
    Move(isize),
    Point(usize),
    /// Of a row, down or up.
    Change(i32),
    Choose(i32),
}

pub fn plugin(app: &mut App) {
    let has_changed = resource_changed::<Menu>.or_eager(resource_changed::<Settings>);
    app.init_resource::<Menu>()
        .init_resource::<Found>()
        .add_message::<XrEvent>()
        .add_systems(PreUpdate, listen.pipe(obey).after(UiSystems::Focus))
        .add_systems(
            Update,
            (draw::draw.run_if(has_changed), crate::screen::fit_ui).after(settings::Applying),
        );
}

pub fn show_title(world: &mut World) {
    world.resource_mut::<Menu>().pages = vec![(Page::Title, 0)];
}

fn listen(
    (devices, keys, mut focus): (Devices, Res<ButtonInput<KeyCode>>, MessageReader<WindowFocused>),
    (menu, headset, mut had_focus): (Res<Menu>, Res<Headset>, Local<bool>),
    (rows, pads, mut worn): (Query<(&Row, &Interaction)>, Query<&Gamepad>, MessageReader<XrEvent>),
) -> Vec<Press> {
    use {GamepadButton::*, KeyCode as Key};
    // A new window says that it has no focus, which is not the player leaving it.
    let is_lost = |own: &WindowFocused| std::mem::replace(&mut *had_focus, own.focused) && !own.focused;
    let is_away = if headset.0 {
        worn.read().any(|own| *own == XrEvent::LostFocus)
    } else {
        focus.read().last().is_some_and(is_lost)
    };
    let is_left = is_away && !menu.is_open();
    let tapped = |key, button| devices.tapped(Binding::new(key, button));
    if menu.binding.is_some() {
        let buttons = pads.iter().flat_map(Gamepad::get_just_pressed).map(|&button| Press::Button(button));
        return keys.get_just_pressed().map(|&key| Press::Key(key)).chain(buttons).take(1).collect();
    }
    // A headset's controllers have only two buttons, so there the one that pauses also moves down.
    let moves = headset.0 && menu.is_open() && !keys.just_pressed(Key::Escape);
    let pointed = rows
        .iter()
        .filter(|(_, own)| **own != Interaction::None)
        .map(|(row, _)| row)
        .max_by_key(|row| row.way.abs());
    let presses = [
        (is_left || tapped(Key::Escape, Start), if moves { Press::Move(1) } else { Press::Back }),
        (menu.is_open() && tapped(Key::Backspace, East), Press::Back),
        (tapped(Key::ArrowUp, DPadUp), Press::Move(-1)),
        (tapped(Key::ArrowDown, DPadDown), Press::Move(1)),
        (tapped(Key::ArrowLeft, DPadLeft), Press::Change(-1)),
        (tapped(Key::ArrowRight, DPadRight), Press::Change(1)),
        (tapped(Key::Enter, South) || tapped(Key::NumpadEnter, West), Press::Choose(1)),
    ];
    let mouse = pointed.into_iter().flat_map(|row| {
        [
            (devices.clicked() || devices.motion() != Vec2::ZERO, Press::Point(row.index)),
            (devices.clicked(), Press::Choose(row.way | 1)),
        ]
    });
    mouse.chain(presses).filter_map(|(is_made, press)| is_made.then_some(press)).collect()
}

fn obey(In(presses): In<Vec<Press>>, world: &mut World) {
    let was_open = world.resource::<Menu>().is_open();
    presses.into_iter().for_each(|press| act(press, world));
    if was_open || world.resource::<Menu>().is_open() {
        world.resource_mut::<ButtonInput<KeyCode>>().clear();
        world.resource_mut::<ButtonInput<MouseButton>>().reset_all();
        world.resource_mut::<AccumulatedMouseMotion>().delta = Vec2::ZERO;
        world.resource_mut::<AccumulatedMouseScroll>().delta = Vec2::ZERO;
        world.query::<&mut Gamepad>().iter_mut(world).for_each(|mut pad| pad.digital_mut().clear());
    }
}

fn act(press: Press, world: &mut World) {
    let Some(&(page, picked)) = world.resource::<Menu>().pages.last() else {
        if matches!(press, Press::Back) && !std::mem::take(&mut world.resource_mut::<AutomapDisplay>().open) {
            world.resource_mut::<Menu>().open(Page::Pause);
        }
        return;
    };
    let items = page.sheet(world).items;
    let mut pick = |row: usize| {
        if row != picked {
            world
                .resource_mut::<Menu>()
                .pages
                .last_mut()
                .into_iter()
                .for_each(|own| own.1 = row % items.len());
        }
    };
    match (press, items[picked % items.len()].act) {
        (Press::Move(by), _) => pick((picked + items.len()).wrapping_add_signed(by)),
        (Press::Point(row), _) => pick(row),
        (Press::Key(key), _) => {
            let action = world.resource_mut::<Menu>().binding.take().filter(|_| key != KeyCode::Escape);
            action.into_iter().for_each(|action| world.resource_mut::<Settings>().bind_key(action, key));
        }
        (Press::Button(button), _) => {
            let action =
                world.resource_mut::<Menu>().binding.take().filter(|_| button != GamepadButton::Start);
            action
                .into_iter()
                .for_each(|action| world.resource_mut::<Settings>().bind_button(action, button));
        }
        (Press::Back, _) if matches!(page, Page::Title | Page::Ending) => {}
        (Press::Back, _) | (Press::Choose(_), Act::Back) => _ = world.resource_mut::<Menu>().pages.pop(),
        (Press::Change(way) | Press::Choose(way), Act::Change(change)) => {
            let mut settings = world.resource::<Settings>().clone();
            settings.quality = Some(settings.quality(world.get_resource()));
            change(&mut settings, way);
            *world.resource_mut::<Settings>() = settings.within_range();
        }
        (Press::Choose(_), Act::Open(page)) => world.resource_mut::<Menu>().open(page),
        (Press::Choose(_), Act::Bind(action)) => world.resource_mut::<Menu>().binding = Some(action),
        (Press::Choose(_), Act::Do(deed)) => {
            world.resource_mut::<Menu>().pages.clear();
            deed(world);
        }
        (Press::Choose(_), Act::Quit) => _ = world.write_message(AppExit::Success),
        (Press::Change(_), _) => {}
    }
}
