use setpiece::dialogue::{Page, Press, TypewriterConfig};

/// Each different text that is shown, with the millisecond at which it first is.
fn typing(text: &str) -> Vec<(String, u32)> {
    let mut page = Page::new(text.into(), 0);
    let mut shown = Vec::from_iter((0..3000).map(|time| {
        page.step(&TypewriterConfig::default(), 0.001);
        assert_eq!(<[&str; 2]>::from(page.parts()).concat(), text);
        (page.parts().0.to_owned(), time)
    }));
    shown.dedup_by(|a, b| a.0 == b.0);
    shown
}

#[test]
fn typewriter_never_splits_a_grapheme() {
    let graphemes = ["e\u{301}", "👩‍👩‍👧", "🇫🇷", "🇩🇪", "👍🏽", "\u{1112}\u{1161}\u{11ab}", "\r\n", "!"];
    let shown = Vec::from_iter(typing(&graphemes.concat()).into_iter().map(|(text, _)| text));
    assert_eq!(shown, Vec::from_iter((1..=graphemes.len()).map(|count| graphemes[..count].concat())));
}

#[test]
fn it_rests_at_punctuation_and_not_inside_a_number() {
    for (text, rests) in [
        ("abcde", 0),
        ("a, bc", 140),
        ("a. bc", 320),
        ("3.141", 0),
        ("a!” b", 320),
        ("あ。いうえ", 320),
        ("abcd.", 0),
    ] {
        let end = typing(text).last().unwrap().1;
        assert!(end.abs_diff(4 * 25 + rests) <= 2, "{text} takes {end} ms");
    }
}

#[test]
fn it_blips_at_its_own_pace_and_only_for_letters() {
    let blips = |text: &str| {
        let mut page = Page::new(text.repeat(40), 0);
        (0..2000).filter(|_| page.step(&TypewriterConfig::default(), 0.001)).count()
    };
    // Letters come 25 ms apart, so every third is past the 70 ms between blips.
    assert_eq!([blips("a"), blips("-")], [14, 0]);
}

#[test]
fn one_press_does_one_thing() {
    let (config, mut page) = (TypewriterConfig::default(), Page::new("Well, now.".into(), 0));
    page.step(&config, 0.1);
    assert_eq!((page.press(&config), page.parts().1), (Press::Hurried, ""));
    page.step(&config, 0.2);
    assert_eq!(page.press(&config), Press::Next);

    // A press that was meant to hurry comes just after the line has ended by itself.
    let mut page = Page::new("Oh".into(), 0);
    page.step(&config, 0.1);
    assert!(page.is_typed() && page.press(&config) == Press::Ignored);

    let mut page = Page::new("Which?".into(), 3);
    page.pick(0);
    assert_eq!(page.press(&config), Press::Hurried);
    page.step(&config, 1.0);
    assert_eq!(page.press(&config), Press::Ignored);
    page.pick_next(false);
    page.pick_next(true);
    assert_eq!(page.press(&config), Press::Chose(0));
}

#[test]
fn a_page_goes_on_from_a_saved_one_only_if_its_line_and_choices_are_the_same() {
    let mut saved = Page::new("Which?".into(), 3);
    saved.press(&TypewriterConfig::default());
    saved.pick(2);
    for (text, choices, expected) in
        [("Which?", 3, ("Which?", Some(2))), ("Which?", 2, ("", None)), ("What?", 3, ("", None))]
    {
        let mut page = Page::new(text.into(), choices);
        page.resume(saved.clone());
        assert_eq!((page.parts().0, page.picked()), expected);
    }
}
