//! Shows a test that lacks its files or its programs as ignored, and never as passed.
//!
//! A build script could do this with a `cfg`, but then a change to a variable would rebuild the library
//! under test and all that depends on it. With this attribute it rebuilds only the tests.

use proc_macro::{TokenStream, TokenTree};

/// Stands in for `#[test]`, and ignores the test unless all the environment variables that it names are set
/// and not empty, as in `#[test_with_env(SETPIECE_LEVELS, SETPIECE_QBSP)]`.
#[proc_macro_attribute]
pub fn test_with_env(variables: TokenStream, function: TokenStream) -> TokenStream {
    let mut prefix = String::new();
    let mut missing = Vec::new();
    for token in variables {
        let name = match token {
            TokenTree::Ident(name) => name.to_string(),
            TokenTree::Punct(comma) if comma == ',' => continue,
            other => panic!("`{other}` is not the bare name of an environment variable"),
        };
        // Cargo compiles a crate again when a variable that it reads with `option_env!` changes.
        prefix += &format!("const _: Option<&str> = option_env!({name:?});");
        if std::env::var_os(&name).is_none_or(|value| value.is_empty()) {
            missing.push(name);
        }
    }
    prefix += "#[test]";
    if !missing.is_empty() {
        prefix += &format!("#[ignore = \"needs {}\"]", missing.join(" and "));
    }
    let mut test: TokenStream = prefix.parse().expect("the attributes are valid Rust");
    test.extend(function);
    test
}
