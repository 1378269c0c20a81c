//! Translations, as translators save them.

use setpiece::words::{Translation, Words};

#[test]
fn a_string_table_is_the_same_however_a_spreadsheet_saves_it() {
    for table in [
        "id,text\nline:1,\"Oui, merci; adieu\"\n",
        "\u{feff}ID;Text;comment\r\nline:1;\"Oui, merci; adieu\";polite\r\n;;\r\n",
        "text\tid\n  \nOui, merci; adieu\t1",
    ] {
        let words = Words::new("fr", [&Translation::from_string_table("fr.csv", table).unwrap()]).unwrap();
        assert_eq!(words.lines().len(), 1, "{table}");
        assert_eq!(words.lines()["line:1"], "Oui, merci; adieu");
    }
}

#[test]
fn a_fault_names_its_file_and_line() {
    let unquoted = Translation::from_string_table("fr.csv", "id,text\n1,Non\n2,Oui, merci\n").unwrap_err();
    assert!(unquoted.to_string().starts_with("fr.csv:3: it has 3 fields"), "{unquoted}");
    let headless = Translation::from_string_table("fr.csv", "1,Non\n").unwrap_err();
    assert_eq!(headless.to_string(), "fr.csv:1: the first row names no column `id`");
    let unequal = Translation::from_fluent("fr.ftl", "turn = Tourner\nput-back Reposer\n").unwrap_err();
    assert!(unequal.to_string().starts_with("fr.ftl:2:"), "{unequal}");
}

#[test]
fn what_a_translation_lacks_stays_english_and_the_later_file_wins() {
    let files = ["turn = Tourner\npull-the-lever = Tirer", "turn = Pivoter"]
        .map(|text| Translation::from_fluent("fr.ftl", text).unwrap());
    let words = Words::new("fr", &files).unwrap();
    assert_eq!([words.say("turn"), words.say("put-back")], ["Pivoter", "Put back"]);
    assert_eq!([words.translate("Pull the lever!"), words.translate("Push")], ["Tirer", "Push"]);
}
