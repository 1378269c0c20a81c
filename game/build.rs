//! The assets are built in, so a change to one builds the game again.

fn main() {
    println!("cargo::rerun-if-changed=assets");
}
